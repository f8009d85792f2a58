#include <fmt/ranges.h>

#include <mutex>

#include "fedq/core/progress.hpp"
#include "fedq/episodic/exhaustive.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/number/interval.hpp"
#include "fedq/number/text.hpp"
#include "fedq/sampling/exhaustive.hpp"
#include "recorder.hpp"
#include "simulated_source.hpp"

namespace fedq::claims {
namespace {

constexpr int most_optional_replay = 100'000;  // blocks; the top rung of a ladder would take minutes in intervals
constexpr std::size_t most_enumerated_paths = 5'000;

class EpisodicSource final : public SimulatedSource<Case, &Settings::episodes, 16> {
 public:
  EpisodicSource(const Case& of, const Opening& how) : SimulatedSource(of, how) {
    validate(case_.mdp);
    require_unit_rewards(case_.mdp);
    case_.speeds = speeds_of(case_);
    case_.solved = solved(case_.mdp, case_.solved);
    streams_further = case_.is_long && is_sampled();
    facts_ = make_facts(is_sampled() ? Precision::screening : Precision::exact);
    can_sharpen = runs_in<Interval>(facts_->parameters);
    cost_of_round = (1 + work_of_early_round(case_) / 1000) * (is_sampled() ? 1 : 10) + work_of_learner(case_) / 200;
    if (case_.method == Method::exhaustive) {
      if (is_stepped(case_)) refuse("the exhaustive sampler knows only random `starts`, and no `speeds`");
      enumerate();
    } else if (is_sampled()) {
      rough_.emplace(case_.mdp, case_.settings, sampling_of(case_), schedule_of(case_), case_.solved.get());
    } else {
      exact_.emplace(case_.mdp, case_.settings, sampling_of(case_), schedule_of(case_), case_.solved.get());
      case_.most_rounds = std::min(case_.most_rounds, exact_round_limit(case_));
    }
    choose_paths();
  }

  [[nodiscard]] PathPointer path(Count index, const Windows& windows) const override {
    if (rough_ || exact_) return rough_ ? play(*rough_, index, windows) : play(*exact_, index, windows);
    if (index < 0 || index >= paths) refuse("there is no path {}: the case has {}", index, paths);
    std::vector<const trace::Round*> log;
    for (Count node = last_nodes_[index]; node > 0; node = nodes_[node].first)
      log.insert(log.begin(), &nodes_[node].second);
    return replay<Rational>(Precision::exact, std::ssize(log), windows, [&](Count k) { return *log[k]; });
  }

  [[nodiscard]] PathPointer sharpen(const CommonPath& coarse, Count index, Count rounds,
                                    const Windows& windows) const override {
    const auto& path = static_cast<const Path&>(coarse);
    const Precision precision = path.facts->precision;
    if (precision == Precision::exact || (precision == Precision::interval && rounds > exact_round_limit(case_)))
      return nullptr;
    if (case_.is_optional && rounds > path.rounds_before &&
        path.blocks_before + path.round_of({rounds}).end_block > most_optional_replay)
      return nullptr;
    std::optional<Simulation<double>::Run> again;  // the seed gives back the rounds that were dropped
    if (!path.starts_here()) again.emplace(rough_.value().start(random_for(index)));
    const auto round_at = [&](Count k) {
      if (!again) return trace::Round{path.policies[path.rounds[k].policy], counts_of(path, path.rounds[k])};
      const Counts& counts = again->play_round();
      return trace::Round{again->policy(), counts};
    };
    return precision == Precision::screening ? replay<Interval>(Precision::interval, rounds, windows, round_at)
                                             : replay<Rational>(Precision::exact, rounds, windows, round_at);
  }

  [[nodiscard]] std::optional<AnyCase> shortened(Count index, Count rounds) const override {
    Case shorter = case_;
    Count episodes = 0;
    const auto look = [&](const CommonPath& window) {
      if (window.rounds_before < rounds && rounds <= window.length())
        episodes = static_cast<const Path&>(window).round_of({rounds}).total_episodes;
    };
    look(*path(index, {.take = look}));
    if (episodes == 0) return std::nullopt;  // the learner has randomness that it does not seed
    shorter.settings.episodes = std::min(shorter.settings.episodes, (episodes - 1) / shorter.settings.agents + 1);
    shorter.most_rounds = std::min(shorter.most_rounds, 2 * rounds + 20);
    shorter.method = std::min(shorter.method, Method::exact);
    return shorter;
  }

  [[nodiscard]] std::vector<AnyCase> simpler() const override {
    std::vector<Case> plainer;
    if (case_.starts != StartRule::random) plainer.emplace_back(case_).starts = StartRule::random;
    if (!case_.speeds.empty()) plainer.emplace_back(case_).speeds.clear();
    std::vector<AnyCase> cases = SimulatedSource::simpler();
    cases.insert(cases.begin(), plainer.begin(), plainer.end());
    return cases;
  }

  [[nodiscard]] Count affordable_paths() const override {
    return std::max<Count>(1, work_per_case / work_of_path(case_));
  }

  [[nodiscard]] std::string settings() const override {
    const Parameters& p = facts_->parameters;
    std::string tuning;
    for (const auto& [name, value] : p.tuning()) tuning += fmt::format("{} {}, ", name, value);
    return fmt::format("{}, {} agents, {} episodes, {}delta {}{}", p.algorithm->name, p.agents, case_.settings.episodes,
                       tuning, to_text(p.delta), schedule_words(case_, ", "));
  }

  [[nodiscard]] std::vector<std::string> narrate(const CommonPath& told, Count rounds) const override {
    const auto& path = static_cast<const Path&>(told);
    const Shape shape = facts_->shape;
    std::vector<std::string> lines;
    if (!path.starts_here() || path.length() < rounds) return lines;
    for (const Block& block : std::span(path.blocks).first(path.rounds[rounds - 1].end_block)) {
      std::map<int, Count> next_states;
      for (const Visits& visits : path.visits_of(block)) next_states[visits.next_cell % shape.states] += visits.count;
      const std::string moves = block.step + 1 == shape.horizon ? "" : fmt::format(", next states {}", next_states);
      lines.push_back(fmt::format("{}: visits {}{}, Q {:.6g} -> {:.6g}, Q* {:.6g}", describe(block), block.visits,
                                  moves, to_double(block.q_before), to_double(block.q_after),
                                  to_double(facts_->q_star[block.triple])));
    }
    return lines;
  }

 private:
  template <Scalar Number>
  using Replayer = std::pair<LearnerMaker<Number>, std::shared_ptr<const Facts>>;

  [[nodiscard]] std::shared_ptr<const Facts> make_facts(Precision precision) const {
    auto facts = std::make_shared<Facts>(case_.solved, resolve(case_.mdp.shape, case_.settings), precision);
    facts->tuning_waived =
        case_.tuning_waived || facts->learner.bonus == Properties::Bonus::other || case_.settings.variant.trigger;
    facts->synchronised = case_.speeds.size() < 2;
    facts->starts = case_.starts;
    return facts;
  }

  /// The runs form a tree of rounds, and a run's mark is its last node.
  void enumerate() {
    nodes_.emplace_back();
    const auto add_node = [&](Count parent, const Policy& policy, const Counts& counts, const Learner<Rational>&) {
      if (nodes_.size() > 10 * most_enumerated_paths) refuse_not_tiny();
      nodes_.push_back({parent, {policy, counts}});
      return std::ssize(nodes_) - 1;
    };
    const auto add_path = [&](Count node, Count rounds, const Rational& chance) {
      if (weights.size() > most_enumerated_paths || rounds > most_exact_rounds) refuse_not_tiny();
      last_nodes_.push_back(node);
      weights.push_back(chance);
    };
    enumerate_runs(case_.mdp, facts_->parameters, {.on_round = add_node, .on_end = add_path});
    paths = std::ssize(weights);
  }

  template <Ordered Number>
  PathPointer play(const Simulation<Number>& simulation, Count index, const Windows& windows) const {
    auto run = simulation.start(random_for(index));
    Recorder recorder(facts_, windows, run.learner());
    const Count factor = streams_further && windows.take ? long_factor : 1;
    Path& path = recorder.path;
    const Count policy_work = work_of_round(case_.mdp, 0, 0, true) - work_of_round(case_.mdp, 0, 0, false);
    Count work = 0;
    for (bool affordable = true; affordable && !run.is_over();) {
      const Counts& counts = run.play_round();
      recorder.record(run.policy(), counts, run.learner());
      path.regret = to_real(run.totals().regret);
      const auto blocks = path.blocks_of(path.rounds.back());
      work += work_of_round(case_.mdp, case_.settings.agents, std::ssize(blocks), false) +
              work_of_episodes(case_, path.rounds.back().episodes) + work_of_learner(case_);
      affordable = run.totals().rounds < case_.most_rounds &&
                   path.blocks_before + std::ssize(path.blocks) < factor * most_blocks &&
                   work + run.totals().switches * policy_work < factor * most_work_per_path &&
                   (is_sampled() || bit_length(blocks.front().q_after.upper()) < most_exact_bits);
    }
    path.is_complete = run.is_over();
    path.is_cut = !path.is_complete;
    return std::make_shared<const Path>(std::move(path));
  }

  template <Scalar Number>
  PathPointer replay(Precision precision, Count rounds, const Windows& windows,
                     std::invocable<Count> auto round_at) const {
    if (!runs_in<Number>(facts_->parameters)) return nullptr;
    std::unique_lock lock(mutex_);
    auto& [make, facts] = std::get<Replayer<Number>>(replayers_);
    if (!make) make = learner_maker<Number>(case_.mdp, facts_->parameters);
    if (!facts) facts = precision == facts_->precision ? facts_ : make_facts(precision);
    lock.unlock();

    const auto learner = make();
    Recorder recorder(facts, windows, *learner);
    for (Count k = 0; k < rounds; ++k) {
      throw_if_cancelled();
      const trace::Round round = round_at(k);
      if (recorder.is_not_greedy(round.policy)) return nullptr;  // rounding broke a near tie the wrong way
      learner->follow(round.policy);
      learner->learn(round.counts);
      recorder.record(round.policy, round.counts, *learner);
      if (case_.is_optional && recorder.path.blocks_before > most_optional_replay) return nullptr;
    }
    recorder.path.is_complete = recorder.path.steps() >= facts_->parameters.t0;
    return std::make_shared<const Path>(std::move(recorder.path));
  }

  std::optional<Simulation<double>> rough_;
  std::optional<Simulation<Rational>> exact_;
  std::vector<std::pair<Count, trace::Round>> nodes_;  // each with its parent
  std::vector<Count> last_nodes_;

  mutable std::mutex mutex_;
  mutable std::tuple<Replayer<Interval>, Replayer<Rational>> replayers_;
};

}  // namespace

std::unique_ptr<Source> open_source(const Case& of, const Opening& how) {
  return std::make_unique<EpisodicSource>(of, how);
}

}  // namespace fedq::claims
