#include "fedq/mdp/evaluate.hpp"
#include "regret_sums.hpp"
#include "rivals.hpp"

namespace fedq::claims {
namespace {

Real bad_event_bound(const Facts& f) { return (f.H + 1) * f.t1 / 2; }

Claim regret_is_the_sum_of_gaps() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const std::size_t tried = std::max<std::size_t>(4, 20'000 / f.shape.cells());
    if (path.policies.size() > tried) judge.only(fmt::format("for its last {} policies", tried));
    for (const Policy& policy : std::span(path.policies).last(std::min(tried, path.policies.size()))) {
      const auto reach = occupancy<Rational>(f.mdp, policy);
      Real gaps;
      for (int cell = 0; cell < f.shape.cells(); ++cell)
        gaps += reach[cell] * f.gap[f.shape.triple(cell, policy[cell])];
      judge.part("one policy")
          .equal(f.solution->value - expectation(f.mdp.initial, policy_values<Rational>(f.mdp, policy)), gaps);
    }
    if (path.regret) judge.part("the simulation's count").equal(*path.regret, path.shared<Regret>().value);
    judge.mean_equal(path.shared<Regret>().value, path.shared<GapSum>().value);
  };
  return {"regret-gaps", "Appendix F.3",
          "V* - V^pi is the expected sum of the gaps along an episode, so E Regret = E (sum of visited gaps).",
          Kind::identity, OnPaths{.hypotheses = {synchronised, exact}, .check = check}};
}

/// The bands double from epsilon = H/5, and the last ends at `top`.
Claim bands_add_up(std::string id, std::string statement, Hypotheses hypotheses, Real (*top_of)(const Path&)) {
  const auto check = [top_of](const Path& path, Judge& judge) {
    const Real epsilon = path.facts->H / 5;
    const Real top = top_of(path);
    for (const Block& block : path.blocks) {
      const Real error = path.error(block);
      Count bands = 0;
      for (Real edge = epsilon; judge.test(edge <= top); edge *= 2)
        bands += judge.test(error >= edge) && judge.test(error < 2 * edge) && judge.test(error <= top) ? 1 : 0;
      judge.at(block).equal(bands, judge.test(error >= epsilon));
    }
  };
  return {std::move(id), "above Equation (43)", std::move(statement), Kind::identity,
          OnPaths{.hypotheses = std::move(hypotheses), .check = check}};
}

Claim on_g1(std::string id, std::string source, std::string statement, Kind kind, void (*check)(const Path&, Judge&),
            std::initializer_list<Hypothesis<Path>> more = {}) {
  const int deltas = kind == Kind::probable ? 1 : 0;
  return {std::move(id), std::move(source), std::move(statement), kind,
          OnPaths{.hypotheses = regret_setting(more), .given = g1, .deltas = deltas, .check = check}};
}

/// (7), or with `summed` (8).
template <bool summed>
void bound_large_errors(const Path& path, Judge& judge) {
  const auto& constants = path.shared<Constants>();
  const Real per_constant = pow(greater(path.facts->c, 1), 2) / constants.c0;  // c0 is of order c^2
  const Real most = summed ? path.shared<Reachable>().errors : path.facts->lift(path.steps());
  for_each_epsilon(path, [&](const Real& epsilon, Count count, const Real& sum) {
    const Real bound = (summed ? epsilon : 1) * constants.c_epsilon(epsilon);
    const Real seen = summed ? sum : count;
    judge
        .sides(summed ? "the sum of the errors >= epsilon" : "the visits with an error >= epsilon",
               summed ? "epsilon C_epsilon" : "C_epsilon")
        .at_most(seen, bound, most);
    judge.constant(seen, bound * per_constant);
  });
}

Claim few_errors_above_the_gap() {
  const auto check = [](const Path& path, Judge& judge) {
    judge.test(path.shared<Clipped>().is_resolved);
    judge.sides("the visits with Q - Q* >= Delta_min", "C_min")
        .at_most(path.shared<Clipped>().visits, path.shared<Constants>().c_min, path.steps());
  };
  return on_g1("lemma-g.1a", "Lemma G.1(a), E1", "At most C_min visits have Q - Q* >= Delta_min.", Kind::probable,
               check);
}

// A positive gap is at least Delta_min, so an error that covers it is never clipped.
Claim errors_cover_gaps() {
  const auto check = [](const Path& path, Judge& judge) {
    for (const Block& block : path.blocks) {
      if (!path.facts->is_optimal(block.triple))
        judge.at(block).sides("the gap", "Q - Q*").at_most(path.facts->gap[block.triple], path.error(block));
    }
    judge.skip("no non-optimal action was played");
  };
  return {"gap-clip", "Appendix F.3", "At each visit, the gap is at most Q - Q*, clipped below Delta_min.", Kind::sure,
          OnPaths{.hypotheses = {greedy, every_table, has_gap}, .given = optimism, .check = check}};
}

Claim clipped_errors_cover_regret() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    judge.test(path.shared<Clipped>().is_resolved);
    const Real& errors = path.shared<Clipped>().sum;
    judge.sides("the gap sum", "the clipped sum of errors").at_most(path.shared<GapSum>().value, errors);
    if (f.precision == Precision::exact) judge.mean_at_most(regret_of(path), errors + f.delta * bad_event_bound(f));
  };
  return on_g1("lemma-4.2", "Lemma 4.2",
               "On G1 the gap sum is at most the clipped sum of errors, so E Regret is at most its mean plus "
               "delta (H + 1) T1 / 2.",
               Kind::mean, check);
}

Claim gaps_on_the_bad_event() {
  const auto check = [](const Path& path, Judge& judge) {
    judge.sides("the gap sum", "(H + 1) T1 / 2").at_most(path.shared<GapSum>().value, bad_event_bound(*path.facts));
  };
  return {"f.4-bad-event", "Appendix F.4", "On every path the gap sum is at most (H + 1) T1 / 2.", Kind::sure,
          OnPaths{.hypotheses = {paper_trigger, has_gap}, .check = check}};
}

Claim logarithmic_regret() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const Real& gaps = path.shared<GapSum>().value;
    judge.sides("the gap sum", "F(Delta_min)")
        .at_most(gaps, path.shared<Constants>().clipped_bound(f.min_gap.value()), path.shared<Reachable>().gaps);
    const Real iota = log(f.S * f.A * path.steps());
    judge.mean_constant(
        regret_of(path),
        f.S * f.A * (pow(f.H, 6) * iota / f.min_gap.value() + f.M * (sqrt(pow(f.H, 7) * iota) + pow(f.H, 5))));
  };
  return on_g1(
      "thm-3.1", "Theorem 3.1",
      "E Regret = O(H^6 S A iota / Delta_min + M H^(7/2) S A sqrt(iota) + M H^5 S A). Explicitly, on G1 the "
      "gap sum is at most F(Delta_min) of X3, which is of order H^7 for Bernstein, whose proved c' grows like sqrt H.",
      Kind::big_o, check);
}

Claim regret_without_the_sixth_power() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const Real& lambda = path.shared<Constants>().lambda;
    const Real per_triple =
        4 * f.H * pow(lambda, 2) / f.min_gap.value() + f.H * (f.parameters.i0() + f.M) + 2 * f.M * lambda;
    judge.sides("the gap sum", "its explicit bound")
        .at_most(path.shared<GapSum>().value, (exp(f.lift(2)) - 1) * f.shape.triples() * per_triple,
                 path.shared<Reachable>().gaps);
    const Real iota = log(f.S * f.A * path.steps());
    judge.mean_constant(
        regret_of(path),
        f.S * f.A * (pow(f.H, 5) * iota / f.min_gap.value() + f.M * (sqrt(pow(f.H, 5) * iota) + pow(f.H, 4))));
  };
  return on_g1(
      "x6-regret", "X6",
      "E Regret = O(H^5 S A iota / Delta_min + M H^(5/2) S A sqrt(iota) + M H^4 S A). Explicitly, on G1 the gap "
      "sum is at most (e^2 - 1) H S A (4 H Lambda^2 / Delta_min + H (i0 + M) + 2 M Lambda).",
      Kind::big_o, check);
}

Claim single_agent_regret() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const auto& constants = path.shared<Constants>();
    if (!certainly(f.iota >= 1)) return judge.skip("needs iota >= 1");
    const Real first_term = constants.leading / f.min_gap.value();
    judge.require(constants.gap_free <= 2 * first_term, "the first term absorbs the others");
    judge.sides("the gap sum", "3 c0 H^6 S A iota / Delta_min")
        .at_most(path.shared<GapSum>().value, 3 * constants.c0 * first_term, path.shared<Reachable>().gaps);
    judge.mean_constant(regret_of(path), pow(f.H, 6) * f.S * f.A * log(f.S * f.A * path.steps()) / f.min_gap.value());
  };
  return on_g1(
      "thm-3.1-m1", "Section 3.2",
      "At M = 1 the first term absorbs the others: on G1 the gap sum is at most 3 c0 H^6 S A iota / Delta_min.",
      Kind::big_o, check, {one_agent});
}

Claim explicit_regret() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const auto& constants = path.shared<Constants>();
    const auto& most = path.shared<Reachable>();
    for_each_epsilon(path, [&](const Real& epsilon, Count, const Real& sum) {
      judge.sides("the sum of the errors >= epsilon", "F(epsilon)")
          .at_most(sum, constants.clipped_bound(epsilon), most.errors);
    });
    const Real bound = constants.clipped_bound(f.min_gap.value()) + f.delta * bad_event_bound(f);
    const Real worst_regret = most.gaps * (f.parameters.t0 / f.shape.horizon) / path.episodes();
    if (f.simulated && certainly(bound < worst_regret)) judge.mean_at_most(regret_of(path), bound, f.t1);
  };
  return on_g1("x3-regret", "X3",
               "On G1 the errors Q - Q* >= epsilon sum to at most F(epsilon), for all epsilon; and E Regret <= "
               "F(Delta_min) + delta (H + 1) T1 / 2.",
               Kind::mean, check);
}

}  // namespace

Claims regret_claims() {
  return {regret_is_the_sum_of_gaps(),
          refutable(bands_add_up(
              "eq-43", "The dyadic bands of Q - Q* from epsilon = H/5 up to H add up to 1[Q - Q* >= epsilon].",
              {every_table, exact}, [](const Path& path) { return path.facts->H; })),
          bands_add_up("eq-43-repaired", "eq-43 with the bands carried on up to H + 1 + Lambda, which Q cannot pass.",
                       {paper_bonus, every_table, exact},
                       [](const Path& path) -> Real { return path.facts->H + 1 + path.shared<Constants>().lambda; }),
          at_the_end<Path, ErrorCounts>(with_order(
              on_g1("lemma-4.1-count", "Lemma 4.1, (7)",
                    "For all epsilon in (0, H], at most C_epsilon visits have Q - Q* >= epsilon; c0 is X3's.",
                    Kind::probable, bound_large_errors<false>))),
          at_the_end<Path, ErrorCounts>(with_order(
              on_g1("lemma-4.1-clip", "Lemma 4.1, (8)",
                    "For all epsilon in (0, H], the errors Q - Q* >= epsilon sum to at most epsilon C_epsilon.",
                    Kind::probable, bound_large_errors<true>))),
          at_the_end<Path, Clipped>(few_errors_above_the_gap()),
          streamed(errors_cover_gaps()),
          repaired(at_the_end<Path, Clipped, GoodVisits, RegretSoFar>(clipped_errors_cover_regret()),
                   "with a term for the bad event"),
          repaired(at_the_end<Path, GoodVisits>(gaps_on_the_bad_event()), "for the gaps, and not for Q - Q*"),
          at_the_end<Path, GoodVisits, RegretSoFar>(logarithmic_regret()),
          at_the_end<Path, GoodVisits, RegretSoFar>(single_agent_regret()),
          at_the_end<Path, ErrorCounts, RegretSoFar>(explicit_regret()),
          at_the_end<Path, GoodVisits, RegretSoFar>(regret_without_the_sixth_power())};
}

}  // namespace fedq::claims
