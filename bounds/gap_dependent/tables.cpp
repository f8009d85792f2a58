#include "topics.hpp"

namespace fedq::claims {
namespace {

Claim value_and_policy() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    std::vector<Real> q(f.shape.triples(), f.H);
    std::vector<Real> v(f.shape.cells(), f.H);
    auto q_revision = path.q_revisions.begin();
    auto v_revision = path.v_revisions.begin();
    for (const Round& round : path.rounds) {
      for (; q_revision != path.q_revisions.end() && q_revision->round == round.round; ++q_revision)
        q[q_revision->index] = q_revision->value;
      for (; v_revision != path.v_revisions.end() && v_revision->round == round.round; ++v_revision)
        v[v_revision->index] = v_revision->value;
      for (const Block& block : path.blocks_of(round)) {
        const auto row = std::span(q).subspan(f.shape.triple(block.cell, 0), f.shape.actions);
        Real best = row.front();
        for (const Real& value : row) best = greater(best, value);
        judge.at(f.shape.place_of_cell(block.cell, round.round)).part("V").equal(v[block.cell], lesser(f.H, best));
        if (round.round == path.length()) continue;
        judge.at(f.shape.place_of_cell(block.cell, round.round + 1)).part("policy");
        judge.equal(row[path.policies[path.rounds[round.round].policy][block.cell]], best);
      }
    }
  };
  return {"eq-13", "Equation (13)", "V = min(H, max_a Q), and the policy is greedy for Q without that cap.",
          Kind::identity, OnPaths{.hypotheses = {simulated, paper_rate, exact}, .check = check}};
}

Claim unrolled_error() {
  const auto check = [](const Path& path, Judge& judge) {
    const auto& [carried, noise] = path.shared<Unrolled>();
    for (const Block& block : path.blocks) {
      const int i = path.index_of(block);
      judge.at(block).equal(block.q_after - path.facts->q_star[block.triple], carried[i] + noise[i] + block.bonus);
    }
  };
  return {"q-unrolled", "behind Lemma F.1",
          "After t >= 1 visits, Q - Q* = sum_i eta-tilde_i^t (V^{k_i} - V*)(s'_i) + Z_t + beta_t.", Kind::identity,
          OnPaths{.hypotheses = {paper_trigger, simulated, paper_rate}, .check = check}};
}

Claim range_of_q() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    for (const Block& block : path.blocks) {
      judge.at(block).at_most_attained(0, block.q_after);
      judge.at_most_attained(block.q_after, f.H + 1 + block.bonus);
      if (block.step + 1 == f.shape.horizon) judge.equal(block.q_after, f.model.reward(block.triple) + block.bonus);
    }
  };
  return {"q-range", "Appendix C",
          "After t >= 1 visits, 0 <= Q <= H + 1 + beta_t, and at the last step Q = r + beta_t.", Kind::sure,
          OnPaths{.hypotheses = {paper_bonus, every_table}, .check = check}};
}

Claim cost_of_a_round() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const int up = f.learner.is_bernstein() ? 4 : 3;
    judge.equal(path.scalars, (3 + up) * f.H * f.S * f.M * path.length());
  };
  return {"comm-round", "Section 3.1",
          "Per round and agent, 3 H S numbers go down and 3 H S go up, or 4 H S for Bernstein.", Kind::identity,
          OnPaths{.hypotheses = {paper_bonus, simulated}, .check = check}};
}

}  // namespace

Claims table_claims() { return {value_and_policy(), unrolled_error(), range_of_q(), cost_of_a_round()}; }

}  // namespace fedq::claims
