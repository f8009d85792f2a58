#include "fedq/episodic/fedq.hpp"
#include "fedq/oracle/verify.hpp"
#include "fedq/reference/fedq.hpp"
#include "support/property.hpp"

namespace fedq::test {
namespace {

using claims::Case;
using testing::between;
using testing::magnitudes;
using Hoeffding = reference::FedQHoeffding<Real>;
using Bernstein = reference::FedQBernstein<Real>;

/// The reference, which also notes its agents' moves so that another learner can be given the same round.
template <std::derived_from<Hoeffding> Base>
struct Watched : Base {
  explicit Watched(const Case& of) : Base(of.mdp, of.settings.agents, *of.settings.c, *of.settings.iota) {}

  Hoeffding::Episode collect(Random& random) override {
    const Hoeffding::Episode states = Base::collect(random);
    const Shape shape = this->mdp.shape;
    Moves& moves = counts[episodes++ % this->M];
    for (int h = 0; h < shape.horizon; ++h)
      moves.push_back({shape.cell(h, states[h]), shape.cell(h + 1, h + 1 < shape.horizon ? states[h + 1] : 0), 1});
    return states;
  }

  trace::Round play_round(Random& random) {
    trace::Round round{.policy = by_cell(this->pi), .in_order = true};
    counts.assign(this->M, {});
    this->learn(this->explore(random));
    round.counts = counts;
    round.q = this->Q;
    round.v = by_cell(this->V);
    return round;
  }

  /// Fractions grow with each round, so a run is cut at 60.
  bool is_over(const Case& of, int rounds) const { return rounds == 60 || episodes >= of.settings.episodes; }

  template <std::copyable Value>
  static std::vector<Value> by_cell(const std::vector<std::vector<Value>>& rows) {
    std::vector<Value> cells;
    for (const auto& row : rows) cells.insert(cells.end(), row.begin(), row.end());
    return cells;
  }

  Counts counts;
  Count episodes = 0;
};

/// Short runs at any tuning, with `episodes` counting those of all agents. A small iota brings the variance branch
/// of (17) within their reach.
rc::Gen<Case> short_cases(const std::optional<Algorithm>& algorithm) {
  return rc::gen::exec([=] {
    Case made = *cases_of(Runs{.models = testing::episodic_mdps(*rc::gen::element(Shape{2, 2, 2}, largest)),
                               .algorithm = algorithm,
                               .method = exact});
    made.settings.episodes = *between(1, 400);
    made.settings.c = fraction(*between(1, 64), 16);
    made.settings.iota = fraction(16, *magnitudes(1, 1'000'000));
    return made;
  });
}

/// Plays the reference and the server in rationals side by side. The server rounds an irrational bonus up, which puts
/// its numbers up to (H + 1) 2^-64 above the reference's and may break a tie, so it then follows the reference's
/// policy.
template <std::derived_from<Hoeffding> Base>
void play_both(const Case& of, bool is_exact) {
  const Shape shape = of.mdp.shape;
  const Real most = is_exact ? Real(0) : (shape.horizon + 1) / pow(Real(2), 64);
  const auto require_close = [&](const Rational& fast, const Real& slow) {
    RC_ASSERT(certainly(fast - slow <= most));
    RC_ASSERT(possibly(fast >= slow));
    RC_ASSERT(slow.is_exact() || !is_exact);
  };
  Watched<Base> paper(of);
  FedQ<Rational> learner(of.mdp, resolve(shape, of.settings));
  const Server<Rational>& server = learner.server;
  Random random = any_random();
  for (int rounds = 0; !paper.is_over(of, rounds); ++rounds) {
    const Policy policy = paper.by_cell(paper.pi);
    if (!is_exact) learner.server.follow(policy);
    RC_ASSERT(server.policy() == policy);
    for (int cell = 0; cell < shape.cells(); ++cell)
      RC_ASSERT(server.limits()[cell] == paper.threshold(shape.triple(cell, policy[cell])));

    const trace::Round round = paper.play_round(random);
    learner.learn(round.counts);
    learner.server.choose_greedy();
    for (int cell = 0; cell < shape.cells(); ++cell) require_close(server.values()[cell], round.v[cell]);
    for (int x = 0; x < shape.triples(); ++x) {
      RC_ASSERT(server.entries()[x].visits == paper.N[x]);
      require_close(server.entries()[x].q, round.q[x]);
      if constexpr (std::derived_from<Base, Bernstein>) {
        if (is_exact && paper.N[x] > 0) require_close(server.entries()[x].variance(), paper.W_next[x]);
      }
    }
  }
}

/// A bonus that falls with t, and that rounding to a multiple of 2^-64 leaves alone.
Real dyadic_bonus(Count t) { return Real(Count{1024} / t) / 256; }

struct DyadicBernstein : Bernstein {
  using Bernstein::Bernstein;
  Real beta_B(int /*x*/, Count t) const override { return t == 0 ? 0 : 2 * dyadic_bonus(t); }
};

RC_GTEST_PROP(FastServer, EqualsTheReferenceExactlyWithoutABonus, ()) {
  Case of = *short_cases(hoeffding);
  of.settings.c = 0;
  play_both<Hoeffding>(of, true);
}

RC_GTEST_PROP(FastServer, EqualsTheReferenceExactlyWithARationalBonus, ()) {
  Case of = *short_cases(bernstein);
  of.settings.variant.cumulative_bonus = [](const BonusInput& in) { return dyadic_bonus(in.visits); };
  play_both<DyadicBernstein>(of, true);
}

RC_GTEST_PROP(FastServer, IsWithinItsRoundingOfTheReferenceWithHoeffdingsBonus, ()) {
  play_both<Hoeffding>(*short_cases(hoeffding), false);
}

RC_GTEST_PROP(FastServer, IsWithinItsRoundingOfTheReferenceWithBernsteinsBonus, ()) {
  play_both<Bernstein>(*short_cases(bernstein), false);
}

template <std::derived_from<Hoeffding> Base>
oracle::Verification verify_reference(const Case& of) {
  const Parameters p = resolve(of.mdp.shape, of.settings);
  oracle::EpisodicVerifier verifier({.algorithm = p.algorithm->name,
                                     .agents = p.agents,
                                     .c = p.c,
                                     .iota = p.iota,
                                     .delta = p.delta,
                                     .t0 = p.t0,
                                     .mdp = of.mdp},
                                    fraction(1, pow(Integer(10), 30)));
  Watched<Base> paper(of);
  Random random = any_random();
  for (int rounds = 0; !paper.is_over(of, rounds); ++rounds) verifier.add(paper.play_round(random));
  return verifier.result();
}

RC_GTEST_PROP(Reference, PlaysRunsThatTheOracleAccepts, ()) {
  const Case of = *short_cases(std::nullopt);
  const oracle::Verification result =
      of.settings.algorithm->name == bernstein ? verify_reference<Bernstein>(of) : verify_reference<Hoeffding>(of);
  RC_LOG() << describe(result);
  RC_ASSERT(result.verdict == oracle::Verdict::conforms);
}

RC_GTEST_PROP(Reference, IsComparedInCaseTwoAndInTheVarianceBranch, ()) {
  RC_ASSERT(occurs(short_cases(bernstein), [](const Case& of) {
    const oracle::Verification result = verify_reference<Bernstein>(of);
    return result.case_2_updates > 0 && result.variance_updates > 0;
  }));
}

}  // namespace
}  // namespace fedq::test
