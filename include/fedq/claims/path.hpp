#pragma once

#include <memory>
#include <span>

#include "fedq/claims/run.hpp"
#include "fedq/episodic/parameters.hpp"

namespace fedq::claims {

/// A learner in rationals rounds each bonus up by less than 2^-64. That must neither break a bound nor save one.
inline constexpr double bonus_blur = 0x1p-56;

/// The adversary starts every episode in the state where the policy loses most.
enum class StartRule : std::uint8_t { random, adversarial };

/// What is known before an episodic run: the model, its exact solution and the learner's parameters.
struct Facts : CommonFacts {
  Facts(const EpisodicMdp& mdp, const Parameters& chosen, Precision precision)
      : Facts(solved(mdp), chosen, precision) {}
  Facts(SolvedPointer solved, Parameters chosen, Precision precision);

  EpisodicMdp mdp;
  Parameters parameters;
  OptimalSupport support;

  // What hypotheses read about how the paths come about.
  Properties learner;
  bool synchronised = true;
  std::optional<StartRule> starts = StartRule::random;  // a trace cannot show how they came about
  bool knows_t0 = true;                                 // a trace need not state it
  bool every_table = true;                              // a trace need not log Q in every round

  // The paper's letters, with M and delta. L = H (H + 1).
  Real H, S, A, L;
  Real c, iota, t1;
  Real paper_iota;  // ln(2 S A H T_1 / delta), whatever the learner uses

  std::vector<Real> gap;  // exact, by triple
  std::optional<Real> min_gap;
  std::vector<Real> v_star;  // by cell, with a last row of zeros
  std::vector<Real> p_star;  // by cell

  [[nodiscard]] bool is_optimal(int triple) const { return certainly(gap[triple] <= 0); }
};

/// Visits by one agent to one triple in one round, which all led to the same next state.
struct Visits {
  int agent = 0;
  int next_cell = 0;
  int next_block = -1;  // of the same round; none after the last step
  Count count = 0;
  Real next_value;  // V^k(s')
};

/// All visits that one triple got in one round k.
struct Block : Place {
  int cell = 0;
  int triple = 0;
  int previous = -1;  // the triple's block before this one, if that is in the same window
  int first_visit = 0;
  int end_visit = 0;
  Count before = 0;  // N^k
  Count visits = 0;  // n^k
  Count most = 0;    // max_m n^{m,k}
  Real q_before;
  Real q_after;
  Real bonus;  // beta at N^{k+1}; half of (17) for Bernstein

  [[nodiscard]] Count after() const { return before + visits; }
};

struct Round : Place {
  int policy = 0;  // an index into Path::policies
  int first_block = 0;
  int end_block = 0;
  Count episodes = 0;        // of all agents in this round
  Count total_episodes = 0;  // R_k
};

/// An entry of Q or V as it stood after a round in which it was set. Before that it is H, unless it is set in round 0.
struct Revision {
  Count round = 0;
  int index = 0;  // a triple or a cell
  Real value;
};

/// A learner's note, from the end of a round.
struct Noted : Note<Real> {
  Count round = 0;
};

/// One run of an episodic learner, or a window of it. Every list is in order of time, and holds only the window.
struct Path final : CommonPath {
  using Facts = claims::Facts;
  static constexpr RunKind kind{"an episodic model", "episodes"};

  std::shared_ptr<const Facts> facts;
  std::vector<Policy> policies;  // each distinct one
  std::vector<Round> rounds;
  std::vector<Block> blocks;
  std::vector<Visits> all_visits;
  std::vector<Revision> q_revisions;
  std::vector<Revision> v_revisions;
  std::vector<Real> variances;  // the server's (16) after each block, on an exact path that keeps them
  std::vector<Noted> notes;     // none on a trace
  Count blocks_before = 0;      // in earlier windows
  Count switches = 0;
  Count unlogged_rounds = 0;  // of a trace, without Q

  std::optional<Real> regret;  // as the simulation counted it, unless the path is a replay

  bool last_round_was_cut = false;

  [[nodiscard]] std::span<const Block> blocks_of(const Round& round) const {
    return std::span(blocks).subspan(round.first_block, round.end_block - round.first_block);
  }
  /// By agent.
  [[nodiscard]] std::span<const Visits> visits_of(const Block& block) const {
    return std::span(all_visits).subspan(block.first_visit, block.end_visit - block.first_visit);
  }
  [[nodiscard]] const Round& round_of(const Place& block) const { return rounds[block.round - rounds_before - 1]; }
  [[nodiscard]] int index_of(const Block& block) const { return static_cast<int>(&block - blocks.data()); }
  [[nodiscard]] RunKind run_kind() const override { return kind; }
  [[nodiscard]] const CommonFacts* common_facts() const override { return facts.get(); }
  [[nodiscard]] Count length() const override { return rounds_before + std::ssize(rounds); }
  [[nodiscard]] Count episodes() const { return rounds.back().total_episodes; }
  [[nodiscard]] Count reach() const override { return episodes() / facts->parameters.agents; }
  /// T-hat.
  [[nodiscard]] Count steps() const { return episodes() * facts->shape.horizon; }
  /// phi = Q^k - Q* at the block's triple.
  [[nodiscard]] Real error(const Block& block) const { return block.q_before - facts->q_star[block.triple]; }
  /// P(s_h = s | pi^k) by cell. The result lasts until the next call.
  [[nodiscard]] const std::vector<Real>& occupancy(const Round& round) const;

  template <std::constructible_from<const Path&> Quantity>
  [[nodiscard]] const Quantity& shared() const {
    return memo.get<Quantity>(*this);
  }
};

/// A running value for each triple. Only those that are asked for take room.
template <std::semiregular Value>
class ByTriple {
 public:
  explicit ByTriple(const Path& path) : places_(path.facts->shape.triples(), -1) {}

  /// The reference lasts until the next call.
  Value& operator[](int triple) {
    int& place = places_[triple];
    if (place < 0) {
      place = static_cast<int>(values_.size());
      values_.emplace_back();
    }
    return values_[place];
  }

 private:
  std::vector<int> places_;
  std::vector<Value> values_;
};

}  // namespace fedq::claims
