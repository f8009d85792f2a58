#include <fmt/ranges.h>

#include "budget.hpp"
#include "fedq/claims/statistics.hpp"
#include "fedq/core/error.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/number/text.hpp"
#include "fedq/sampling/exhaustive.hpp"
#include "recorder.hpp"
#include "sources.hpp"

namespace fedq::claims {
namespace {

constexpr std::size_t most_enumerated_paths = 5'000;
constexpr std::size_t most_blocks = 3'000'000;  // about 1 GB

Circumstances circumstances_of(const Case& of) {
  return {.tuning_waived = of.tuning_waived || of.settings.variant.has_bonus() || of.settings.variant.trigger,
          .paper_bonus = !of.settings.variant.has_bonus(),
          .paper_trigger = !of.settings.variant.trigger && is_federated(of.settings.algorithm)};
}

}  // namespace

EpisodicSource::EpisodicSource(Case of, std::uint64_t seed, Effort effort)
    : case_(std::move(of)),
      seed_(seed),
      facts_(std::make_shared<const Facts>(case_.mdp, resolve(case_.mdp.shape, case_.settings), circumstances_of(case_),
                                           case_.method == Method::sampled ? Precision::screening : Precision::exact)) {
  require_unit_rewards(case_.mdp);
  if (case_.paths < 0 || case_.most_rounds < 1) refuse("a case needs at least one path and one round");
  if (case_.method == Method::sampled) {
    rough_.emplace(case_.mdp, case_.settings);
    if (case_.paths == 0)
      case_.paths = paths_within(case_.settings.delta, (effort == Effort::full ? 16 : 1) * affordable_paths());
  } else if (case_.method == Method::exact) {
    exact_.emplace(case_.mdp, case_.settings);
    case_.most_rounds = std::min(case_.most_rounds, exact_round_limit(case_));
    if (case_.paths == 0) case_.paths = effort == Effort::full ? 8 : 1;
  } else {
    std::vector<trace::Round> log;
    enumerate({case_.mdp, facts_->parameters}, log, 1, 0);
    case_.paths = std::ssize(logs_);
  }
}

Count EpisodicSource::cost_of_round() const { return (1 + work_of_early_round(case_) / 1000) * (rough_ ? 1 : 10); }

Count EpisodicSource::affordable_paths() const { return std::max<Count>(1, work_per_case / work_of_path(case_)); }

// NOLINTNEXTLINE(misc-no-recursion): as deep as a tiny case has rounds
void EpisodicSource::enumerate(const Learner<Rational>& learner, std::vector<trace::Round>& log, const Rational& chance,
                               Count episodes) {
  const Parameters& parameters = facts_->parameters;
  if (logs_.size() > most_enumerated_paths || std::ssize(log) > most_exact_rounds) refuse_not_tiny();
  if (episodes * parameters.shape.horizon >= parameters.t0) {
    logs_.push_back(log);
    weights_.push_back(chance);
    return;
  }
  const Server<Rational>& server = learner.server;
  for (const auto& [counts, probability] : round_law(case_.mdp, server.policy(), server.limits(), parameters.agents)) {
    Learner<Rational> next = learner;
    next.learn(counts);
    next.server.choose_greedy();
    log.push_back({server.policy(), counts});
    enumerate(next, log, chance * probability,
              episodes + parameters.agents * episodes_of(counts.front(), parameters.shape));
    log.pop_back();
  }
}

std::shared_ptr<const Facts> EpisodicSource::facts_at(Precision precision) const {
  if (precision == facts_->precision) return facts_;
  auto& facts = finer_facts_[precision];
  if (!facts) facts = std::make_shared<const Facts>(*facts_, precision);
  return facts;
}

template <Ordered Number>
Path EpisodicSource::play(const Simulation<Number>& simulation, Count index) const {
  Recorder recorder(facts_);
  auto run = simulation.start(Random(seed_, index));
  const Count policy_work = work_of_round(case_.mdp, 0, 0, true) - work_of_round(case_.mdp, 0, 0, false);
  Count work = 0;
  for (bool affordable = true; affordable && !run.is_over();) {
    recorder.record(run.play_round(), run.server());
    work += work_of_round(case_.mdp, case_.settings.agents, std::ssize(run.server().pooled()), false);
    affordable = run.totals().rounds < case_.most_rounds && recorder.path.blocks.size() < most_blocks &&
                 work + run.totals().switches * policy_work < most_work_per_path;
    if constexpr (std::same_as<Number, Rational>) {
      affordable &=
          bit_length(recorder.path.blocks[recorder.path.rounds.back().first_block].q_after.upper()) < most_exact_bits;
    }
  }
  Path& path = recorder.path;
  path.is_complete = run.is_over();
  path.switches = run.totals().switches;
  path.scalars = run.totals().scalars;
  path.regret = to_real(run.totals().regret);
  return std::move(path);
}

template <Scalar Number>
std::optional<Path> EpisodicSource::replay_in(Precision precision, Count rounds,
                                              std::invocable<Count> auto round_at) const {
  std::unique_lock lock(mutex_);
  auto& untrained = std::get<std::optional<Learner<Number>>>(untrained_);
  if (!untrained) untrained.emplace(case_.mdp, facts_->parameters);
  Recorder recorder(facts_at(precision));
  lock.unlock();

  Learner<Number> learner = *untrained;
  for (Count k = 0; k < rounds; ++k) {
    const trace::Round round = round_at(k);
    if (recorder.is_not_greedy(round.policy)) return std::nullopt;  // rounding broke a near tie the wrong way
    learner.server.follow(round.policy);
    learner.learn(round.counts);
    recorder.record(round.counts, learner.server);
  }
  Path& path = recorder.path;
  path.is_complete = path.steps() >= facts_->parameters.t0;
  path.scalars = rounds * scalars_per_round(facts_->parameters);
  return std::move(path);
}

Path EpisodicSource::path(Count index) const {
  if (index < 0) refuse("there is no path {}", index);
  if (rough_) return play(*rough_, index);
  if (exact_) return play(*exact_, index);
  if (index >= std::ssize(logs_)) refuse("there is no path {}: the case has {}", index, logs_.size());
  const auto& log = logs_.at(index);
  return replay_in<Rational>(Precision::exact, std::ssize(log), [&](Count k) { return log[k]; }).value();
}

std::optional<Path> EpisodicSource::sharpen(const Path& path, Count /*index*/, Count rounds) const {
  const auto round_at = [&](Count k) {
    return trace::Round{path.policies[path.rounds[k].policy], counts_of(path, path.rounds[k])};
  };
  if (path.facts->precision == Precision::screening) return replay_in<Interval>(Precision::interval, rounds, round_at);
  if (path.facts->precision == Precision::exact || rounds > exact_round_limit(case_)) return std::nullopt;
  return replay_in<Rational>(Precision::exact, rounds, round_at);
}

Case EpisodicSource::shortened(const Path& path, Count rounds) const {
  Case shorter = case_;
  shorter.settings.episodes =
      std::min(shorter.settings.episodes, path.rounds[rounds - 1].total_episodes / shorter.settings.agents);
  shorter.most_rounds = std::min(shorter.most_rounds, 2 * rounds + 20);
  if (shorter.method == Method::exhaustive) shorter.method = Method::exact;
  return shorter;
}

std::vector<std::string> EpisodicSource::narrate(const Path& path, Count rounds) {
  const Shape shape = path.facts->shape;
  std::vector<std::string> lines;
  for (const Block& block : std::span(path.blocks).first(path.rounds[rounds - 1].end_block)) {
    std::map<int, Count> next_states;
    for (const Visits& visits : path.visits_of(block)) next_states[visits.next_cell % shape.states] += visits.count;
    const std::string moves = block.step + 1 == shape.horizon ? "" : fmt::format(", next states {}", next_states);
    lines.push_back(fmt::format("{}: visits {}{}, Q {:.6g} -> {:.6g}, Q* {:.6g}", describe(block), block.visits, moves,
                                to_double(block.q_before), to_double(block.q_after),
                                to_double(path.facts->q_star[block.triple])));
  }
  return lines;
}

Path sample_path(const Case& of, std::uint64_t seed, Count index) {
  return EpisodicSource(of, seed, Effort::quick).path(index);
}

}  // namespace fedq::claims
