#include "proof.hpp"

#include <fmt/ranges.h>

#include "fedq/core/error.hpp"
#include "fedq/number/text.hpp"

namespace fedq::claims {
namespace {

bool rests_on(const Claim& claim, const std::string& id) { return std::ranges::count(claim.rests_on, id) > 0; }

/// "thm-3.1 (holds): its proof breaks first at eq-4, and later at eq-47; 3 of its 20 steps have no verdict here".
std::string proof_line(const Result& result, const Report& report) {
  std::multimap<std::size_t, std::string> later;  // a step rests on fewer than any that rests on it
  std::size_t open = result.claim.rests_on.size();
  for (const Result& step : report.results) {
    if (step.is_open() || !rests_on(result.claim, step.claim.id)) continue;
    --open;
    if (step.is_broken() && !step.first_broken.empty()) later.emplace(step.claim.rests_on.size(), step.claim.id);
  }
  std::string line = fmt::format("{} ({}): ", result.claim.id, name_of(result.verdict));
  line += result.first_broken.empty()
              ? "no step of its proof was seen to break"
              : fmt::format("its proof breaks first at {}", fmt::join(result.first_broken, ", "));
  for (bool is_first = true; const auto& [depth, id] : later)
    line += (std::exchange(is_first, false) ? ", and later at " : ", ") + id;
  if (open > 0) line += fmt::format("; {} of its {} steps have no verdict here", open, result.claim.rests_on.size());
  return line;
}

}  // namespace

void close_proofs(std::vector<Claim>& claims) {
  for (Claim& claim : claims) {
    for (std::size_t i = 0; i < claim.rests_on.size(); ++i) {
      const auto step = std::ranges::find(claims, claim.rests_on[i], &Claim::id);
      if (step == claims.end()) continue;
      if (step->id == claim.id) refuse("the proof of {} rests on itself", quote(claim.id));
      for (const std::string& id : step->rests_on) {
        if (!rests_on(claim, id)) claim.rests_on.push_back(id);
      }
    }
  }
}

void find_first_broken(std::vector<Result>& results) {
  std::vector<Claim> claims;
  claims.reserve(results.size());
  for (const Result& result : results) claims.push_back({.id = result.claim.id, .rests_on = result.claim.rests_on});
  close_proofs(claims);
  std::vector<const Claim*> broken;
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i].claim.rests_on = claims[i].rests_on;
    if (results[i].is_broken()) broken.push_back(&claims[i]);
  }
  std::ranges::sort(broken, {}, [](const Claim* step) { return std::pair(step->rests_on.size(), step); });
  for (const Claim* step : broken) {
    if (std::ranges::any_of(broken, [&](const Claim* other) { return rests_on(*step, other->id); })) continue;
    for (Result& result : results) {
      if (rests_on(result.claim, step->id)) result.first_broken.push_back(step->id);
    }
  }
}

std::vector<std::string> waiver_lines(const Report& report) {
  std::vector<std::string> lines;
  for (const Result& result : report.results) {
    for (const std::string& name : result.waived) {
      if (std::string line = "waived: " + name; std::ranges::count(lines, line) == 0) lines.push_back(std::move(line));
    }
  }
  if (lines.empty()) return lines;
  lines.emplace_back(
      "A verdict with a hypothesis waived is about this learner, and says nothing of the claim as stated.");
  const bool has_main = std::ranges::any_of(report.results, [](const Result& result) {
    return result.claim.is_main && (!result.waived.empty() || !result.first_broken.empty());
  });
  for (const Result& result : report.results) {
    const bool is_last = std::ranges::none_of(
        report.results, [&](const Result& later) { return rests_on(later.claim, result.claim.id); });
    const bool is_telling = !result.first_broken.empty() || (!result.waived.empty() && !result.is_open());
    if ((has_main ? result.claim.is_main : is_last) && is_telling && !result.claim.rests_on.empty())
      lines.push_back(proof_line(result, report));
  }
  return lines;
}

}  // namespace fedq::claims
