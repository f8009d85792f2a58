#include "fedq/episodic/tracing.hpp"
#include "fedq/episodic/trigger.hpp"
#include "fedq/number/error.hpp"
#include "fedq/robust/agent.hpp"
#include "recorder.hpp"
#include "sources.hpp"

namespace fedq::claims {
namespace {

constexpr std::size_t most_recorded_entries = 10'000'000;

void check_size(const trace::Reader& reader, std::size_t entries) {
  if (entries <= most_recorded_entries) return;
  refuse(
      "{}: the claims keep a whole trace in memory, and this one is past the limit of {} entries; judge its first "
      "lines, or use `fedq verify`, which streams",
      reader.name(), most_recorded_entries);
}

Real trusted(const Real& logged, double tolerance) {
  return logged.is_exact() ? logged : Real::around(to_double(logged), tolerance);
}

/// Records the rounds with the trace's own tables. Only the bonuses come from a replay of its samples.
class EpisodicTrace {
 public:
  EpisodicTrace(const trace::EpisodicHeader& header, double tolerance)
      : parameters_(parameters_of(header)),
        facts_(header.mdp, parameters_,
               {.tuning_waived = true,
                .paper_bonus = find_algorithm(header.algorithm).has_value(),
                .paper_trigger = is_federated(parameters_.algorithm),
                .simulated = false,
                .knows_t0 = header.t0.has_value()},
               Precision::screening),
        tolerance_(tolerance),
        recorder_(std::make_shared<const Facts>(facts_)),
        learner_(header.mdp, parameters_),
        q_(parameters_.shape.triples(), facts_.H),
        v_(parameters_.shape.cells(), facts_.H) {}

  Path read(trace::Reader& reader) {
    Path& path = recorder_.path;
    for (trace::Round round; reader.next(round);) {
      add(round);
      check_size(reader,
                 path.all_visits.size() + path.q_revisions.size() + path.policies.size() * round.policy.size() / 16);
    }
    if (path.blocks.empty()) refuse("{}: the trace has no episode", reader.name());
    path.last_round_was_cut = std::ranges::none_of(path.blocks_of(path.rounds.back()), [&](const Block& block) {
      return block.most >= paper_threshold(parameters_, block.before);
    });
    // Without a stated T_0, take the greatest that would have led to these rounds.
    if (!facts_.knows_t0) parameters_.t0 = path.steps();
    path.is_complete = path.steps() >= parameters_.t0;
    path.facts = std::make_shared<const Facts>(facts_.mdp, parameters_, facts_, Precision::screening);
    return std::move(path);
  }

 private:
  void add(const trace::Round& round) {
    const Shape shape = parameters_.shape;
    for (const Moves& moves : round.counts) {
      facts_.synchronised &= episodes_of(moves, shape) == episodes_of(round.counts.front(), shape);
    }
    facts_.every_table &= !round.q.empty();
    learner_.server.follow(round.policy);
    learner_.learn(round.counts);
    for (Block& block : recorder_.begin_round(round.policy, round.counts)) {
      block.bonus = Real(learner_.server.entries()[block.triple].bonus);
    }
    for (int cell = 0; cell < shape.cells(); ++cell) {
      bool revised = false;
      for (int triple = shape.triple(cell, 0); !round.q.empty() && triple < shape.triple(cell + 1, 0); ++triple) {
        if (!is_revised(round.q[triple], q_[triple])) continue;
        recorder_.set_q(triple, trusted(round.q[triple], tolerance_));
        revised = true;
      }
      if (round.v.empty()) {
        if (revised) recorder_.set_v(cell, v_[cell] = recorder_.capped_value(cell));
      } else if (is_revised(round.v[cell], v_[cell])) {
        recorder_.set_v(cell,
                        to_double(round.v[cell]) == shape.horizon ? facts_.H : trusted(round.v[cell], tolerance_));
      }
    }
    recorder_.end_round();
  }

  static bool is_revised(const Real& logged, Real& last) {
    const bool same =
        logged.is_exact() && last.is_exact() ? certainly(equals(logged, last)) : to_double(logged) == to_double(last);
    if (!same) last = logged;
    return !same;
  }

  Parameters parameters_;
  Facts facts_;
  double tolerance_;
  Recorder recorder_;
  Learner<Bracket> learner_;
  std::vector<Real> q_;  // as last logged
  std::vector<Real> v_;
};

/// The agents with counts are taken for the honest ones, and the aggregate is solved from the update.
RobustPath read_robust(trace::Reader& reader, const trace::RobustHeader& header, double tolerance) {
  robust::Parameters parameters{.shape = header.mdp.shape,
                                .agents = header.agents,
                                .buckets = header.agents,
                                .alpha = header.alpha,
                                .discount = header.mdp.discount,
                                .reward_bound = robust::reward_bound(header.mdp),
                                .delta = robust::Settings().delta,
                                .q0 = header.q0};
  if (header.alpha == 0) refuse("{}: with alpha = 0 the tables say nothing about the aggregates", reader.name());
  RobustPath path;
  std::vector<Real> q(header.q0.begin(), header.q0.end());
  for (trace::Epoch<Real> played; reader.next(played);) {
    RobustEpoch epoch{{.round = path.length() + 1}, q};
    for (std::size_t pair = 0; pair < q.size(); ++pair) {
      q[pair] = trusted(played.q[pair], tolerance);
      epoch.aggregate.push_back((q[pair] - (1 - header.alpha) * epoch.q_before[pair]) / header.alpha);
      for (auto& message : played.messages[pair]) message.value = trusted(message.value, tolerance);
    }
    epoch.q_after = q;
    const auto is_honest = [&](int agent) { return played.counts[agent].has_value(); };
    record_honest_range(played, is_honest, epoch);
    const auto unjudged = std::ranges::count_if(played.counts, [](const auto& counts) { return !counts; });
    parameters.byzantine = std::max(parameters.byzantine, static_cast<int>(unjudged));
    parameters.buckets = std::min(parameters.buckets, static_cast<int>(reader.buckets().size()));
    path.epochs.push_back(std::move(epoch));
    check_size(reader, 5 * path.epochs.size() * q.size());
  }
  parameters.epochs = path.length();
  RobustFacts facts(header.mdp, parameters, Precision::screening);
  facts.simulated = false;
  path.facts = std::make_shared<const RobustFacts>(std::move(facts));
  return path;
}

}  // namespace

RecordedCase read_case(trace::Reader& reader, double tolerance) {
  if (const auto* header = std::get_if<trace::RobustHeader>(&reader.header())) {
    return {reader.name(), std::make_shared<const RobustPath>(read_robust(reader, *header, tolerance))};
  }
  EpisodicTrace episodic(std::get<trace::EpisodicHeader>(reader.header()), tolerance);
  return {reader.name(), std::make_shared<const Path>(episodic.read(reader))};
}

}  // namespace fedq::claims
