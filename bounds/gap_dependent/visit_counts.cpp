#include "topics.hpp"

namespace fedq::claims {
namespace {

Claim on_g_mdps(std::string id, std::string source, std::string statement, Event<Path> given, int deltas,
                void (*check)(const Path&, Judge&)) {
  return {std::move(id), std::move(source), std::move(statement), deltas > 0 ? Kind::probable : Kind::sure,
          OnPaths{.hypotheses = regret_setting({synchronised, random_starts, g_mdp}),
                  .given = std::move(given),
                  .deltas = deltas,
                  .check = check,
                  .reads = Reads::windows}};
}

/// Whether the path has too few episodes to reach a bound on visits. In windows that rests on T-hat <= T1.
bool is_out_of_reach(const Path& path, const Real& bound, Judge& judge) {
  const bool is_short = certainly(path.episodes() <= bound);
  if (path.is_whole()) return is_short;
  const Facts& f = *path.facts;
  if (!f.learner.paper_trigger || !certainly(f.t1 / f.H <= bound)) return false;
  if (!is_short) judge.test(Truth::unknown);
  return true;
}

/// |count - R_k P*| <= 5 sqrt(R_k P* iota) + `multiple` H C_min, for all visits or for those with an optimal action.
void bound_visits(const Path& path, int multiple, bool optimal_only, Judge& judge) {
  const Facts& f = *path.facts;
  const Real allowance = multiple * f.H * path.shared<Constants>().c_min;
  if (is_out_of_reach(path, allowance, judge)) return;  // no count can be further than R_k from its mean
  for_each_visit_total(path, judge, [&](const Round& round, int cell, const Real&, Count seen, Count seen_optimal) {
    const Real mean = round.total_episodes * f.p_star[cell];
    judge.at(f.shape.place_of_cell(cell, round.round));
    judge.sides("|visits - R_k P*|", "5 sqrt(R_k P* iota) plus the multiple of H C_min")
        .at_most(abs((optimal_only ? seen_optimal : seen) - mean), 5 * sqrt(mean * f.iota) + allowance,
                 greater(mean, round.total_episodes - mean));
  });
}

Claim few_non_optimal_actions() {
  const auto check = [](const Path& path, Judge& judge) {
    auto& mistakes = judge.running<Count>("mistakes");
    for (const Block& block : path.blocks) mistakes += path.facts->is_optimal(block.triple) ? 0 : block.visits;
    if (!path.ends_here) return;
    judge.sides("the visits with a non-optimal action", "C_min")
        .at_most(mistakes, path.shared<Constants>().c_min, path.shared<Reachable>().mistakes);
  };
  return {"lemma-5.1-count", "Lemma 5.1, (9)", "At most C_min visits use a non-optimal action.", Kind::probable,
          OnPaths{.hypotheses = regret_setting(), .given = g1, .deltas = 3, .check = check, .reads = Reads::windows}};
}

Claim few_expected_departures() {
  const auto check = [](const Path& path, Judge& judge) {
    const Real bound = 4 * path.shared<Constants>().c_min;
    if (!certainly(bound >= 8 * path.facts->paper_iota)) return judge.skip("needs C_min >= 2 iota");
    if (is_out_of_reach(path, bound, judge)) return;
    for_each_deviation_total(path, judge, [&](const Round& round, int step, const Real& expected, Count) {
      judge.at({.round = round.round, .step = step})
          .sides("the expected departures from pi*", "4 C_min")
          .at_most(expected, bound, round.total_episodes);
    });
  };
  return on_g_mdps("lemma-5.1-prob", "Lemma 5.1, (10)",
                   "At each step, the chances of an action other than pi*'s sum to at most 4 C_min.", g1_to_e2, 3,
                   check);
}

Claim expected_visits_follow_p_star() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const Real bound = 8 * f.H * path.shared<Constants>().c_min;
    if (is_out_of_reach(path, bound, judge)) return;
    auto& furthest = judge.running<std::vector<Real>>("furthest");  // that any policy's occupancy is from P*
    for (auto cell = static_cast<int>(furthest.size()); cell < f.shape.cells(); ++cell) {
      const auto most = [&](Count sign) {
        return most_per_episode(f, [&](int triple) { return Bracket(triple / f.shape.actions == cell ? sign : 0); });
      };
      furthest.push_back(greater(most(1) - f.p_star[cell], f.p_star[cell] + most(-1)));
    }
    for_each_visit_total(path, judge, [&](const Round& round, int cell, const Real& expected, Count, Count) {
      judge.at(f.shape.place_of_cell(cell, round.round))
          .sides("|expected visits - R_k P*|", "8 H C_min")
          .at_most(abs(expected - round.total_episodes * f.p_star[cell]), bound, round.total_episodes * furthest[cell]);
    });
  };
  return on_g_mdps("eq-59", "Equation (59)", "The expected visits to a cell are within 8 H C_min of R_k P*.", g1_to_e2,
                   0, check);
}

Claim visits_follow_p_star() {
  const auto check = [](const Path& path, Judge& judge) {
    if (!certainly(path.facts->paper_iota <= path.facts->H * path.shared<Constants>().c_min))
      return judge.skip("needs iota <= H C_min");
    bound_visits(path, 31, false, judge);
  };
  return on_g_mdps("eq-62", "Equation (62)",
                   "The visits to a cell are within 5 sqrt(R_k P* iota) + 31 H C_min of R_k P*.", g1_to_e3, 0, check);
}

Claim optimal_visits_follow_p_star() {
  return on_g_mdps("lemma-5.2", "Lemma 5.2 and (64)",
                   "The visits to a cell with an optimal action are within 5 sqrt(R_k P* iota) + 32 H C_min of R_k P*.",
                   g1_to_e3, 5, [](const Path& path, Judge& judge) { bound_visits(path, 32, true, judge); });
}

Claim allowance_is_small() {
  const auto check = [](Judge& judge, Count horizon, Count c_excess, Count x_excess) {
    const Real h = horizon;
    const Real c_min = 25 * h * (1 + Real(c_excess) / 8);  // in units of iota, which cancels
    const Real x = pow(h, 3) * c_min * (79 * 79 + x_excess);
    judge.sides("5 sqrt(X iota) + 32 H C_min, over iota", "X / (56 H^2 iota)")
        .at_most(5 * sqrt(x) + 32 * h * c_min, x / (56 * h * h));
  };
  return {
      "eq-70", "Equation (70)",
      "5 sqrt(X iota) + 32 H C_min <= X / (56 H^2) for C_min = 25 H iota (1 + j/8) and X = (79^2 + k) H^3 C_min.",
      Kind::sure,
      for_all({{"H", 1, 10'000}, {"j", 0, 1'000'000'000}, {"k", 0, 1'000'000'000, {-6241, 1'000'000'000'000'000'000}}},
              check)};
}

Claim growth_survives_the_allowance() {
  const auto check = [](Judge& judge, Count horizon) {
    const Real span = horizon * (horizon + 1);
    const Real u = Real(1) / (56 * horizon * horizon);
    judge.sides("1/(6 L)", "(1 + 1/(3 L)) ((1 - u) / (1 + u))^2 - 1")
        .at_most(1 / (6 * span), (1 + 1 / (3 * span)) * pow((1 - u) / (1 + u), 2) - 1);
  };
  return {"eq-75", "Equation (75)", "(1 + 1/(3 L)) ((1 - u) / (1 + u))^2 >= 1 + 1/(6 L) for u = 1 / (56 H^2).",
          Kind::sure, for_all({{"H", 1, 1'000'000, {1, 400'000'000}}}, check)};
}

}  // namespace

Claims visit_count_claims() {
  return {few_non_optimal_actions(),
          few_expected_departures(),
          unguarded(few_expected_departures(), g_mdp),
          expected_visits_follow_p_star(),
          visits_follow_p_star(),
          optimal_visits_follow_p_star(),
          unguarded(optimal_visits_follow_p_star(), g_mdp),
          allowance_is_small(),
          growth_survives_the_allowance()};
}

}  // namespace fedq::claims
