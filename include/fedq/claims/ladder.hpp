#pragma once

#include "fedq/claims/source.hpp"

/// A big-O statement says that its left side over the expression in its O stays bounded. A ladder is a list of cases on
/// which one parameter grows, so that the slope of that ratio can be measured.
namespace fedq::claims {

/// The cases `make(value)`, as the rungs of a ladder. Only big-O claims are judged on them.
template <std::invocable<Count> Make>
std::vector<AnyCase> ladder(Rung kind, std::initializer_list<Count> values, const Make& make) {
  std::vector<AnyCase> rungs;
  for (const Count value : values) {
    auto made = make(value);
    kind.value = static_cast<double>(value);
    made.name = kind.label();
    made.is_optional = true;
    rungs.emplace_back(std::move(made)).rung = kind;
  }
  return rungs;
}

/// A ratio whose slope is certainly above this is growing. It lies between the bend of a finite ladder and half a
/// power.
inline constexpr double slope_margin = 0.3;
inline constexpr int fitted_rungs = 3;
inline constexpr double slope_confidence = 0.99;

/// Means over the paths of one rung.
struct Reading {
  double value = 0;  // of the parameter
  Count paths = 0;
  double ratio = 0;
  double error = 0;  // the standard error of the ratio, as a share of it; infinite if that is not known
  double left = 0;   // these two are 0 if the claim gave only their ratio
  double order = 0;
};

/// Of one logarithm against another, with its confidence band.
struct Band {
  double slope = 0;
  double low = 0;
  double high = 0;
};

enum class Trend : std::uint8_t {
  bounded,
  slowing,  // it rises, but its slope is dying away
  open,     // neither a bound nor half a power can be ruled out
  growing,
};

std::string_view name_of(Trend trend);

/// One claim on one ladder.
struct Climb {
  Rung ladder;
  std::vector<Reading> readings;
  Band slope;   // of the ratio against the parameter, over the top rungs
  Band judged;  // the same on the ladder's own scale
  Trend trend = Trend::bounded;
  std::optional<double> left;  // the exponents of the two sides, on that scale
  std::optional<double> order;

  /// "H", or "ln T".
  [[nodiscard]] std::string scale() const { return (ladder.is_logarithmic ? "ln " : "") + ladder.parameter; }
  /// Whether the statement has clearly less than half a power to spare.
  [[nodiscard]] bool is_sharp() const { return judged.low > slope_margin - 0.5; }
};

/// "the ratio grows like H^1.02 (0.98 to 1.06) on the ladder trap".
std::string describe(const Climb& climb);

/// None unless the top rungs are enough, and have a positive ratio.
std::optional<Climb> fit(const Rung& ladder, std::vector<Reading> readings);

}  // namespace fedq::claims
