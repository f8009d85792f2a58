#pragma once

#include "fedq/report/player.hpp"
#include "line.hpp"

namespace fedq::reports {

/// What differs between the kinds of run. The model and the request must outlive it.
struct Player {
  Json settings;
  std::string csv_header;
  std::function<Json(Count path, const Logs& logs)> play;  // threads may call it together, with no logs
};

Player player_of(const EpisodicMdp& mdp, const RunRequest& request, bool has_csv);
Player player_of(const DiscountedMdp& mdp, const RunRequest& request, bool has_csv);

/// An exact value is a string, and any other a number.
inline Json result_value(const Rational& x) { return to_text(x); }
inline Json result_value(double x) { return x; }

}  // namespace fedq::reports
