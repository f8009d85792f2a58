#include "fedq/catalogue/triggers.hpp"

#include "topics.hpp"

namespace fedq::claims {
namespace {

/// (4), written apart from the learner's own.
Count threshold_of(const Path& path, const Block& block) {
  const Parameters& p = path.facts->parameters;
  return std::max<Count>(1, block.before / (Count{p.agents} * p.shape.horizon * (p.shape.horizon + 1)));
}

bool triggers(const Path& path, const Block& block) { return block.most >= threshold_of(path, block); }

bool follows_the_trigger(const Path& path) {
  return std::ranges::all_of(path.rounds, [&](const Round& round) {
    const auto blocks = path.blocks_of(round);
    return std::ranges::all_of(blocks, [&](const Block& block) { return block.most <= threshold_of(path, block); }) &&
           (path.is_last(round) ||
            std::ranges::any_of(blocks, [&](const Block& block) { return triggers(path, block); }));
  });
}

/// The type, 1 to 4, of a trigger at N^k = `visits` (Section 5.2). Past i1 it is 0 without a gap or a G-MDP, since i2
/// is then not defined. None if the count is inside the enclosure of a boundary.
std::optional<int> trigger_type(const Facts& facts, const Constants& constants, int triple, Count visits) {
  const Truth early = visits <= constants.i1;
  if (certainly(early)) return 1;
  const Truth middle = visits <= constants.i1 + constants.i2;
  if (early == Truth::unknown || middle == Truth::unknown) return std::nullopt;
  if (!facts.min_gap || !facts.support.is_g_mdp()) return 0;
  if (middle == Truth::no) return 4;
  return facts.is_optimal(triple) && facts.support.occupancy[triple / facts.shape.actions] > 0 ? 3 : 2;
}

Claim rounds_end_at_the_threshold() {
  const auto check = [](const Path& path, Judge& judge) {
    for (const Round& round : path.rounds) {
      bool reached = path.is_last(round) && path.last_round_was_cut;
      for (const Block& block : path.blocks_of(round)) {
        judge.at(block)
            .sides("an agent's visits in a round", "the threshold (4)")
            .at_most(block.most, threshold_of(path, block));
        reached |= triggers(path, block);
      }
      judge.at(round).require(equals(reached, true), "some count reached its threshold");
    }
  };
  return sure_claim("eq-4", "Equation (4)",
                    "In a round no agent's count passes its threshold, and some count reaches it.", {paper_trigger},
                    check);
}

Claim plays_at_least_t0() {
  const auto check = [](const Path& path, Judge& judge) {
    if (!path.is_complete) return judge.skip("the run was cut short");
    judge.sides("T0", "T-hat").at_most(path.facts->parameters.t0, path.steps());
  };
  return sure_claim("lemma-e.1a", "Lemma E.1(a)", "T0 <= T-hat.", {known_t0}, check);
}

Claim last_round_starts_before_t0() {
  const auto check = [](const Path& path, Judge& judge) {
    judge.sides("the episodes before the last round", "T0 / H")
        .below(path.episodes() - path.rounds.back().episodes, path.facts->parameters.t0 / path.facts->H);
  };
  return sure_claim("lemma-e.1b", "Lemma E.1(b)", "Before the last round, each step has had fewer than T0 / H visits.",
                    {known_t0}, check);
}

Claim rounds_add_little() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    for (const Block& block : path.blocks) {
      const bool case_1 = block.before < f.parameters.i0();
      judge.at(block)
          .sides("an agent's visits in a round (times M L from i0 on)", "1 (N from i0 on)")
          .at_most(case_1 ? Real(block.most) : block.most * f.M * f.L, case_1 ? 1 : block.before);
      judge.sides("the visits n of a round (times L from i0 on)", "M (N from i0 on)")
          .at_most(case_1 ? Real(block.visits) : block.visits * f.L, case_1 ? f.M : block.before);
    }
  };
  return sure_claim(
      "lemma-e.1c", "Lemma E.1(c)",
      "Below i0 a round adds at most 1 visit per agent and M in all; from i0 on, N / (M L) per agent and N / L in all.",
      {paper_trigger}, check);
}

Claim visits_after_the_last_round() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    judge.sides("the visits to a step", "(1 + 1/L) T0 / H + M S")
        .at_most(path.episodes(), (1 + 1 / f.L) * f.parameters.t0 / f.H + f.M * f.S);
  };
  return sure_claim("lemma-e.1d", "Lemma E.1(d)",
                    "At the end each step has had at most (1 + 1/L) T0 / H + M S visits; the paper has M S A for M S.",
                    {paper_trigger, known_t0}, check);
}

Claim steps_are_near_t1() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    judge.sides("T-hat", "T1").at_most(path.steps(), f.t1);
    if (path.is_complete)
      judge.sides("T1", "2 T-hat + M H S A").at_most(f.t1, 2 * Real(path.steps()) + f.M * f.H * f.S * f.A);
  };
  return sure_claim("lemma-e.1e", "Lemma E.1(e)", "T-hat <= T1 <= 2 T-hat + M H S A.", {paper_trigger, known_t0},
                    check);
}

Claim rounds_take_episodes() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    judge.sides("K", "T1 / H").at_most(path.length(), f.t1 / f.H);
    if (f.synchronised) judge.sides("K", "T-hat / (M H)").at_most(path.length(), path.episodes() / f.M);
  };
  return sure_claim("lemma-e.1f", "Lemma E.1(f)", "K <= T1 / H, and with synchronised agents K <= T-hat / (M H).",
                    {paper_trigger}, check);
}

Claim a_trigger_adds_visits() {
  const auto check = [](const Path& path, Judge& judge) {
    bool& is_seen = judge.running<bool>("the triggers are seen", true);
    is_seen = is_seen && (path.facts->learner.paper_trigger || follows_the_trigger(path));
    auto& stunted = judge.running<std::optional<Place>>("the first round without growth");
    const Real twice_unit = path.facts->parameters.i0();
    const auto has_grown = [&](const Block& block) { return certainly(block.before <= block.visits * twice_unit); };
    for (const Round& round : path.rounds) {
      if (path.is_last(round) && path.last_round_was_cut) continue;
      if (!stunted && std::ranges::none_of(path.blocks_of(round), has_grown)) stunted = round;
      if (!is_seen) continue;
      // Whatever ended the round must have grown, so the triple nearest its threshold stands for the trigger.
      const auto nearness = [&](const Block& block) {
        return static_cast<double>(block.most) / static_cast<double>(threshold_of(path, block));
      };
      const auto blocks = path.blocks_of(round);
      const double nearest = blocks.empty() ? 0 : nearness(std::ranges::max(blocks, {}, nearness));
      for (const Block& block : blocks) {
        if (nearness(block) >= std::min(1.0, nearest))
          judge.at(block)
              .sides("max(N, 2 M L)", "2 M L n")
              .at_most(greater(block.before, twice_unit), block.visits * twice_unit);
      }
    }
    if (is_seen) return;
    judge.withdraw(unseen_triggers);  // but if no triple gained enough, then neither did the one that ended the round
    if (stunted) judge.at(*stunted).require(Truth::no, "some triple gained max(1, N / (2 M L)) visits");
  };
  return sure_claim("trigger-growth", "Section 5.1",
                    "A triple that ends a round gains at least max(1, N / (2 M L)) visits.", {paper_trigger}, check);
}

Claim all_agents_add_visits() {
  const auto check = [](const Path& path, Judge& judge) {
    const auto& types = path.shared<TriggerTypes>();
    if (!types.are_seen) return judge.withdraw(unseen_triggers);
    judge.test(types.is_resolved);
    judge.skip("no trigger came past i1");
    for (const auto& [index, type] : types.all) {
      const Block& block = path.blocks[index];
      if (type != 1) judge.at(block).sides("N", "3 L n").at_most(block.before, 3 * path.facts->L * block.visits);
    }
  };
  return probable_claim("lemma-5.3", "Lemma 5.3",
                        "A triple that triggers with N > i1 grows by a factor of at least 1 + 1/(3 L).",
                        {paper_trigger, synchronised, random_starts}, e4, check);
}

Claim constant_of_lemma_5_3() {
  const auto check = [](Judge& judge, Count iota_excess, Count x_excess) {
    const Real iota = 1 + Real(iota_excess) / 8;
    const Real x = (199 + Real(x_excess) / 8) * iota;
    judge.sides("(x + 1) / 3", "(sqrt(x - 3 i) - 2 sqrt(6 i))^2 - 15 i")
        .at_most((x + 1) / 3, pow(sqrt(x - 3 * iota) - 2 * sqrt(6 * iota), 2) - 15 * iota);
  };
  return {"lemma-5.3-const", "Appendix G.4",
          "(sqrt(x - 3 i) - 2 sqrt(6 i))^2 - 15 i >= (x + 1) / 3 for i = 1 + j/8 and x = (199 + k/8) i.", Kind::sure,
          for_all({{"j", 0, 10'000}, {"k", 0, 1'000'000'000}}, check)};
}

}  // namespace

TriggerType trigger_types(const EpisodicMdp& mdp, const Parameters& parameters) {
  const auto facts = std::make_shared<const Facts>(mdp, parameters, Precision::screening);
  return [facts, constants = Constants(*facts)](int triple, Count visits) {
    return trigger_type(*facts, constants, triple, visits).value_or(0);
  };
}

void TriggerTypes::add(const Path& path) {
  all.clear();
  are_seen = are_seen && ((path.facts->learner.paper_trigger && path.facts->simulated) || follows_the_trigger(path));
  if (!are_seen) return;
  const auto& constants = path.shared<Constants>();
  for (const Block& block : path.blocks) {
    if (!triggers(path, block)) continue;
    if (const auto type = trigger_type(*path.facts, constants, block.triple, block.before)) {
      all.push_back({path.index_of(block), *type});
      ++counts.at(*type)[block.triple];
    } else {
      is_resolved = Truth::unknown;
    }
  }
}

Claims trigger_claims() {
  return {streamed(rounds_end_at_the_threshold()),
          at_the_end<Path>(plays_at_least_t0()),
          at_the_end<Path>(last_round_starts_before_t0()),
          streamed(rounds_add_little()),
          at_the_end<Path>(visits_after_the_last_round()),
          at_the_end<Path>(steps_are_near_t1()),
          at_the_end<Path>(rounds_take_episodes()),
          streamed(a_trigger_adds_visits()),
          all_agents_add_visits(),
          constant_of_lemma_5_3()};
}

}  // namespace fedq::claims
