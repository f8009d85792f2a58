#pragma once

#include "fedq/report/player.hpp"
#include "forecast.hpp"
#include "line.hpp"

namespace fedq::reports {

/// Gives a path's result. Threads may call it together, with no logs.
using Play = std::function<Json(Count path, const Logs& logs, Forecast::Meter& meter)>;

/// What differs between the kinds of run. The model and the request must outlive it.
struct Player {
  Json settings;
  std::string csv_header;
  Workload workload;
  std::function<Play()> prepare;  // solves the model
};

Player player_of(const EpisodicMdp& mdp, const RunRequest& request, bool has_csv);
Player player_of(const DiscountedMdp& mdp, const RunRequest& request, bool has_csv);
Player player_of(const Mdp& mdp, const RunRequest& request, bool has_csv = false);

/// An exact value is a string, and any other a number.
inline Json result_value(const Rational& x) { return to_text(x); }
inline Json result_value(double x) { return x; }
/// The nearest double to such a value, or to "inf".
double as_number(const Json& value);

}  // namespace fedq::reports
