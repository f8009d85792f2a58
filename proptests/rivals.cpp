#include "fedq/oracle/verify.hpp"
#include "support/property.hpp"
#include "support/traces.hpp"

namespace fedq::test {
namespace {

/// A generated case of FedQ, handed to a rival with a generated tuning.
EpisodicRun rival_run(std::string_view name) {
  using testing::between, testing::magnitudes;
  claims::Case of = *cases_of(Runs{.algorithm = Algorithm(hoeffding)});
  Settings& settings = of.settings;
  settings = {.algorithm = name, .agents = settings.agents, .episodes = settings.episodes};
  if (name == Algorithm::fedq_advantage) {
    settings.iota = fraction(4, *magnitudes(1, 1'000'000));
    settings.own["n0"] = Rational(*magnitudes(1, 10'000));
  } else if (of.method != exact) {
    settings.episodes = *magnitudes(Count{1}, limits::episodes);
  }
  if (name == Algorithm::byzan_ucbvi) {
    settings.own["byzantine"] = Rational(*between(0, (settings.agents - 1) / 2));
    settings.own["attack"] = *rc::gen::element<std::string>("none", "huge", "flip", "edge", "sink", "spam");
  }
  return read_episodic(traced(of).text);
}

oracle::Verification verdict_on(const EpisodicRun& run) {
  oracle::EpisodicVerifier verifier(run.header);
  for (const trace::Round& round : run.rounds) verifier.add(round);
  RC_LOG() << describe(verifier.result());
  return verifier.result();
}

void require_honest_run_conforms(std::string_view name) {
  RC_ASSERT(verdict_on(rival_run(name)).verdict == oracle::Verdict::conforms);
}

RC_GTEST_PROP(Rivals, TheOracleAcceptsFedQAdvantage, ()) { require_honest_run_conforms(Algorithm::fedq_advantage); }
RC_GTEST_PROP(Rivals, TheOracleAcceptsByzanUcbviUnderAnyAttack, ()) {
  require_honest_run_conforms(Algorithm::byzan_ucbvi);
}
RC_GTEST_PROP(Rivals, TheOracleAcceptsFedUcbvi, ()) { require_honest_run_conforms(Algorithm::fed_ucbvi); }

RC_GTEST_PROP(Rivals, TheOracleRejectsAnyChangedEntry, ()) {
  EpisodicRun run =
      rival_run(*rc::gen::element(Algorithm::fedq_advantage, Algorithm::byzan_ucbvi, Algorithm::fed_ucbvi));
  const auto k = *testing::between<Count>(0, std::ssize(run.rounds) - 1);
  const bool is_q = *rc::gen::arbitrary<bool>();
  std::vector<Real>& table = is_q ? run.rounds[k].q : run.rounds[k].v;
  table[*testing::between<std::size_t>(0, table.size() - 1)] += fraction(*rc::gen::element(1, -1), 10'000'000);
  const oracle::Verification result = verdict_on(run);
  RC_ASSERT(result.verdict == oracle::Verdict::diverges);
  RC_ASSERT(result.divergences.front().round == k + 1);
  RC_ASSERT(result.divergences.front().rule == (is_q ? oracle::Rule::update : oracle::Rule::value));
}

}  // namespace
}  // namespace fedq::test
