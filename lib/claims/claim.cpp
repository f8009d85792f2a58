#include "fedq/claims/claim.hpp"

#include <fnmatch.h>

#include "fedq/core/error.hpp"
#include "fedq/core/progress.hpp"
#include "fedq/number/text.hpp"

namespace fedq::claims {
namespace {

Judgement guarded(Judge judge, const std::function<void(Judge&)>& check) {
  judge_window(check, judge);
  return judge.outcome();
}

}  // namespace

// A bound may be undefined at the edge of a user's settings, as ln 0 is.
bool judge_window(const std::function<void(Judge&)>& body, Judge& judge) {
  throw_if_cancelled();
  try {
    body(judge.at({}));
    return true;
  } catch (const std::domain_error& error) {
    judge.test(Truth::unknown);
    judge.skip(error.what());
    return false;
  }
}

Claim reading(Reads reads, Claim claim) {
  if (claim.on_runs() == nullptr) refuse("the claim {} reads no path", quote(claim.id));
  std::get<OnAnyRuns>(claim.body).reads = reads;
  return claim;
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"holds", "refuted", "violated", "vacuous", "undecided", "outgrown"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(Kind kind) {
  constexpr std::array names{"sure", "identity", "high probability", "mean", "big-O", "observation"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string describe(const OnPoints& body, const Point& point) {
  std::string text;
  for (std::size_t i = 0; i < point.size(); ++i)
    text += fmt::format("{}{}={}", i > 0 ? "," : "", body.ranges.at(i).name, point[i]);
  return text;
}

std::vector<std::string> conditions_of(const Claim& claim) {
  std::vector<std::string> conditions;
  if (const OnAnyRuns* body = claim.on_runs()) {
    for (const auto& hypothesis : body->hypotheses) conditions.emplace_back(hypothesis.name);
    if (body->deltas > 0) conditions.push_back(fmt::format("may fail with probability {} delta", body->deltas));
    if (body->given.occurred) conditions.push_back(fmt::format("sure given {}", body->given.name));
  } else if (!claim.on_points()->only_at_seed) {
    for (const auto& [name, least, most, computable] : claim.on_points()->ranges)
      conditions.push_back(fmt::format("{} from {} to {}", name, least, most));
  }
  return conditions;
}

void validate(const Claim& claim) {
  if (std::visit([](const auto& body) { return !body.check; }, claim.body))
    refuse("the claim {} has no body", quote(claim.id));
  if (const OnAnyRuns* body = claim.on_runs()) {
    if (body->deltas < 0) refuse("the claim {} may fail with a negative probability", quote(claim.id));
    for (const auto& hypothesis : body->hypotheses) {
      if (!hypothesis.is_met) refuse("the hypothesis {} has no test", quote(hypothesis.name));
    }
  } else {
    for (const auto& [name, least, most, computable] : claim.on_points()->ranges) {
      if (least > most) refuse("the claim {} has no {} from {} to {}", quote(claim.id), name, least, most);
    }
  }
}

bool matches(const std::string& pattern, const Claim& claim) {
  return fnmatch(pattern.c_str(), claim.id.c_str(), FNM_CASEFOLD) == 0;
}

std::vector<Claim> select(const std::vector<Claim>& claims, const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(claims, [&](const Claim& claim) { return matches(pattern, claim); })) continue;
    std::vector<std::string_view> ids(claims.size());
    std::ranges::transform(claims, ids.begin(), &Claim::id);
    refuse("no claim matches {}{}", quote(pattern), did_you_mean(pattern, ids));
  }
  std::vector<Claim> chosen = claims;
  close_proofs(chosen);  // so that leaving a step out does not cut the order of the others
  std::erase_if(chosen, [&](const Claim& claim) {
    return !patterns.empty() &&
           std::ranges::none_of(patterns, [&](const auto& pattern) { return matches(pattern, claim); });
  });
  return chosen;
}

Judgement evaluate(const OnPoints& body, const Point& point) {
  if (point.size() != body.ranges.size()) refuse("the claim takes a point of {} numbers", body.ranges.size());
  return guarded(Judge(), [&](Judge& judge) { body.check(judge, point); });
}

Judgement evaluate(const OnAnyRuns& body, const CommonPath& path) {
  if (path.common_facts() == nullptr) refuse("the path has no facts");
  if (path.run_kind() != body.kind) refuse("the claim needs {}", body.kind.model);
  return guarded(Judge(body.once_per_case ? 0 : path.common_facts()->blur),
                 [&](Judge& judge) { body.check(path, judge); });
}

}  // namespace fedq::claims
