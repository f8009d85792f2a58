#pragma once

#include "fedq/report/json.hpp"
#include "output.hpp"

namespace fedq::cli {

/// Where a path is logged. Either file may be null.
struct Logs {
  OutputFile* trace = nullptr;
  OutputFile* csv = nullptr;
  ProgressLine* progress = nullptr;
};

/// The learner of a `fedq simulate` command.
struct Player {
  reports::Json settings;  // printed with every result
  std::string csv_header;
  std::function<reports::Json(Count path, const Logs& logs)> play;  // threads may call it together, with no files
};

/// `paths` is how many will be played, so that a run of hours can be refused.
Player episodic_player(const EpisodicMdp& mdp, const Arguments& arguments, Count paths);
Player robust_player(const DiscountedMdp& mdp, const Arguments& arguments, Count paths);

/// An exact value is a string, and any other a number.
template <Ordered Number>
reports::Json result_value(const Number& x) {
  if constexpr (std::same_as<Number, Rational>) {
    return to_text(x);
  } else {
    return x;
  }
}

}  // namespace fedq::cli
