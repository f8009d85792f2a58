#include "drive_dealer.hpp"

#include "fedq/trace/writer.hpp"

namespace fedq::oracle {

Dealer::Dealer(const Trial& trial)
    : trial_(trial), kernel_(tables_of(trial.mdp)), random_(trial.seed, 1), visits_(kernel_.model().shape.triples()) {
  Schedule schedule;
  for (int agent = 0; agent < trial.agents; ++agent) schedule.speeds.push_back(1 + agent % 3);
  sampler_ = trial.dealing == Dealing::uneven ? step_sampler(kernel_, trial.agents, Random(trial.seed), schedule)
                                              : leap_sampler(kernel_, trial.agents, Random(trial.seed));
}

std::optional<Counts> Dealer::round(const trace::Answer& answer) {
  const Shape& shape = kernel_.model().shape;
  std::vector<Count> limits = answer.limits;
  for (Count& limit : limits) limit = std::min(limit, trial_.visits + 1);
  Counts counts =
      trial_.dealing == Dealing::aimed ? aimed_round(std::ranges::min(limits)) : sampler_->play(answer.policy, limits);
  for (Moves& moves : counts) {
    moves = trace::with_last_moves(kernel_, answer.policy, moves, random_);
    for (const Move& move : moves) {
      Count& visits = visits_[shape.triple(move.from, answer.policy[move.from])];
      visits += move.count;
      if (visits > trial_.visits) return {};
    }
  }
  return counts;
}

// One agent reaches the limit, and each of the others may play any number of episodes up to it.
Counts Dealer::aimed_round(Count limit) {
  const int agents = trial_.agents;
  const int horizon = kernel_.model().shape.horizon;
  const Count unit = Count{agents} * horizon * (horizon + 1);
  const Count least = visits_.front() + limit;
  const Count most = std::max(least, std::min(visits_.front() + agents * limit, trial_.visits));
  const Count multiple = most / unit * unit;
  const bool stops_short = multiple > least && (limit == 1 || random_.below(3) == 0);
  Count rest = (multiple < least ? most : multiple - (stops_short ? 1 : 0)) - least;
  Counts counts(agents);
  const auto first = static_cast<int>(random_.below(agents));
  for (int turn = 0; turn < agents; ++turn) {
    const Count episodes = turn == 0 ? limit : rest / (agents - turn);
    rest -= turn == 0 ? 0 : episodes;
    for (int step = 0; step < horizon && episodes > 0; ++step)
      counts[(first + turn) % agents].emplace_back(step, step + 1, episodes);
  }
  return counts;
}

// As plausible as the honest messages, or huge.
double Dealer::forgery() {
  constexpr std::array not_finite{std::numeric_limits<double>::quiet_NaN(), HUGE_VAL, -HUGE_VAL};
  if (trial_.attack == "nan") return not_finite.at(random_.below(not_finite.size()));
  const double scale = random_.below(2) == 0 ? 0.25 : 1e8;
  return static_cast<double>(random_.below(33) - 16) * scale;
}

std::pair<Counts, trace::Forged> Dealer::epoch() {
  const int pairs = kernel_.model().shape.pairs();
  Counts counts(trial_.agents);
  trace::Forged forged(trial_.agents);
  const int byzantine = (std::min(trial_.buckets, trial_.agents) - 1) / 2;
  for (int agent = 0; agent < trial_.agents; ++agent) {
    for (int pair = 0; pair < pairs; ++pair) {
      if (agent % 2 == 1 && agent / 2 < byzantine) {
        forged[agent].push_back(forgery());
        continue;
      }
      kernel_.draw_many(kernel_.row(pair), trial_.visits, random_,
                        [&](int state, Count count) { counts[agent].emplace_back(pair, state, count); });
    }
    sort_and_merge(counts[agent]);
  }
  return {counts, forged};
}

}  // namespace fedq::oracle
