#include "topics.hpp"

namespace fedq::claims {
namespace {

/// Q - Q* <= sum_i eta-tilde_i (V^{k_i} - V*)(s'_i) + `factor` beta_t, at each triple that is `chosen`.
void bound_error(const Path& path, int factor, std::predicate<const Block&> auto chosen, Judge& judge) {
  if (!shows_bonus(path, judge)) return;
  const auto& carried = path.shared<Unrolled>().carried;
  for (const Block& block : path.blocks) {
    if (!chosen(block)) continue;
    const Real beyond_carried = block.q_after - path.facts->q_star[block.triple] - carried[path.index_of(block)];
    judge.at(block)
        .part("upper bound")
        .sides("Q - Q* less the error carried from the next step", "the bonus term")
        .at_most(beyond_carried, factor * block.bonus);
  }
}

void bound_error_by_twice_the_bonus(const Path& path, Judge& judge) {
  bound_error(path, 2, [](const Block&) { return true; }, judge);
}

// Without noise the two sides are equal, which no enclosure can confirm; so only noisy triples are judged.
void bound_error_by_the_bonus(const Path& path, Judge& judge) {
  const auto& noise = path.shared<Unrolled>().noise;
  bound_error(path, 1, [&](const Block& block) { return certainly(abs(noise[path.index_of(block)]) > 0); }, judge);
}

Claim bernstein_bounds() {
  const auto check = [](const Path& path, Judge& judge) {
    is_optimistic(path, judge);
    const Facts& f = *path.facts;
    if (!f.every_table || !f.learner.paper_trigger || !f.learner.paper_rate || !shows_bonus(path, judge))
      return judge.only("its lower bound");
    bound_error_by_twice_the_bonus(path, judge);
  };
  return probable_claim("lemma-f.2", "Lemma F.2",
                        "For Bernstein, 0 <= Q - Q* <= sum_i eta-tilde_i (V^{k_i} - V*)(s'_i) + beta^B_t.",
                        {bernstein, in_turns, tuned}, g1, check);
}

// The bound holds for any bonus and any tuning: it is what the bonus must cover.
Claim noise_bound() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    bound_noise(path, proved_c(f.shape.horizon) * sqrt(pow(f.H, 3) * f.paper_iota), judge);
  };
  return probable_claim(
      "x1-optimism", "X1",
      "|Z_t| <= c*(H) sqrt(H^3 iota / t) at every triple and block end, so any c >= c*(H) gives optimism.",
      {paper_trigger, paper_weights, in_turns}, {}, check);
}

}  // namespace

Claims optimism_claims() {
  const Hypotheses upper{hoeffding, paper_trigger, every_table, paper_weights, in_turns, tuned};
  const Hypotheses sampled{paper_trigger, synchronised, random_starts};
  return {
      probable_claim("lemma-f.1-lower", "Lemma F.1", "Q >= Q* everywhere and in every round, and so V >= V*.",
                     {not_bernstein, in_turns, tuned}, g1, is_optimistic),
      repaired(
          probable_claim("lemma-f.1-upper", "Lemma F.1",
                         "Q - Q* <= sum_i eta-tilde_i (V^{k_i} - V*)(s'_i) + 2 beta_t: the lemma's constant is twice "
                         "the algorithm's c.",
                         upper, g1, bound_error_by_twice_the_bonus),
          "with twice the algorithm's c"),
      refutable(probable_claim("lemma-f.1-upper-unguarded", "Lemma F.1",
                               "lemma-f.1-upper with the algorithm's own c as the lemma's constant.", upper, {},
                               bound_error_by_the_bonus)),
      bernstein_bounds(),
      noise_bound(),
      probable_claim(
          "lemma-g.1b", "Lemma G.1(b), E2",
          "At each step and round, the expected departures from pi* are at most 3 times those seen, plus 2 iota.",
          sampled, {}, deviations_are_seen),
      probable_claim("lemma-g.1c", "Lemma G.1(c), E3",
                     "At each cell and round, the visits so far are within sqrt(24 mu iota) + 9 iota of their mean mu.",
                     sampled, {}, total_visits_concentrate),
      probable_claim("lemma-g.1d", "Lemma G.1(d), E4",
                     "Each agent's visits to a cell in a round are within sqrt(24 mu iota') + 9 iota' of mu = J_k P^k.",
                     sampled, {}, agent_visits_concentrate)};
}

}  // namespace fedq::claims
