

#include "fedq/catalogue/triggers.hpp"
#include "topics.hpp"

namespace fedq::claims {
namespace {

/// The blocks of this window that are triggers of one type.
std::vector<const Block*> triggers_of_type(const Path& path, int wanted, Judge& judge) {
  const auto& types = path.shared<TriggerTypes>();
  std::vector<const Block*> blocks;
  for (const auto& [index, type] : types.all) {
    if (type == wanted) blocks.push_back(&path.blocks[index]);
  }
  if (!types.are_seen) {
    judge.withdraw(unseen_triggers);
  } else if (path.ends_here) {
    judge.test(types.is_resolved);
    if (types.counts.at(wanted).empty()) judge.skip("no trigger of this type occurred");
  }
  return blocks;
}

/// The rounds of this window that have a trigger of type IV.
std::vector<const Round*> rounds_of_fourth_type(const Path& path, Judge& judge) {
  std::vector<const Round*> rounds;
  for (const Block* block : triggers_of_type(path, 4, judge)) {
    if (rounds.empty() || rounds.back()->round != block->round) rounds.push_back(&path.round_of(*block));
  }
  return rounds;
}

/// `bound` is for each triple, and `order` for all together. Returns the number of triples that had such a trigger.
Count bound_each_triple(const Path& path, int type, const Real& bound, const Real& order, Judge& judge) {
  triggers_of_type(path, type, judge);
  if (!path.shared<TriggerTypes>().are_seen) return 0;
  const std::map<int, Count>& counts = path.shared<TriggerTypes>().counts.at(type);
  Count triggers = 0;
  for (const auto& [triple, count] : counts) triggers += count;
  judge.constant(triggers, order);
  const auto& k = path.shared<Constants>();
  const Real most =
      lesser(path.shared<Reachable>().rounds, (type == 1 ? k.i1 : k.i2) + 1);  // each trigger adds a visit
  for (const auto& [triple, count] : counts)
    judge.at(path.facts->shape.place_of_triple(triple))
        .sides("a triple's triggers of this type", "their explicit bound")
        .at_most(count, bound, most);
  return std::ssize(counts);
}

/// The bounds of Appendix G.6: on one triple for types II and III, and on all rounds for type IV.
struct TypeBounds {
  explicit TypeBounds(const Path& path) {
    const Facts& f = *path.facts;
    const auto& k = path.shared<Constants>();
    second = 1 + log_plus(32 * f.H * k.c_min / k.i1) / log(1 + 1 / (3 * f.L));
    third = 1 + log(1 + k.i2 / k.i1) / log(1 + 1 / (3 * f.L));
    fourth = log_plus(path.episodes() / (k.i1 + k.i2)) / log(1 + 1 / (6 * f.L));
    const Count first = most_triggers(f.parameters, floor_of(k.i1.upper()).convert_to<Count>());
    all = f.shape.triples() * (first + second) + f.shape.cells() * third + fourth;
  }
  Real second, third, fourth, all;
};

Claim late(std::string id, std::string source, std::string statement, void (*check)(const Path&, Judge&),
           Kind kind = Kind::probable) {
  constexpr Needs large_c_min{"25 H iota < C_min", [](const Facts& f) {
                                return certainly(25 * f.H * greater(f.iota, f.paper_iota) < Constants(f).c_min);
                              }};
  return {std::move(id), std::move(source), std::move(statement), kind,
          OnPaths{.hypotheses = regret_setting({synchronised, random_starts, g_mdp, large_c_min}),
                  .given = g1_to_e4,
                  .deltas = kind == Kind::observation ? 0 : 5,
                  .check = check,
                  .reads = Reads::windows}};
}

Claim late_triggers_are_optimal() {
  const auto check = [](const Path& path, Judge& judge) {
    for (const Block* block : triggers_of_type(path, 4, judge))
      judge.at(*block).equal(path.facts->gap[block->triple], 0);
    const auto& k = path.shared<Constants>();
    if (path.ends_here && !certainly(k.i1 + k.i2 < path.shared<Reachable>().mistakes))
      judge.withdraw("no learner could play non-optimal actions i1 + i2 times");
  };
  return late("lemma-5.4a", "Lemma 5.4", "A triple that triggers with N > i1 + i2 has an optimal action.", check);
}

Claim late_rounds_feed_every_state() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    auto& before = judge.running<std::vector<Count>>("N", f.shape.triples());
    auto recorded = path.blocks.begin();
    for (const Block* trigger : triggers_of_type(path, 4, judge)) {
      if (f.support.occupancy[trigger->cell] == 0) continue;
      for (; recorded->round < trigger->round; ++recorded) before[recorded->triple] = recorded->after();
      std::vector<Count> gained(f.shape.triples());
      for (const Block& block : path.blocks_of(path.round_of(*trigger))) gained[block.triple] = block.visits;
      for (int cell = 0; cell < f.shape.cells(); ++cell) {
        const int best = f.shape.triple(cell, f.solution->policy[cell]);
        if (f.support.occupancy[cell] > 0)
          judge.at(f.shape.place_of_triple(best, trigger->round))
              .sides("N", "6 L n")
              .at_most(before[best], 6 * f.L * gained[best]);
      }
    }
    for (; recorded != path.blocks.end(); ++recorded) before[recorded->triple] = recorded->after();
  };
  return late("lemma-5.4b", "Lemma 5.4",
              "In a round with such a trigger at P* > 0, every optimal triple with P* > 0 grows by a factor of at "
              "least 1 + 1/(6 L).",
              check);
}

Claim first_type() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const Real reach = log(path.shared<Constants>().i1);
    bound_each_triple(path, 1, 2 + reach / log(1 + Real(1) / f.parameters.i0()), f.M * pow(f.H, 3) * f.S * f.A * reach,
                      judge);
  };
  return {"type-1", "Equation (76)",
          "A triple triggers at most 2 + ln(i1) / ln(1 + 1/(2 M L)) times with N <= i1, which is O(M H^3 S A ln i1) in "
          "all.",
          Kind::big_o, OnPaths{.hypotheses = {paper_trigger}, .check = check}};
}

/// H^3 S A ln(H^5 S A / Delta_min^2).
Real order_of_second_type(const Facts& f) {
  return pow(f.H, 3) * f.S * f.A * log_plus(pow(f.H, 5) * f.S * f.A / pow(f.min_gap.value(), 2));
}

Claim second_type() {
  const auto check = [](const Path& path, Judge& judge) {
    bound_each_triple(path, 2, path.shared<TypeBounds>().second, order_of_second_type(*path.facts), judge);
  };
  return late(
      "type-2", "Equation (77)",
      "A triple that is not optimal or has P* = 0 triggers at most 1 + ln+(32 H C_min / i1) / ln(1 + 1/(3 L)) times "
      "with i1 < N <= i1 + i2, which is O(H^3 S A ln(H^5 S A / Delta_min^2)) in all.",
      check, Kind::big_o);
}

Claim third_type() {
  const auto check = [](const Path& path, Judge& judge) {
    const Real order = pow(path.facts->H, 3) * path.facts->S * log(path.shared<Constants>().i2);
    const Count triples = bound_each_triple(path, 3, path.shared<TypeBounds>().third, order, judge);
    judge.at({}).require(Real(triples) <= path.facts->shape.cells(), "at most H S triples have such triggers");
  };
  return probable_claim(
      "type-3", "Equation (78)",
      "At most H S other triples trigger with i1 < N <= i1 + i2, each at most 1 + ln(1 + i2 / i1) / ln(1 + 1/(3 "
      "L)) times, which is O(H^3 S ln i2) in all.",
      {paper_trigger, synchronised, has_gap, random_starts, g_mdp}, e4, check);
}

Claim fourth_type() {
  const auto check = [](const Path& path, Judge& judge) {
    const Count rounds = judge.running<Count>("rounds") += std::ssize(rounds_of_fourth_type(path, judge));
    if (!path.ends_here || !path.shared<TriggerTypes>().are_seen || rounds == 0) return;
    const Real& bound = path.shared<TypeBounds>().fourth;
    judge.sides("the rounds of type IV", "their explicit bound")
        .at_most(rounds, bound, path.shared<Reachable>().rounds);
    const auto& k = path.shared<Constants>();
    judge.constant(rounds, pow(path.facts->H, 2) * log_plus(path.episodes() / (k.i1 + k.i2)));
  };
  return late("type-4", "Equation (79)",
              "At most ln+(T-hat / (H (i1 + i2))) / ln(1 + 1/(6 L)) rounds have a trigger with N > i1 + i2, which is "
              "O(H^2) times that logarithm.",
              check, Kind::big_o);
}

/// The expression inside the O of Theorem 3.3, with p = 5 delta.
Real order_of_rounds(const Path& path) {
  const Facts& f = *path.facts;
  const Real pairs = f.S * f.A;
  const Real squared_gap = pow(f.min_gap.value(), 2);
  const Real iota = log_plus(pairs * path.steps() / (5 * f.delta));
  return pow(f.H, 3) * (f.M * pairs * log_plus(f.M * pow(f.H, 2) * iota) +
                        f.S * log_plus(f.M * pow(f.H, 9) * pairs * iota / (squared_gap * f.support.c_st.value()))) +
         order_of_second_type(f) + pow(f.H, 2) * log_plus(path.steps() / (f.M * f.H * pairs));
}

Claim rounds_by_type() {
  const auto check = [](const Path& path, Judge& judge) {
    judge.sides("the rounds K", "the sum of the bounds of the four types")
        .at_most(path.length(), path.shared<TypeBounds>().all,
                 lesser(most_rounds(*path.facts), path.shared<Reachable>().rounds));
    judge.constant(path.length(), order_of_rounds(path));
  };
  return late("thm-3.3", "Theorem 3.3",
              "K = O(M H^3 S A ln(M H^2 iota) + ... + H^2 ln(T / (H S A))). Explicitly, K <= H S A tau(i1) plus "
              "the bounds of types II to IV; a case bites only where that beats X2.",
              check, Kind::big_o);
}

Claim switches_by_type() {
  const auto check = [](const Path& path, Judge& judge) {
    judge.require(Real(path.switches) < path.length(), "switches <= K - 1");
    judge.sides("the switches", "the explicit bound on K, less 1")
        .at_most(path.switches, path.shared<TypeBounds>().all - 1,
                 lesser(most_rounds(*path.facts), path.shared<Reachable>().rounds) - 1);
    judge.constant(path.switches, order_of_rounds(path));
  };
  Claim claim =
      late("cor-3.4", "Corollary 3.4",
           "At M = 1 the policy switches at most K - 1 times, and so less often than the explicit bound of thm-3.3.",
           check, Kind::big_o);
  std::get<OnAnyRuns>(claim.body).add<Path>(one_agent);
  return claim;
}

Claim worst_case_rounds() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const Real burn_in = f.H * f.L * f.M * f.S * f.A;
    const Real later =
        f.shape.triples() * log_plus(path.steps() / (f.M * f.H * f.L * f.M)) / log(1 + Real(1) / f.parameters.i0());
    judge.sides("the rounds K", "B plus the logarithmic term")
        .at_most(path.length(), burn_in + later, path.shared<Reachable>().rounds);
  };
  return {"zheng-4.2", "Theorem 4.2 of \"Federated Q-Learning: Linear Regret Speedup with Low Communication Cost\"",
          "K <= B + H S A ln+(T / (H L M)) / ln(1 + 1/(2 M L)), with B = H L M S A.", Kind::sure,
          OnPaths{.hypotheses = {paper_trigger, synchronised}, .check = check}};
}

Claim sure_round_bounds() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    auto& before_last = judge.running<std::vector<Count>>("N^K", f.shape.triples());
    for (const Block& block : path.blocks) {
      if (!path.is_last(block)) before_last[block.triple] = block.after();
    }
    if (!path.ends_here) return;
    Count by_triple = 0;
    for (const Count visits : before_last) by_triple += most_triggers(f.parameters, visits);
    judge.part("by tau")
        .sides("the rounds K", "sum tau(N^K)")
        .at_most(path.length(), by_triple, path.shared<Reachable>().rounds);
    judge.part("closed form")
        .sides("the rounds K", "the closed form of X2")
        .at_most(path.length(), most_rounds(f), path.shared<Reachable>().rounds);
    const Real least = log(1 + path.episodes() / (f.M * f.S * f.L)) / log(1 + 1 / f.L);
    if (certainly(least > 1))
      judge.part("lower bound").sides("the lower bound of X2", "the rounds K").at_most(least, path.length());
  };
  return {"x2-rounds", "X2",
          "For any model and bonus, K <= sum tau(N^K) and K <= H S A (2 M L + 1 + (M L + 1/2) ln(1 + T0 / (H S A M "
          "L))), and T-hat / H <= M S L ((1 + 1/L)^K - 1).",
          Kind::sure, OnPaths{.hypotheses = {paper_trigger}, .check = check}};
}

Claim limiting_slope() {
  const auto check = [](const Path& path, Judge& judge) {
    // The other types take o(ln T) rounds in all, but one of them can still come late.
    auto& [rounds, growth] = judge.running<std::pair<Count, Real>>("rounds and growth");
    for (const Round* round : rounds_of_fourth_type(path, judge)) {
      ++rounds;
      growth += log(path.facts->lift(round->total_episodes) / (round->total_episodes - round->episodes));
    }
    if (!path.ends_here) return;
    if (rounds < 10 || !path.shared<TriggerTypes>().are_seen)
      return judge.skip("fewer than 10 rounds had a trigger of type IV");
    judge.sides("the slope's relative distance from its limit", "1%")
        .at_most(abs(rounds / growth * log(1 + 1 / path.facts->L) - 1), Real(1) / 100);
  };
  return late("x4-slope", "X4", "K / ln T tends to 1 / ln(1 + 1/L). Observed to 1%, over 10 or more rounds of type IV.",
              check, Kind::observation);
}

}  // namespace

Claims round_claims() {
  return {late_triggers_are_optimal(),
          late_rounds_feed_every_state(),
          at_the_end<Path, TriggerTypes>(first_type()),
          at_the_end<Path, TriggerTypes>(second_type()),
          with_order(at_the_end<Path, TriggerTypes>(third_type())),
          repaired(fourth_type(), "with ln+ for ln"),
          at_the_end<Path>(rounds_by_type()),
          at_the_end<Path>(switches_by_type()),
          at_the_end<Path>(worst_case_rounds()),
          streamed(sure_round_bounds()),
          limiting_slope()};
}

}  // namespace fedq::claims
