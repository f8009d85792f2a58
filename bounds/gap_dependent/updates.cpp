#include "fedq/episodic/learning_rate.hpp"
#include "topics.hpp"

namespace fedq::claims {
namespace {

constexpr Count longest_literal_block = 64;

/// A run in rationals rounds each cumulative bonus up by less than this.
Real bonus_rounding() { return fraction(1, Integer(1) << 63); }

/// b_t for each visit of a block, as Appendix C defines it.
std::vector<Real> literal_bonuses(const Path& path, const Block& block) {
  const Facts& f = *path.facts;
  std::vector<Real> bonuses;
  if (!f.learner.is_bernstein()) {
    for (Count t = block.before + 1; t <= block.after(); ++t) bonuses.push_back(f.c * sqrt(pow(f.H, 3) * f.iota / t));
    return bonuses;
  }
  // Each t of the round uses the variance after the round; the last t before it keeps the variance it had.
  const auto& variances = path.shared<Variances>().after;
  Real earlier = block.previous < 0 ? Real() : bernstein_bonus(f, block.before, variances[block.previous]);
  for (Count t = block.before + 1; t <= block.after(); ++t) {
    const auto eta = learning_rate<Real>(f.shape.horizon, t);
    const Real beta = bernstein_bonus(f, t, variances[path.index_of(block)]);
    bonuses.push_back((beta - (1 - eta) * std::exchange(earlier, beta)) / (2 * eta));
  }
  return bonuses;
}

/// Q <- (1 - eta_t) Q + eta_t (r + v_t + b_t), once for each next value v_t. It is linear, so the part without bonuses
/// is held to equality, and the irrational bonuses to their rounding. Returns what the bonuses added.
Real judge_single_updates(const Path& path, const Block& block, const std::vector<Real>& next_values, Judge& judge) {
  const Facts& f = *path.facts;
  const Real old_bonus = block.previous < 0 ? Real() : path.blocks[block.previous].bonus;
  const std::vector<Real> bonuses = literal_bonuses(path, block);
  Real q = block.q_before - old_bonus;
  Real added;
  Real survives = 1;
  for (Count i = 0; i < block.visits; ++i) {
    const auto eta = learning_rate<Real>(f.shape.horizon, block.before + i + 1);
    q = (1 - eta) * q + eta * (f.mdp.reward(block.triple) + next_values[i]);
    added = (1 - eta) * added + eta * bonuses[i];
    survives *= 1 - eta;
  }
  judge.at(block).equal(block.q_after - block.bonus, q);
  judge.require(abs(block.bonus - survives * old_bonus - added) <= bonus_rounding(),
                "the bonus is the paper's to 2^-63");
  return added;
}

void case_1(const Path& path, Judge& judge) {
  const Facts& f = *path.facts;
  const bool positive =
      f.learner.is_bernstein() && f.parameters.c > 0 && f.parameters.iota >= 1 && f.shape.pairs() >= 2;
  for (const Block& block : path.blocks) {
    if (block.before >= f.parameters.i0()) continue;
    std::vector<Real> next_values;
    for (const Visits& visits : path.visits_of(block))
      next_values.insert(next_values.end(), visits.count, visits.next_value);
    judge_single_updates(path, block, next_values, judge);
    if (!positive) continue;
    for (const Real& bonus : literal_bonuses(path, block)) judge.require(bonus > 0, "b_t > 0");
  }
}

void case_2(const Path& path, Judge& judge) {
  const Parameters& parameters = path.facts->parameters;
  judge.skip("no triple reached i0");
  for (const Block& block : path.blocks) {
    if (block.before < parameters.i0()) continue;
    if (block.visits > longest_literal_block) {
      judge.only(fmt::format("on blocks of up to {} visits", longest_literal_block));
      continue;
    }
    Real sum;
    for (const Visits& visits : path.visits_of(block)) sum += visits.count * visits.next_value;
    const Real added = judge_single_updates(path, block, std::vector(block.visits, sum / block.visits), judge);
    if (parameters.c > 0 && parameters.iota > 0) judge.require(added > 0, "the round's bonus is positive");
  }
}

Claim update(std::string id, std::string source, std::string statement, Needs bonus,
             void (*check)(const Path&, Judge&)) {
  return {std::move(id), std::move(source), std::move(statement), Kind::identity,
          OnPaths{.hypotheses = {bonus.firm(), paper_trigger.firm(), simulated, paper_weights, exact},
                  .check = [check](const Path& path, Judge& judge) {
                    if (shows_bonus(path, judge)) check(path, judge);
                  }}};
}

Claim variance_from_sums() {
  const auto check = [](const Path& path, Judge& judge) {
    if (path.variances.size() != path.blocks.size()) return judge.skip("the learner does not show its variance");
    const auto& by_definition = path.shared<Variances>().after;
    for (const Block& block : path.blocks) {
      const Real& variance = path.variances.at(path.index_of(block));
      judge.at(block).equal(variance, by_definition[path.index_of(block)]);
      judge.sides("the variance of the next values", "H^2 / 4").at_most(variance, pow(path.facts->H, 2) / 4);
    }
  };
  return update("eq-16", "Equations (14) to (16)",
                "W1/N - (W2/N)^2 is the variance of all next values seen, so it is in [0, H^2/4].", bernstein, check);
}

Claim bernstein_is_capped() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    if (!shows_bonus(path, judge)) return;
    const auto& variances = path.shared<Variances>().after;
    const Real idle_until = f.iota * f.S * f.A * pow(f.H, 3) * pow(sqrt(f.H) + sqrt(f.M), 2);
    for (const Block& block : path.blocks) {
      const Count t = block.after();
      const Real cap = path.shared<Constants>().root / sqrt(f.lift(t));
      const Real by_variance = variance_branch(f, t, variances[path.index_of(block)]);
      const Real mismatch = abs(2 * block.bonus - f.c * lesser(by_variance, cap));
      if (certainly(mismatch > 2 * bonus_rounding())) judge.at(block).require(Truth::no, "the bonus is half of (17)");
      judge.at(block);
      if (f.parameters.iota == 0) continue;
      if (f.shape.horizon == 1 || certainly(t <= idle_until))
        judge.require(by_variance > cap, "the variance plays no part");
      if (certainly(by_variance < cap)) {
        judge.sides("beta^B_t", "c' sqrt(H^3 iota / t)").at_most(2 * block.bonus, f.c * cap);
      } else if (f.precision == Precision::exact) {
        judge.equal(judge.test(2 * block.bonus <= f.c * cap + 2 * bonus_rounding()), true);
      }
    }
    judge.skip("the variance branch was never reached");
  };
  return {"eq-17", "Equation (17)",
          "beta^B_t <= c' sqrt(H^3 iota / t), with equality if H = 1 or t <= iota S A H^3 (sqrt H + sqrt M)^2.",
          Kind::sure, OnPaths{.hypotheses = {bernstein, simulated}, .check = check}};
}

Claim bernstein_recursion() {
  const auto check = [](Judge& judge, Count horizon, Count t, Count pattern) {
    const auto beta = [&](Count i) { return i == 0 ? Real() : Real(1 + pattern * i % 17) / (i + pattern % 5); };
    const auto h = static_cast<int>(horizon);
    Real sum;
    for (Count i = 1; i <= t; ++i) {
      const auto eta = learning_rate<Real>(h, i);
      const Real b = (beta(i) - (1 - eta) * beta(i - 1)) / (2 * eta);
      sum += eta * kept_share<Rational>(h, i, t) * b;
    }
    judge.equal(2 * sum, beta(t));
  };
  return {"bern-b", "Appendix C.2",
          "For any sequence beta^B, the recursion for b_t gives beta^B_t = 2 sum_i eta_i^t b_i.", Kind::identity,
          for_all({{"H", 1, 12, {1, 1000}}, {"t", 1, 60, {1, 2000}}, {"pattern", 0, 100, {0, 1'000'000}}}, check)};
}

}  // namespace

Claims update_claims() {
  return {update("eq-11", "Equation (11)",
                 "Below i0, Q takes the update with eta_t and b_t once per visiting agent, in agent order.", hoeffding,
                 case_1),
          update("eq-12", "Equation (12)",
                 "From i0 on, the batch update equals n single updates with the round's mean next value.", hoeffding,
                 case_2),
          variance_from_sums(),
          streamed(bernstein_is_capped()),
          bernstein_recursion(),
          update("eq-18", "Equation (18)",
                 "As eq-11 with Bernstein's b_t, which are positive if iota >= 1 and S A >= 2.", bernstein, case_1),
          update("eq-19", "Equation (19)", "As eq-12 with beta-tilde / 2 = sum_t eta_t^{t''} b_t, which is positive.",
                 bernstein, case_2)};
}

}  // namespace fedq::claims
