#pragma once

#include <set>

#include "drive_trials.hpp"

namespace fedq::oracle {

/// The situations that the judged rounds have put a learner in. It counts what happened, and not what was planned.
class Reach {
 public:
  explicit Reach(const DriveRequest& request);

  void begin(const trace::Header& header);
  void add(const trace::Round& round);
  void add(const trace::Epoch<Real>& epoch);

  /// Of this run: an agent that has not played, if the others have played far too much for that to be chance.
  [[nodiscard]] std::optional<int> idle_agent() const;

  /// Of this run, and of any one triple.
  [[nodiscard]] Count visits() const { return std::ranges::max(visits_); }

  /// Fills in `reached` and `not_reached`.
  void report(Drive& drive, bool has_played) const;

 private:
  enum class Mark : std::uint8_t {
    ties,
    near_ties,
    zero_rewards,
    many_agents,
    paper_shapes,
    multiples,
    past_doubling,
    forgeries,
    not_finite,
    even_buckets
  };

  void note(Mark mark, bool is_met) {
    if (is_met) marks_.insert(mark);
  }
  void add_doubling(const trace::Round& round);
  void add_ties(const trace::Round& round);

  std::optional<Algorithm> algorithm_;
  double tolerance_;
  std::set<Mark> marks_;
  Count most_visits_ = 0;

  const trace::Header* header_ = nullptr;
  std::vector<Count> visits_;                   // by triple
  std::vector<std::vector<Count>> own_visits_;  // by agent and triple
  std::vector<double> q_;                       // before the round
  std::vector<Count> episodes_;                 // by agent
  Count longest_turn_ = 0;                      // the most episodes of one agent in one round
};

}  // namespace fedq::oracle
