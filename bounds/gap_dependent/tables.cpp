#include "fedq/reference/fedq.hpp"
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
    if (!shows_bonus(path, judge)) return;
    const auto& sums = path.shared<Unrolled>();
    for (const Block& block : path.blocks) {
      const int i = path.index_of(block);
      judge.at(block).equal(block.q_after - path.facts->q_star[block.triple],
                            sums.carried[i] + sums.noise[i] + block.bonus);
    }
  };
  return {"q-unrolled", "behind Lemma F.1",
          "After t >= 1 visits, Q - Q* = sum_i eta-tilde_i^t (V^{k_i} - V*)(s'_i) + Z_t + beta_t.", Kind::identity,
          OnPaths{.hypotheses = {paper_trigger, simulated, paper_weights}, .check = check}};
}

Claim range_of_q() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    if (!shows_bonus(path, judge)) return;
    for (const Block& block : path.blocks) {
      judge.at(block).sides("0", "Q").at_most_attained(0, block.q_after);
      judge.sides("Q", "H + 1 + beta_t").at_most_attained(block.q_after, f.H + 1 + block.bonus);
      if (block.step + 1 == f.shape.horizon) judge.equal(block.q_after, f.model.reward(block.triple) + block.bonus);
    }
  };
  return {"q-range", "Appendix C",
          "After t >= 1 visits, 0 <= Q <= H + 1 + beta_t, and at the last step Q = r + beta_t.", Kind::sure,
          OnPaths{.hypotheses = {known_bonus, paper_bonus, every_table}, .check = check}};
}

using Server = reference::FedQHoeffding<Real>;
using Message = std::vector<Real>;

constexpr std::size_t most_relayed_rounds = 64;

/// For each cell: the action, its count, and V.
Message sent_down(const Server& server, const Shape& shape, const Policy& policy) {
  Message down;
  for (int cell = 0; cell < shape.cells(); ++cell) {
    down.insert(down.end(), {policy[cell], server.N[shape.triple(cell, policy[cell])],
                             server.V[cell / shape.states][cell % shape.states]});
  }
  return down;
}

/// An agent that knows only `down` and its own moves answers, for each cell: n, r, v, and for Bernstein n mu.
Message sent_up(const Path& path, const Round& round, int agent, const Message& down, Judge& judge) {
  const Facts& f = *path.facts;
  const std::size_t width = f.learner.is_bernstein() ? 4 : 3;
  Message up(width * f.shape.cells());
  for (const Block& block : path.blocks_of(round)) {
    const auto told = std::span(down).subspan(std::size_t{3} * block.cell, 3);
    const auto answer = std::span(up).subspan(width * block.cell, width);
    judge.at(block).part("the action sent").equal(told[0], block.action);
    judge.part("the count sent").equal(told[1], block.before);
    for (const Visits& visits : path.visits_of(block)) {
      if (visits.agent != agent) continue;
      const Real next = block.step + 1 == f.shape.horizon ? Real() : down[std::size_t{3} * visits.next_cell + 2];
      answer[0] += visits.count;
      answer[1] = f.mdp.reward(block.triple);
      answer[2] += visits.count * next;
      if (width == 4) answer[3] += visits.count * next * next;
    }
  }
  return up;
}

Server::Agent received(const Message& up, const Shape& shape, const Policy& policy) {
  const std::size_t width = up.size() / shape.cells();
  Server::Agent reports(shape.triples());
  for (int cell = 0; cell < shape.cells(); ++cell) {
    const auto answer = std::span(up).subspan(width * cell, width);
    reports[shape.triple(cell, policy[cell])] = {floor_of(answer[0].upper()).convert_to<Count>(), answer[1], answer[2],
                                                 width == 4 ? answer[3] : Real()};
  }
  return reports;
}

/// Plays a path again through the reference's server, which learns from the messages and from nothing else.
void relay(const Path& path, Server& server, Judge& judge) {
  const Facts& f = *path.facts;
  const auto rounds = std::span(path.rounds).first(std::min(path.rounds.size(), most_relayed_rounds));
  if (rounds.size() < path.rounds.size()) judge.only(fmt::format("in the first {} rounds", rounds.size()));
  const Real rounding = fraction(f.shape.horizon, Integer(1) << 60);  // of the learner's bonuses, step by step
  Count sent = 0;
  for (const Round& round : rounds) {
    const Policy& policy = path.policies[round.policy];
    const Message down = sent_down(server, f.shape, policy);
    std::vector<Server::Agent> agents;
    for (int agent = 0; agent < f.parameters.agents; ++agent) {
      const Message up = sent_up(path, round, agent, down, judge);
      sent += std::ssize(down) + std::ssize(up);
      agents.push_back(received(up, f.shape, policy));
    }
    server.learn(agents);
    for (const Block& block : path.blocks_of(round))
      judge.at(block).require(abs(server.Q[block.triple] - block.q_after) <= rounding,
                              "the messages give the learner's Q");
  }
  judge.at({}).part("numbers per round").equal(Real(path.scalars) / path.length(), Real(sent) / std::ssize(rounds));
}

Claim cost_of_a_round() {
  const auto check = [](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    const auto relay_through = [&](auto server) { relay(path, server, judge); };
    if (f.learner.is_bernstein())
      return relay_through(reference::FedQBernstein<Real>(f.mdp, f.parameters.agents, f.c, f.iota));
    relay_through(Server(f.mdp, f.parameters.agents, f.c, f.iota));
  };
  return {"comm-round", "Section 3.1",
          "Per round and agent, 3 H S numbers down and 3 H S up, or 4 H S for Bernstein, are enough: a server that "
          "gets only those reaches the same Q.",
          Kind::identity,
          OnPaths{.hypotheses = {paper_bonus.firm(), paper_trigger.firm(), simulated, paper_weights, exact},
                  .check = check}};
}

}  // namespace

Claims table_claims() {
  return {value_and_policy(), streamed(unrolled_error()), streamed(range_of_q()), cost_of_a_round()};
}

}  // namespace fedq::claims
