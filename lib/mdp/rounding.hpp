#pragma once

#include "fedq/mdp/model.hpp"

namespace fedq {

/// A quick test that rules out nearly every measured value from being the rounding of a simple fraction.
bool may_be_simple(double size);

/// Makes rows of probabilities sum to 1 where rounding explains why they do not, and counts what it did.
class RowMender {
 public:
  /// Leaves the outcomes in their order. Refuses what is no law; the start law has no place.
  void mend(Law<Rational>& listed, bool rounded, const Place& place);

  void report(std::vector<std::string>& notes) const;

 private:
  int adjusted_rows_ = 0;
  int specks_ = 0;
  Rational largest_residual_;
};

}  // namespace fedq
