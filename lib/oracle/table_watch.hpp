#pragma once

#include "blindness.hpp"
#include "table_history.hpp"

namespace fedq::oracle {

/// Finds the slips that the logged tables and policies expose. Each function is for a quantity that was logged, and
/// whose inputs were. `expected` is what its rule holds it against.
class TableWatch {
 public:
  TableWatch(const TableHistory& history, Blindness& blindness);

  void see_choice(int cell);
  void see_start(int triple, const Bracket& expected);
  /// `inputs` has all but its samples.
  void see_update(const trace::Round& round, int cell, UpdateInputs inputs, const Bracket& expected,
                  bool is_first_round);
  void see_value(int cell, const Real& expected);

 private:
  const TableHistory& history_;
  Blindness& blindness_;
  Watches choices_;
  Watches starts_;
  Watches updates_;
  Watches values_;
};

}  // namespace fedq::oracle
