#include "budget.hpp"
#include "fedq/core/error.hpp"
#include "fedq/episodic/tracing.hpp"
#include "fedq/episodic/trigger.hpp"
#include "fedq/oracle/verify.hpp"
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

/// The oracle judges samples and updates whatever the learner is called, and no finer than its default.
template <std::copyable Header>
Header renamed(Header header, std::string_view algorithm) {
  header.algorithm = algorithm;
  return header;
}
Rational oracle_tolerance(double tolerance) { return std::max(Rational(tolerance), oracle::default_tolerance()); }

/// Notes the first entry of a learner's table that is not a number.
void note_non_finite(std::span<const Real> table, Count round, std::string& defect) {
  const auto found = std::ranges::find_if_not(table, [](const Real& x) { return is_finite(x); });
  if (defect.empty() && found != table.end())
    defect =
        fmt::format("the learner's table holds {} in round {}, so no claim can be judged", to_double(*found), round);
}

void note_sampling(const oracle::Verification& verification, std::string& defect) {
  const auto found = std::ranges::find(verification.divergences, oracle::Rule::sampling, &oracle::Divergence::rule);
  if (defect.empty() && found != verification.divergences.end())
    defect = fmt::format("the samples are not from the trace's model: in round {}, {}", found->round, found->equation);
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
        exact_(std::in_place, header.mdp, parameters_),
        verifier_(renamed(header, name_of(parameters_.algorithm)), oracle_tolerance(tolerance)),
        q_(parameters_.shape.triples(), facts_.H),
        v_(parameters_.shape.cells(), facts_.H) {}

  RecordedCase read(trace::Reader& reader) {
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
    const oracle::Verification verification = verifier_.result();
    facts_.paper_rate = verification.rules.at(oracle::Rule::update) == oracle::Status::conforms &&
                        verification.verdict != oracle::Verdict::incomplete;
    note_sampling(verification, defect_);
    path.facts = std::make_shared<const Facts>(facts_.mdp, parameters_, facts_,
                                               exact_ ? Precision::exact : Precision::screening);
    return {reader.name(), std::make_shared<const Path>(std::move(path)), defect_};
  }

 private:
  void add(const trace::Round& round) {
    const Shape shape = parameters_.shape;
    for (const Moves& moves : round.counts) {
      facts_.synchronised &= episodes_of(moves, shape) == episodes_of(round.counts.front(), shape);
    }
    facts_.every_table &= !round.q.empty();
    recorder_.path.unlogged_rounds += round.q.empty() ? 1 : 0;
    learner_.server.follow(round.policy);
    learner_.learn(round.counts);
    follow_exactly(round);
    verifier_.add(round);
    for (const auto* table : {&round.q, &round.v}) note_non_finite(*table, recorder_.path.length() + 1, defect_);
    for (Block& block : recorder_.begin_round(round.policy, round.counts)) {
      // The learner's own bonus was rounded, like its table.
      block.bonus = exact_ ? Real(exact_->server.entries()[block.triple].bonus)
                           : Real(learner_.server.entries()[block.triple].bonus) + Real::around(0, 0x1p-56);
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

  /// A short trace that is the run in rationals, digit for digit, is judged as one.
  void follow_exactly(const trace::Round& round) {
    if (!exact_) return;
    exact_->server.follow(round.policy);
    exact_->learn(round.counts);
    const auto& entries = exact_->server.entries();
    const auto is_same = [](const Entry<Rational>& entry, const Real& q) {
      return q.is_exact() && q.upper() == entry.q;
    };
    if (round.q.empty() || !std::equal(entries.begin(), entries.end(), round.q.begin(), is_same) ||
        !std::ranges::all_of(round.v, &Real::is_exact) || recorder_.path.length() >= most_exact_rounds)
      exact_.reset();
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
  std::optional<Learner<Rational>> exact_;
  oracle::EpisodicVerifier verifier_;
  std::string defect_;
  std::vector<Real> q_;  // as last logged
  std::vector<Real> v_;
};

/// The agents with counts are taken for the honest ones, and the aggregate is solved from the update.
RecordedCase read_robust(trace::Reader& reader, const trace::RobustHeader& header, double tolerance) {
  robust::Parameters parameters{.shape = header.mdp.shape,
                                .agents = header.agents,
                                .buckets = header.agents,
                                .alpha = header.alpha,
                                .discount = header.mdp.discount,
                                .reward_bound = robust::reward_bound(header.mdp),
                                .delta = robust::Settings().delta,
                                .q0 = header.q0};
  if (header.alpha == 0) refuse("{}: with alpha = 0 the tables say nothing about the aggregates", reader.name());
  oracle::RobustVerifier verifier(renamed(header, trace::robust_algorithm), oracle_tolerance(tolerance));
  std::string defect;
  RobustPath path;
  std::vector<Real> q(header.q0.begin(), header.q0.end());
  for (trace::Epoch<Real> played; reader.next(played);) {
    RobustEpoch epoch{{.round = path.length() + 1}, q};
    verifier.add(played, reader.buckets());
    note_non_finite(played.q, epoch.round, defect);
    for (std::size_t pair = 0; pair < q.size(); ++pair) {
      q[pair] = trusted(played.q[pair], tolerance);
      epoch.aggregate.push_back((q[pair] - (1 - header.alpha) * epoch.q_before[pair]) / header.alpha);
      for (int agent = 0; agent < header.agents; ++agent) {
        auto& message = played.messages[pair][agent];
        message.value = trusted(message.value, tolerance);
        if (!message.is_finite()) played.counts[agent].reset();
      }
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
  note_sampling(verifier.result(), defect);
  return {reader.name(), std::make_shared<const RobustPath>(std::move(path)), defect};
}

}  // namespace

RecordedCase read_case(trace::Reader& reader, double tolerance) {
  if (!(tolerance >= 0 && tolerance < 1)) refuse("the tolerance must be at least 0 and below 1");
  if (const auto* header = std::get_if<trace::RobustHeader>(&reader.header()))
    return read_robust(reader, *header, tolerance);
  return EpisodicTrace(std::get<trace::EpisodicHeader>(reader.header()), tolerance).read(reader);
}

}  // namespace fedq::claims
