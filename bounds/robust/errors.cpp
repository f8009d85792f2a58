#include "fedq/mdp/evaluate.hpp"
#include "topics.hpp"

namespace fedq::claims {
namespace {

Claim error_splits() {
  const auto check = [](const RobustPath& path, Judge& judge) {
    const RobustFacts& f = *path.facts;
    for (const RobustEpoch& epoch : path.epochs) {
      const std::vector<Real>& target = path.shared<Errors>().targets[epoch.round - path.rounds_before - 1];
      for (int pair = 0; pair < std::ssize(target); ++pair) {
        const Real& best = f.q_star[pair];
        judge.at(f.shape.place_of_pair(pair, epoch.round));
        judge.equal(epoch.q_after[pair] - best, (1 - f.alpha) * (epoch.q_before[pair] - best) +
                                                    f.alpha * (target[pair] - best) +
                                                    f.alpha * (epoch.aggregate[pair] - target[pair]));
      }
    }
  };
  return robust_claim("rfq-error-split",
                      "Q_{k+1} - Q* = (1 - alpha)(Q_k - Q*) + alpha (T* Q_k - T* Q*) + alpha (d_k - T* Q_k).",
                      Kind::identity, OnRobustPaths{.hypotheses = {made_here}, .check = check});
}

Claim one_step() {
  const auto check = [](const RobustPath& path, Judge& judge) {
    const auto& errors = path.shared<Errors>();
    for (const RobustEpoch& epoch : path.epochs) {
      const Count k = epoch.round - 1;
      judge.at(epoch)
          .sides("e_{k+1}", "rho e_k + alpha xi_k")
          .at_most_attained(errors.e[k + 1], errors.rho * errors.e[k] + path.facts->alpha * errors.xi[k]);
    }
  };
  return robust_claim("rfq-step", "e_{k+1} <= rho e_k + alpha xi_k, whatever the messages.", Kind::sure,
                      OnRobustPaths{.hypotheses = {made_here, alpha_at_most_one}, .check = check});
}

/// What the aggregation errors can add to the last error.
Real noise_term(const RobustPath& path) {
  const auto& errors = path.shared<Errors>();
  return (1 - pow(errors.rho, path.length())) * errors.most_xi / (1 - path.facts->gamma);
}

Claim all_steps() {
  const auto check = [](const RobustPath& path, Judge& judge) {
    const auto& errors = path.shared<Errors>();
    judge.sides("e_K", "rho^K e_0 + (1 - rho^K) max xi / (1 - gamma)")
        .at_most_attained(errors.e.back(), pow(errors.rho, path.length()) * errors.e.front() + noise_term(path));
  };
  return robust_claim("rfq-unrolled", "e_K <= rho^K e_0 + (1 - rho^K) max_k xi_k / (1 - gamma).", Kind::sure,
                      OnRobustPaths{.hypotheses = {made_here, alpha_at_most_one}, .check = check});
}

Claim transient() {
  const auto check = [](const RobustPath& path, Judge& judge) {
    const RobustFacts& f = *path.facts;
    if (!path.is_complete) return judge.skip("the run was cut short");
    const auto& errors = path.shared<Errors>();
    judge.sides("rho^K", "1 / (M T)").at_most(pow(errors.rho, f.K), 1 / (f.M * f.T));
    judge.part("the last error")
        .sides("e_K", "e_0 / (M T) + (1 - rho^K) max xi / (1 - gamma)")
        .at_most_attained(errors.e.back(), errors.e.front() / (f.M * f.T) + noise_term(path));
  };
  return robust_claim("rfq-transient", "rho^K <= 1 / (M T), so the first error adds at most e_0 / (M T) to the last.",
                      Kind::sure, OnRobustPaths{.hypotheses = {made_here, alpha_at_most_one}, .check = check});
}

Truth aggregates_are_close(const RobustPath& path) {
  const Real& most_xi = path.shared<Errors>().most_xi;
  if (!path.ends_here) return Truth::unknown;
  const RobustFacts& f = *path.facts;
  const Real radius = robust::median_radius(f.parameters, f.delta / (f.mdp.shape.pairs() * f.K));
  return most_xi <= 2 * f.gamma * f.value_bound * radius;
}

/// The furthest from Q* that a table can be which stays between Q_0 and the least and greatest values.
Real worst_error(const RobustFacts& f) {
  const auto [least_reward, most_reward] = std::ranges::minmax(f.mdp.rewards);
  const auto [least_start, most_start] = std::ranges::minmax(f.parameters.q0);
  const auto [least, most] = std::ranges::minmax(f.solution->q);
  const Rational horizon = 1 / (1 - f.mdp.discount);
  return greater<Rational>(most - lesser<Rational>(least_start, least_reward * horizon),
                           greater<Rational>(most_start, most_reward * horizon) - least);
}

/// e_K <= `bound`. `order` is the expression inside the O.
void judge_last_error(const RobustPath& path, const Real& bound, const Real& order, Judge& judge) {
  require_numbers(path, judge);
  if (!path.is_complete) return judge.skip("the run was cut short");
  const Real& last = path.shared<Errors>().e.back();
  judge.sides("the last error e_K", "its explicit bound").at_most(last, bound, worst_error(*path.facts));
  judge.constant(last, order);
}

Claim last_error(std::string id, std::string statement, Kind kind, std::vector<Hypothesis<RobustPath>> more,
                 void (*check)(const RobustPath&, Judge&)) {
  more.insert(more.begin(), {made_here, by_median, honest_majority, alpha_at_most_one, start_in_range});
  return robust_claim(
      std::move(id), std::move(statement), kind,
      OnRobustPaths{
          .hypotheses = std::move(more),
          .given = {.name = "the radius of X5 at every aggregate", .occurred = aggregates_are_close, .streams = true},
          .deltas = 1,
          .check = check});
}

void advertised_rate(const RobustPath& path, Judge& judge) {
  const RobustFacts& f = *path.facts;
  const Real confidence = f.parameters.buckets * log(Real(2)) + log(2 * f.mdp.shape.pairs() * f.K / f.delta);
  const Real spare = 1 - 2 * Real(f.parameters.byzantine) / f.M;
  const Real noise =
      sqrt(8 * greater(4, 1 / spare)) * f.gamma * f.value_bound / (1 - f.gamma) * sqrt(f.K * confidence / (f.M * f.T));
  const Real order =
      f.value_bound / sqrt(pow(1 - f.gamma, 3)) * (1 + sqrt(Real(f.parameters.byzantine))) / sqrt(f.M * f.T);
  judge_last_error(path, path.shared<Errors>().e.front() / (f.M * f.T) + noise, order, judge);
}

constexpr RobustNeeds enough_buckets{"P >= min(M, 4 B)",
                                     [](const RobustFacts& f) {
                                       return f.parameters.buckets >=
                                              std::min(f.parameters.agents, 4 * f.parameters.byzantine);
                                     },
                                     About::learner};

Claim main_theorem() {
  return last_error(
      "rfq-main",
      "e_K <= e_0 / (M T) + O~(R-bar (1 - gamma)^(-5/2) (1 + sqrt B) / sqrt(M T)), for any fixed share B/M < 1/2. "
      "Explicitly, the second term is "
      "gamma R-bar (1 - gamma)^-2 sqrt(8 max(4, M / (M - 2 B)) K (P ln 2 + ln(2 S A K / delta)) / (M T)).",
      Kind::big_o, {enough_buckets}, advertised_rate);
}

Claim speedup() {
  constexpr RobustNeeds no_adversary{"B = 0", [](const RobustFacts& f) { return f.parameters.byzantine == 0; }};
  return last_error(
      "rfq-speedup",
      "Without adversaries the error is O~(1 / sqrt(M T)), with any number of buckets: rfq-main at B = 0.", Kind::big_o,
      {no_adversary}, advertised_rate);
}

Claim explicit_error() {
  const auto check = [](const RobustPath& path, Judge& judge) {
    robust::Parameters as_the_papers = path.facts->parameters;
    as_the_papers.has_own_aggregator = false;
    const auto bound = robust::error_bound(as_the_papers, path.shared<Errors>().e.front());
    bound ? judge_last_error(path, *bound, 0, judge) : judge.skip("X5 has no bound without 2 B < P and alpha <= 1");
  };
  Claim claim = last_error("x5-error",
                           "e_K <= e_0 / (M T) + 2 gamma R-bar (1 - gamma)^-2 sqrt((ln C(P, q) + ln(2 S A K / delta)) "
                           "/ (2 q floor(M/P) floor(T/K))), with q = ceil(P/2) - B.",
                           Kind::probable, {}, check);
  claim.source = "X5";
  return claim;
}

}  // namespace

std::vector<Real> bellman(const RobustFacts& facts, const std::vector<Real>& q) {
  const std::vector<Real> values = robust::greedy_values(facts.mdp.shape, q);
  std::vector<Real> result;
  result.reserve(q.size());
  for (int pair = 0; pair < std::ssize(q); ++pair) {
    result.push_back(facts.model.reward(pair) + facts.gamma * expectation(facts.model.next(pair), values));
  }
  return result;
}

Errors::Errors(const RobustPath& path) : rho(1 - path.facts->alpha * (1 - path.facts->gamma)) {
  const RobustFacts& f = *path.facts;
  e.push_back(sup_distance<Real>({f.parameters.q0.begin(), f.parameters.q0.end()}, f.q_star));
  add(path);
}

void Errors::add(const RobustPath& path) {
  const RobustFacts& f = *path.facts;
  targets.clear();
  for (const RobustEpoch& epoch : path.epochs) {
    targets.push_back(bellman(f, epoch.q_before));
    e.push_back(sup_distance(epoch.q_after, f.q_star));
    most_xi = greater(most_xi, xi.emplace_back(sup_distance(epoch.aggregate, targets.back())));
  }
}

Claims robust_error_claims() {
  return {streamed(error_splits()),
          streamed(one_step()),
          at_the_end<RobustPath, Errors>(all_steps()),
          at_the_end<RobustPath, Errors>(transient()),
          unguarded(at_the_end<RobustPath, Errors>(transient()), alpha_at_most_one),
          at_the_end<RobustPath, Errors>(main_theorem()),
          at_the_end<RobustPath, Errors>(speedup()),
          at_the_end<RobustPath, Errors>(explicit_error())};
}

}  // namespace fedq::claims
