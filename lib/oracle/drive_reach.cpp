#include "drive_reach.hpp"

#include <numeric>

namespace fedq::oracle {

Reach::Reach(const DriveRequest& request)
    : algorithm_(algorithm_called(request.algorithm)), tolerance_(to_double(tolerance_of(request))) {}

void Reach::begin(const trace::Header& header) {
  header_ = &header;
  visits_.assign(tables_of(header.mdp).shape.triples(), 0);
  episodes_.assign(header.agents, 0);
  own_visits_.assign(header.agents, visits_);
  q_.clear();
  longest_turn_ = 0;
}

void Reach::add(const trace::Round& round) {
  const Tables<Rational>& mdp = tables_of(header_->mdp);
  const Shape& shape = mdp.shape;
  const Count unit = Count{header_->agents} * shape.horizon * (shape.horizon + 1);
  const bool is_papers = shape == Shape{5, 3, 2} && header_->agents == 10;
  const auto played = [&](int cell) { return shape.triple(cell, round.policy[cell]); };
  for (int cell = 0; cell < shape.cells(); ++cell) {
    const Count before = visits_[played(cell)];
    note(Mark::multiples, before >= 2 * unit && before % unit == 0);
    note(Mark::paper_shapes, is_papers && before >= 2 * unit);
  }
  add_doubling(round);
  for (int agent = 0; const Moves& moves : round.counts) {
    const Count episodes = episodes_of(moves, shape);
    note(Mark::many_agents, agent >= 10 && episodes > 0);
    episodes_[agent++] += episodes;
    longest_turn_ = std::max(longest_turn_, episodes);
    for (const Move& move : moves) {
      most_visits_ = std::max(most_visits_, visits_[played(move.from)] += move.count);
      note(Mark::zero_rewards, mdp.reward(played(move.from)) == 0);
    }
  }
  add_ties(round);
}

// Whether a round shows that the limits were not each agent's own counts.
void Reach::add_doubling(const trace::Round& round) {
  const Shape& shape = tables_of(header_->mdp).shape;
  for (int agent = 0; agent < header_->agents; ++agent) {
    const std::vector<Count> before = own_visits_[agent];
    for (const Move& move : round.counts[agent]) {
      const int triple = shape.triple(move.from, round.policy[move.from]);
      note(Mark::past_doubling, (own_visits_[agent][triple] += move.count) > std::max<Count>(1, 2 * before[triple]));
      if (round.limits.empty()) continue;
      note(Mark::past_doubling,
           VisitLimits{round.limits, shape.cells()}.of(agent)[move.from] != std::max<Count>(1, before[triple]));
    }
  }
}

void Reach::add_ties(const trace::Round& round) {
  const Shape& shape = tables_of(header_->mdp).shape;
  for (int triple = 0; triple < shape.triples() && !q_.empty(); ++triple) {
    const int played = shape.triple(triple / shape.actions, round.policy[triple / shape.actions]);
    if (triple == played || visits_[triple] == 0) continue;
    const double gap = (q_[played] - q_[triple]) / std::max(1.0, q_[played]);
    note(Mark::ties, gap == 0);
    note(Mark::near_ties, gap > tolerance_ && gap < 10 * std::max(tolerance_, 1e-13));
  }
  q_.resize(round.q.size());
  std::ranges::transform(round.q, q_.begin(), [](const Real& q) { return to_double(q); });
}

void Reach::add(const trace::Epoch<Real>& epoch) {
  const Tables<Rational>& mdp = tables_of(header_->mdp);
  const auto judged = std::ranges::count_if(epoch.counts, [](const auto& moves) { return moves.has_value(); });
  note(Mark::many_agents, header_->agents > 10);
  note(Mark::forgeries, judged > 0 && judged < header_->agents);
  for (const auto& messages : epoch.messages)
    note(Mark::not_finite, !std::ranges::all_of(messages, &trace::Message<Real>::is_finite));
  note(Mark::even_buckets, (epoch.buckets.empty() ? header_->buckets : epoch.buckets).size() % 2 == 0);
  note(Mark::zero_rewards, std::ranges::count(mdp.rewards, 0) > 0);
  for (const auto& moves : epoch.counts) {
    std::ranges::fill(visits_, 0);
    for (const Move& move : moves.value_or(Moves()))
      most_visits_ = std::max(most_visits_, visits_[move.from] += move.count);
  }
}

// While every limit is 1, the first agent to play may end each round. And of 30 M episodes that were dealt out at
// random, an agent gets none with probability e^-30.
std::optional<int> Reach::idle_agent() const {
  const auto idle = std::ranges::find(episodes_, 0);
  if (idle == episodes_.end() || longest_turn_ < 3 ||
      std::reduce(episodes_.begin(), episodes_.end()) < 30 * std::ssize(episodes_))
    return std::nullopt;
  return static_cast<int>(idle - episodes_.begin());
}

void Reach::report(Drive& drive, bool has_played) const {
  const Properties is = algorithm_ ? (*algorithm_)->properties : Properties();
  const bool is_episodic = algorithm_.has_value();
  const auto list = [&](bool applies, bool is_reached, std::string_view name, std::string_view remedy = {}) {
    if (applies && is_reached) drive.reached.emplace_back(name);
    if (applies && !is_reached)
      drive.not_reached.push_back(remedy.empty() ? std::string(name) : fmt::format("{} ({})", name, remedy));
  };
  const auto is_judged = [&](Rule rule) {
    return drive.rules.contains(rule) && drive.rules.at(rule) == Status::conforms;
  };
  constexpr std::string_view more_visits = "raise `max_visits`";
  list(is.paper_rate, drive.case_1_updates > 0, "Case 1");
  list(is.paper_trigger, drive.case_2_updates > 0, "Case 2", more_visits);
  list(is.is_bernstein(), drive.variance_updates > 0 && drive.variance_updates < drive.updates,
       "both branches of (17)");
  list(is_episodic, is_judged(Rule::value), "V", R"(give "v")");
  list(!is_episodic, is_judged(Rule::message), "each agent's messages",
       has_played ? R"(log "counts")" : R"(give "messages")");
  list(is_episodic, marks_.contains(Mark::ties), "ties");
  list(is_episodic, marks_.contains(Mark::near_ties), "near ties");
  list(true, marks_.contains(Mark::zero_rewards), "zero rewards");
  list(!is.one_agent, marks_.contains(Mark::many_agents), "more than ten agents");
  list(is.paper_trigger, marks_.contains(Mark::paper_shapes), "Case 2 at the paper's sizes", more_visits);
  list(is.paper_trigger, marks_.contains(Mark::multiples), "counts on a multiple of M H (H + 1)");
  list(!is_episodic, marks_.contains(Mark::forgeries), "Byzantine messages", "use `mode` serve");
  list(!is_episodic, marks_.contains(Mark::even_buckets), "an even number of buckets");
  list(!is_episodic, marks_.contains(Mark::not_finite), "messages that are not finite", "use `mode` serve");
  list(is.pooled_trigger, marks_.contains(Mark::past_doubling), "the pooled limits from nu on", more_visits);
  list(is.reference_advantage && most_visits_ < 50'000, false, "stages long enough for Q2 to be the least",
       more_visits);
  list(is.byzantine_robust && most_visits_ < 50'000, false, "intervals narrow enough to leave a liar out", more_visits);
  list(is.byzantine_robust, false, "the budget of requests, and the attacks edge, sink and spam", "verify a trace");
  for (const int power : {16, 24, 31}) {
    const bool is_in_range = !is.one_agent || power == 16;
    list(true, most_visits_ > Count{1} << power, fmt::format("counts past 2^{}", power),
         is_in_range ? fmt::format("give `max_visits` {:.0e}", std::ldexp(3.0, power)) : "too many rounds");
  }
  list(true, is_judged(Rule::sampling), "the agents' own loop and sampling",
       has_played ? R"(log "counts")" : "use `mode` play");
  list(has_played && is_episodic, false, "the law of start states", "the papers let an adversary choose them");
  list(has_played && is_episodic && !is.one_agent, false, "that one agent's signal stops the others",
       "any speeds are legal");
}

}  // namespace fedq::oracle
