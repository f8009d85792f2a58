#include "findings.hpp"

#include <fmt/ranges.h>

#include "fedq/core/error.hpp"
#include "fedq/episodic/parameters.hpp"
#include "fedq/number/text.hpp"
#include "fedq/trace/record.hpp"

namespace fedq::oracle {
namespace {

constexpr std::string_view drifted_q = "Q, after all its updates";
constexpr double float32_mismatch = 2e-5;  // some hundreds of roundings at 6e-8

}  // namespace

bool explains(double slip, const Divergence& d) {
  const double miss = std::abs(d.found - slip);
  return miss <= 1e-6 * std::max(1.0, std::abs(slip)) && miss < std::abs(d.found - d.expected) / 1000;
}

Findings::Findings(std::initializer_list<Rule> rules, const Rational& tolerance, Slips slips)
    : rules_(rules),
      tolerance_(tolerance),
      rough_tolerance_(to_double(tolerance)),
      blindness_(std::move(slips), rough_tolerance_) {
  if (tolerance < 0 || tolerance >= 1) refuse("the tolerance must be at least 0 and below 1");
}

Truth Findings::is_between(const Real& found, const Real& low, const Real& high) {
  if (!is_finite(found)) {
    largest_mismatch_ = std::numeric_limits<double>::infinity();
    return Truth::no;
  }
  const Bracket x = found.bracket();
  const double outside = std::max(low.bracket().high - x.low, x.high - high.bracket().low);
  if (outside < rough_tolerance_ / 2) return Truth::yes;  // nearly always, and at no cost
  const auto slack = [&](const Real& end) { return tolerance_ * greater(abs(end), 1); };
  const Truth truth = std::min(low - slack(low) <= found, found <= high + slack(high));
  if (truth == Truth::no) largest_mismatch_ = std::max(largest_mismatch_, outside / std::max(1.0, std::abs(x.low)));
  return truth;
}

Divergence Findings::describe_drift(Divergence place, const Real& found, const Real& own) const {
  place.quantity = drifted_q;
  place.expected = to_double(own);
  place.found = to_double(found);
  place.equation = fmt::format("Q stays within {} tolerances of the paper's own table on the same samples", most_drift);
  place.inputs = {{"tolerance", rough_tolerance_}};
  place.hint =
      "each update is within the tolerance, but the errors add up. Look for a term that is lost once counts are large, "
      "as when one overflows. Honest float32 stalls on a long run too, when a step falls below its rounding; keep Q in "
      "float64";
  return place;
}

Verification Findings::result(Count updates, Count unjudged) const {
  Verification result{.verdict = Verdict::conforms, .rounds = round_, .unjudged_updates = unjudged, .drift = drift_};
  result.blind_to = blindness_.blind_to();
  for (const Rule rule : rules_) {
    const State& state = states_[static_cast<std::size_t>(rule)];
    result.rules[rule] = state.checked && !state.unresolved ? Status::conforms : Status::unchecked;
    if (state.unresolved)
      result.reason = fmt::format("some values could not be settled for the rule `{}`", name_of(rule));
    if (!state.first) continue;
    result.rules[rule] = Status::diverges;
    Divergence& divergence = result.divergences.emplace_back(*state.first);
    // A slip that explains the value is never put down to rounding, however small its effect.
    const bool is_explained = rule == Rule::trigger || rule == Rule::sampling ||
                              divergence.hint.starts_with(slip_found) || divergence.quantity == drifted_q;
    if (!std::isfinite(divergence.found))
      divergence.hint =
          "the value is not a finite number; look for a division by 0, an overflow, or the root of a negative variance";
    if (!is_explained && largest_mismatch_ > 0 && largest_mismatch_ < float32_mismatch) {
      divergence.hint =
          fmt::format("no value is off by more than {:.1e}, which is the size of {} rounding; use `tolerance` 1e{:.0f}",
                      largest_mismatch_, largest_mismatch_ > 1e-12 ? "float32" : "double",
                      std::ceil(std::log10(3 * largest_mismatch_)));
    }
  }
  std::ranges::sort(result.divergences, {}, [](const Divergence& d) { return std::pair(d.round, d.rule); });
  if (updates == 0) result.reason = "no update was made";
  if (unjudged > updates)
    result.reason = fmt::format("{} of {} updates were not judged; log q in every round", unjudged, updates + unjudged);
  if (!states_[static_cast<std::size_t>(Rule::update)].checked) result.reason = "no round has q";
  if (!result.reason.empty()) result.verdict = Verdict::incomplete;
  if (!result.divergences.empty()) {
    result.verdict = Verdict::diverges;
    result.reason.clear();
  }
  return result;
}

void refuse_algorithm(std::string_view name) {
  std::vector<std::string_view> known = algorithm_names();
  known.push_back(trace::robust_algorithm);
  refuse(
      "the trace's first line does not fit a known algorithm called {}{}; the claims can be checked on a variant of "
      "any name",
      quote(name), did_you_mean(name, known));
}

std::string name_slips(const std::vector<std::string_view>& slips, std::string_view otherwise) {
  return slips.empty() ? std::string(otherwise) : fmt::format("{}: {}", slip_found, fmt::join(slips, "; or "));
}

}  // namespace fedq::oracle
