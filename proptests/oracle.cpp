#include "fedq/oracle/verify.hpp"
#include "support/property.hpp"
#include "support/traces.hpp"

namespace fedq::test {
namespace {

using oracle::Rule;
using testing::between;

template <std::copyable Value>
Value& any_of(std::vector<Value>& values) {
  return values[*between<std::size_t>(0, values.size() - 1)];
}

/// Moves a number by at least three times the tolerance, and at most by three times its size.
void disturb(Real& x) {
  const Real share = 3 * oracle::default_tolerance() * *testing::magnitudes(1, 1'000'000'000);
  x += *rc::gen::element(1, -1) * share * greater(1, abs(x)).upper();
}

oracle::Verification verify(const EpisodicRun& run) {
  oracle::EpisodicVerifier verifier(run.header);
  for (const trace::Round& round : run.rounds) verifier.add(round);
  return verifier.result();
}

oracle::Verification verify(const RobustRun& run) {
  oracle::RobustVerifier verifier(run.header);
  for (const trace::Epoch<Real>& epoch : run.epochs) verifier.add(epoch);
  return verifier.result();
}

void require_conforms(const oracle::Verification& result) {
  RC_LOG() << describe(result);
  RC_ASSERT(result.verdict == oracle::Verdict::conforms);
}

/// The rule breaks in that round, and nothing breaks before it.
void require_diverges(const oracle::Verification& result, Rule rule, Count round) {
  RC_LOG() << describe(result);
  RC_ASSERT(result.verdict == oracle::Verdict::diverges);
  RC_ASSERT(result.divergences.front().round == round);
  RC_ASSERT(std::ranges::any_of(result.divergences, [&](const auto& d) { return d.rule == rule && d.round == round; }));
}

void require_caught(Rule rule, const std::function<void(trace::Round&)>& change) {
  EpisodicRun run = read_episodic(traced(*cases_of(Runs{})).text);
  trace::Round& round = any_of(run.rounds);
  change(round);
  require_diverges(verify(run), rule, 1 + (&round - run.rounds.data()));
}

/// Plain averaging is not Robust Fed-Q.
RobustRun robust_run() {
  const claims::RobustCase of = *rc::gen::suchThat(cases_of(RobustRuns{}), [](const claims::RobustCase& made) {
    return made.settings.aggregator == robust::Aggregator::median_of_means;
  });
  return read_robust(traced(of).text);
}

RC_GTEST_PROP(Oracle, AcceptsEveryHonestRun, ()) {
  require_conforms(verify(read_episodic(traced(*cases_of(Runs{})).text)));
}

RC_GTEST_PROP(Oracle, RejectsAnyChangedQ, ()) {
  require_caught(Rule::update, [](trace::Round& round) { disturb(any_of(round.q)); });
}

RC_GTEST_PROP(Oracle, RejectsAnyChangedV, ()) {
  require_caught(Rule::value, [](trace::Round& round) { disturb(any_of(round.v)); });
}

RC_GTEST_PROP(Oracle, RejectsAnyRoundThatGoesOnTooLong, ()) {
  require_caught(Rule::trigger, [](trace::Round& round) {
    round.last_moves.clear();
    for (Moves& moves : round.counts) std::ranges::copy(Moves(moves), std::back_inserter(moves));
  });
}

RC_GTEST_PROP(Oracle, RejectsAnyActionThatIsNotGreedy, ()) {
  EpisodicRun run = read_episodic(traced(*cases_of(Runs{.models = gapped_mdps({3, 2, 3})})).text);
  const Shape shape = tables_of(run.header.mdp).shape;
  std::vector<std::pair<int, int>> worse;  // a round's index, and a triple
  for (int k = 1; k < std::ssize(run.rounds); ++k) {
    for (int x = 0; x < shape.triples(); ++x) {
      const std::vector<Real>& q = run.rounds[k - 1].q;
      const int played = shape.triple(x / shape.actions, run.rounds[k].policy[x / shape.actions]);
      if (to_double(q[x]) < to_double(q[played]) - 3e-9 * std::max(1.0, to_double(q[played]))) worse.emplace_back(k, x);
    }
  }
  RC_PRE(!worse.empty());
  const auto [k, x] = any_of(worse);
  run.rounds[k].policy[x / shape.actions] = x % shape.actions;
  require_diverges(verify(run), Rule::policy, k + 1);
}

RC_GTEST_PROP(Oracle, AcceptsEveryHonestRobustServerUnderAnyAttack, ()) { require_conforms(verify(robust_run())); }

RC_GTEST_PROP(Oracle, RejectsAnyChangedMessageOfAnHonestAgent, ()) {
  RobustRun run = robust_run();
  trace::Epoch<Real>& epoch = any_of(run.epochs);
  const int agent = *between(0, run.header.agents - 1);
  RC_PRE(epoch.counts[agent].has_value());
  disturb(any_of(epoch.messages)[agent].value);
  require_diverges(verify(run), Rule::message, 1 + (&epoch - run.epochs.data()));
}

RC_GTEST_PROP(Oracle, RejectsAnyChangedRobustQ, ()) {
  RobustRun run = robust_run();
  trace::Epoch<Real>& epoch = any_of(run.epochs);
  const int pair = *between(0, tables_of(run.header.mdp).shape.pairs() - 1);
  // With an even number of buckets, or one that holds no number, a whole range of values are medians.
  RC_PRE(run.header.buckets.size() % 2 == 1);
  RC_PRE(std::ranges::all_of(epoch.messages[pair], &trace::Message<Real>::is_finite));
  disturb(epoch.q[pair]);
  require_diverges(verify(run), Rule::update, 1 + (&epoch - run.epochs.data()));
}

}  // namespace
}  // namespace fedq::test
