#include "recorded_case.hpp"

#include "budget.hpp"
#include "fedq/core/error.hpp"
#include "fedq/episodic/tracing.hpp"
#include "fedq/episodic/trigger.hpp"
#include "fedq/oracle/verify.hpp"
#include "fedq/robust/agent.hpp"
#include "fedq/trace/environment.hpp"
#include "recorder.hpp"

namespace fedq::claims {
namespace {

constexpr std::size_t most_recorded_entries = 10'000'000;

void check_size(const trace::Reader& reader, std::size_t entries) {
  if (entries <= most_recorded_entries) return;
  refuse(
      "{}: this trace must be kept whole in memory, and is past the limit of {} entries; judge its first "
      "lines, or verify it, which streams",
      reader.name(), most_recorded_entries);
}

Real trusted(const Real& logged, double tolerance) {
  return logged.is_exact() ? logged : Real::around(to_double(logged), tolerance);
}

/// The oracle judges samples and updates whatever the learner is called, and no finer than its default.
trace::Header renamed(trace::Header header, std::string_view algorithm) {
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

[[noreturn]] void refuse_premise(std::string_view place, std::string_view departure) {
  refuse("{}: the claims cannot be judged on this trace, since {}; it can still be verified", place, departure);
}

/// The claims are about a learner that starts from H, on a model with rewards in [0, 1].
Parameters parameters_within_premises(const trace::Header& header) {
  if (header.declared.has_start()) refuse_premise(header.place, "they assume that Q and V start at H");
  if (!std::ranges::all_of(tables_of(header.mdp).rewards, [](const Rational& r) { return r >= 0 && r <= 1; }))
    refuse_premise(header.place, "the model has a reward outside [0, 1]");
  return parameters_of(header, find_algorithm(header.algorithm).value_or(Algorithm()));
}

/// Records the rounds with the trace's own tables. Only the bonuses come from a replay of its samples.
class EpisodicTrace {
 public:
  /// A learner of an unknown name is held against FedQ-Hoeffding: if it follows that, it has the paper's rate.
  /// `known` are the facts from an earlier reading, which then need not be verified again.
  EpisodicTrace(const trace::Header& header, double tolerance, Windows windows,
                std::shared_ptr<const Facts> known = nullptr)
      : parameters_(parameters_within_premises(header)),
        facts_(std::make_shared<const Facts>(std::get<EpisodicMdp>(header.mdp), parameters_, Precision::screening)),
        is_papers_(find_algorithm(header.algorithm) && facts_->learner.paper_rate),
        tolerance_(tolerance),
        known_(std::move(known)),
        recorder_(known_ ? known_ : facts_, std::move(windows)),
        learner_(learner_maker<Bracket>(facts_->mdp, parameters_)()),
        exact_(runs_in<Rational>(parameters_) ? learner_maker<Rational>(facts_->mdp, parameters_)() : nullptr),
        verifier_(renamed(header, parameters_.algorithm->name), oracle_tolerance(tolerance)),
        q_(parameters_.shape.triples(), facts_->H),
        v_(parameters_.shape.cells(), facts_->H) {}

  RecordedCase read(trace::Reader& reader) {
    Path& path = recorder_.path;
    for (trace::Round round; reader.next(round);) {
      if (!round.observed.empty()) require_the_models_run(round, reader.name());
      add(round);
      check_size(reader,
                 path.all_visits.size() + path.q_revisions.size() + path.policies.size() * round.policy.size() / 16);
    }
    if (path.blocks.empty() && path.blocks_before == 0) refuse("{}: the trace has no episode", reader.name());
    path.last_round_was_cut = std::ranges::none_of(path.blocks_of(path.rounds.back()), [&](const Block& block) {
      return block.most >= paper_threshold(parameters_, block.before);
    });
    // Without a stated T_0, take the greatest that would have led to these rounds.
    const bool knows_t0 = reader.header().t0.has_value();
    if (!knows_t0) parameters_.t0 = path.steps();
    path.is_complete = path.steps() >= parameters_.t0;
    if (known_) return {reader.name(), std::make_shared<const Path>(std::move(path))};
    const oracle::Verification verification = verifier_.result();
    note_sampling(verification, defect_);
    Facts facts(facts_->solution, parameters_, exact_ ? Precision::exact : Precision::screening);
    if (!find_algorithm(reader.header().algorithm) || parameters_.variant.has_bonus())
      facts.learner.bonus = Properties::Bonus::other;
    facts.learner.paper_rate &= verification.rules.at(oracle::Rule::update) == oracle::Status::conforms &&
                                verification.verdict != oracle::Verdict::incomplete;
    facts.tuning_waived = true;
    facts.simulated = false;
    facts.blur = bonus_blur;
    facts.synchronised = synchronised_;
    facts.starts.reset();
    facts.knows_t0 = knows_t0;
    facts.every_table = path.unlogged_rounds == 0;
    path.facts = std::make_shared<const Facts>(std::move(facts));
    return {reader.name(), std::make_shared<const Path>(std::move(path)), defect_};
  }

 private:
  void require_the_models_run(const trace::Round& round, std::string_view name) const {
    const auto is_whole = [&](const Moves& moves) {
      return std::ssize(moves) == episodes_of(moves, parameters_.shape) * parameters_.shape.horizon;
    };
    if (facts_->mdp.legend.has_end_state() || !std::ranges::all_of(round.counts, is_whole))
      refuse_premise(name, "they assume that every episode has H steps, and these can end early");
    if (trace::has_other_rewards(round, facts_->mdp))
      refuse_premise(name, "they assume that a reward is fixed by its step, state and action, and is the model's");
  }

  void add(const trace::Round& round) {
    if (!known_) verifier_.add(round);
    const Shape shape = parameters_.shape;
    for (const Moves& moves : round.counts) {
      synchronised_ &= episodes_of(moves, shape) == episodes_of(round.counts.front(), shape);
    }

    learner_->follow(round.policy);
    learner_->learn(round.counts);
    follow_exactly(round);
    for (const auto* table : {&round.q, &round.v}) note_non_finite(*table, recorder_.path.length() + 1, defect_);
    for (Block& block : recorder_.begin_round(round.policy, round.counts)) {
      // The learner's own bonus was rounded, like its table.
      const auto exact = exact_ ? exact_->bonus(block.triple) : std::nullopt;
      block.bonus =
          exact ? Real(*exact)
                : Real(learner_->bonus(block.triple).value_or(Bracket::everything())) + Real::around(0, bonus_blur);
    }
    for (int cell = 0; cell < shape.cells(); ++cell) {
      bool revised = false;
      for (int triple = shape.triple(cell, 0); !round.q.empty() && triple < shape.triple(cell + 1, 0); ++triple) {
        if (!is_revised(round.q[triple], q_[triple])) continue;
        recorder_.set_q(triple, entry(cell, round.q[triple]));
        revised = true;
      }
      if (round.v.empty()) {
        if (revised) recorder_.set_v(cell, v_[cell] = recorder_.capped_value(cell));
      } else if (is_revised(round.v[cell], v_[cell])) {
        recorder_.set_v(cell, to_double(round.v[cell]) == shape.horizon ? facts_->H : entry(cell, round.v[cell]));
      }
    }
    recorder_.path.unlogged_rounds += round.q.empty() ? 1 : 0;
    recorder_.end_round();
  }

  /// Of a table. Another learner may cap it at H - h + 1, and no enclosure could settle a tie of that with Q*.
  [[nodiscard]] Real entry(int cell, const Real& logged) const {
    const int steps_left = parameters_.shape.horizon - cell / parameters_.shape.states;
    const bool is_capped = !is_papers_ && !logged.is_exact() && to_double(logged) == steps_left;
    return is_capped ? Real(steps_left) : trusted(logged, tolerance_);
  }

  /// A short trace that is the run in rationals, digit for digit, is judged as one.
  void follow_exactly(const trace::Round& round) {
    if (!exact_) return;
    exact_->follow(round.policy);
    exact_->learn(round.counts);
    bool is_same = !round.q.empty() && std::ranges::all_of(round.v, &Real::is_exact);
    for (int triple = 0; is_same && triple < std::ssize(q_); ++triple)
      is_same = round.q[triple].is_exact() && round.q[triple].upper() == exact_->q(triple);
    if (!is_same || recorder_.path.length() >= most_exact_rounds) exact_.reset();
  }

  static bool is_revised(const Real& logged, Real& last) {
    const bool same =
        logged.is_exact() && last.is_exact() ? certainly(equals(logged, last)) : to_double(logged) == to_double(last);
    if (!same) last = logged;
    return !same;
  }

  Parameters parameters_;
  std::shared_ptr<const Facts> facts_;
  bool synchronised_ = true;
  bool is_papers_;
  double tolerance_;
  std::shared_ptr<const Facts> known_;
  Recorder recorder_;
  std::unique_ptr<Learner<Bracket>> learner_;
  std::unique_ptr<Learner<Rational>> exact_;
  oracle::EpisodicVerifier verifier_;
  std::string defect_;
  std::vector<Real> q_;  // as last logged
  std::vector<Real> v_;
};

/// The agents with counts are taken for the honest ones, and the aggregate is solved from the update.
RecordedCase read_robust(trace::Reader& reader, double tolerance) {
  const trace::Header& header = reader.header();
  const auto& mdp = std::get<DiscountedMdp>(header.mdp);
  robust::Parameters parameters{.shape = mdp.shape,
                                .agents = header.agents,
                                .buckets = static_cast<int>(header.buckets.size()),
                                .alpha = header.alpha,
                                .discount = mdp.discount,
                                .reward_bound = robust::reward_bound(mdp),
                                .delta = robust::Settings().delta,
                                .q0 = header.q0,
                                .has_own_aggregator = !header.aggregator.empty()};
  if (header.alpha == 0) refuse("{}: with alpha = 0 the tables say nothing about the aggregates", reader.name());
  oracle::RobustVerifier verifier(renamed(header, trace::robust_algorithm), oracle_tolerance(tolerance));
  std::string defect;
  RobustPath path;
  std::vector<Real> q(header.q0.begin(), header.q0.end());
  for (trace::Epoch<Real> played; reader.next(played);) {
    RobustEpoch epoch{{.round = path.length() + 1}, q};
    verifier.add(played);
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
    if (!played.buckets.empty())
      parameters.buckets = std::min(parameters.buckets, static_cast<int>(played.buckets.size()));
    path.epochs.push_back(std::move(epoch));
    check_size(reader, 5 * path.epochs.size() * q.size());
  }
  parameters.epochs = path.length();
  RobustFacts facts(mdp, std::make_shared<const Solved>(mdp, solve(mdp)), parameters, Precision::screening);
  facts.simulated = false;
  path.facts = std::make_shared<const RobustFacts>(std::move(facts));
  note_sampling(verifier.result(), defect);
  return {reader.name(), std::make_shared<const RobustPath>(std::move(path)), defect};
}

}  // namespace

RecordedCase read_case(trace::Reader& reader, double tolerance, const Windows& windows,
                       std::shared_ptr<const Facts> known) {
  if (!(tolerance >= 0 && tolerance < 1)) refuse("the tolerance must be at least 0 and below 1");
  return reader.header().is_episodic()
             ? EpisodicTrace(reader.header(), tolerance, windows, std::move(known)).read(reader)
             : read_robust(reader, tolerance);
}

RecordedCase read_case(trace::Reader& reader, double tolerance) { return read_case(reader, tolerance, {}, nullptr); }

}  // namespace fedq::claims
