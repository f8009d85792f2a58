#include "update_hints.hpp"

#include <fmt/ranges.h>

#include "fedq/episodic/learning_rate.hpp"

namespace fedq::oracle {
namespace {

constexpr Count most_visits_redone = 1'000'000;
constexpr Count most_visits_combined = 100;  // thousands of combinations are tried
constexpr Count most_draws_combined = 2;     // or one of them would fit by chance
constexpr int most_slips_at_once = 3;
constexpr std::size_t most_combinations_named = 3;

/// Adds to `matches` each way to explain the divergence by `more` of the `slips`, on top of those `made`.
// NOLINTNEXTLINE(misc-no-recursion)
void find_slips(const Attempt& attempt, std::span<const Slip* const> slips, int more, std::vector<const Slip*>& made,
                const Divergence& d, std::vector<std::string>& matches) {
  if (more == 0) {
    if (made.size() > 1 && attempt.draws_rewards && attempt.in->visits() > most_draws_combined) return;
    if (attempt.goes_visit_by_visit() && attempt.in->visits() > most_visits_redone) return;
    if (!explains(attempt.result_nearest(d.found), d)) return;
    std::string& text = matches.emplace_back(made.front()->name);
    for (const Slip* slip : std::span(made).subspan(1))
      text += fmt::format("{}{}", slip == made[1] ? ", together with " : " and ", slip->name);
    return;
  }
  for (std::size_t i = 0; i < slips.size(); ++i) {
    if (std::ranges::count(made, slips[i]->part, &Slip::part) > 0) continue;
    Attempt changed = attempt;
    slips[i]->make(changed);
    made.push_back(slips[i]);
    find_slips(changed, slips.subspan(i + 1), more - 1, made, d, matches);
    made.pop_back();
  }
}

/// The explanations that take the fewest slips.
std::vector<std::string> fewest_slips(const RoughTuning& tuning, Slips slips, const UpdateInputs& in,
                                      const Divergence& d) {
  std::vector<std::string> matches;
  std::erase_if(slips, [&](const Slip* slip) { return !slip->may_change(*tuning.parameters, in); });
  const Attempt paper(tuning, in);
  std::vector<const Slip*> made;
  const int most = in.visits() > most_visits_combined ? 1 : most_slips_at_once;
  for (int size = 1; size <= most && matches.empty(); ++size) {
    find_slips(paper, slips, size, made, d, matches);
    if (size > 1 && matches.size() > most_combinations_named) {
      matches.resize(most_combinations_named);
      matches.emplace_back("other such combinations");
    }
  }
  return matches;
}

double mean_of(const UpdateInputs& in, double UpdateInputs::Sample::* quantity) {
  double sum = 0;
  for (const auto& sample : in.samples) sum += static_cast<double>(sample.count) * sample.*quantity;
  return sum / static_cast<double>(in.visits());
}

/// Of the observed rewards, with the weights that Case 1 gives their visits.
double weighted_reward(const UpdateInputs& in, int horizon) {
  double sum = 0;
  Count t = in.before.visits;
  for (const auto& sample : in.samples) {
    sum = blend(horizon, t, t + sample.count, sum, sample.reward);
    t += sample.count;
  }
  return sum / (1 - kept_share<double>(horizon, in.before.visits, t));
}

}  // namespace

void explain_update(const RoughTuning& tuning, const Slips& slips, const UpdateInputs& in, Divergence& d) {
  const Parameters& p = *tuning.parameters;
  const bool case_1 = in.before.visits < p.i0();
  const bool bernstein = p.properties().is_bernstein();
  const auto kept = kept_share<double>(p.shape.horizon, in.before.visits, in.after.visits);
  const double added_bonus = in.added_bonus(p.shape.horizon);
  double reward = in.reward;
  if (in.saw_rewards)
    reward = case_1 ? weighted_reward(in, p.shape.horizon) : mean_of(in, &UpdateInputs::Sample::reward);
  const double plain_mean = mean_of(in, &UpdateInputs::Sample::value);
  const double mean = case_1 ? (d.expected - added_bonus - kept * in.before.q) / (1 - kept) - reward : plain_mean;
  d.equation = fmt::format("({}) Q <- (1 - weight) Q + weight (r + mean next value) + bonus{}",
                           (bernstein ? 18 : 11) + (case_1 ? 0 : 1),
                           case_1 && in.visits() > 1 ? ", where the mean weights visit t by eta_t^N" : "");
  d.inputs = {{"Q", in.before.q},
              {"N", static_cast<double>(in.before.visits)},
              {"visits", static_cast<double>(in.visits())},
              {"r", reward},
              {"mean next value", std::abs(mean - plain_mean) < 1e-12 ? plain_mean : mean},
              {"weight", 1 - kept},
              {"bonus", added_bonus}};
  if (bernstein) d.inputs.emplace_back("variance", in.after.variance);

  std::string otherwise = fmt::format(
      R"(no known slip gives this value; if all else is right, it is a changed or simplified bonus of {:.9g} (the first line can declare a "bonus"))",
      added_bonus + d.found - d.expected);
  if (!in.saw_rewards) {
    otherwise += fmt::format(R"(, or sampled rewards with a mean of {:.9g} (log them as "rewards"))",
                             reward + (d.found - d.expected) / (1 - kept));
  }
  const std::vector<std::string> matches = fewest_slips(tuning, slips, in, d);
  d.hint = name_slips({matches.begin(), matches.end()}, otherwise);
}

}  // namespace fedq::oracle
