#include "support/property.hpp"
#include "support/traces.hpp"

namespace fedq::test {
namespace {

/// A fraction must come back as it is, and a double as a decimal that rounds to it.
void require_same(const Real& read, const Real& written, claims::Method method) {
  RC_ASSERT(read.is_exact());
  RC_ASSERT((method == exact ? read.upper() : Rational(to_double(read.upper()))) == written.upper());
}

void require_same(const std::vector<Real>& read, const std::vector<Real>& written, claims::Method method) {
  RC_ASSERT(read.size() == written.size());
  for (std::size_t i = 0; i < read.size(); ++i) require_same(read[i], written[i], method);
}

void require_same(Moves read, Moves written) {
  sort_and_merge(read);
  sort_and_merge(written);
  RC_ASSERT(read == written);
}

/// A file may keep one copy of a table that is the same at every step.
void require_same(const Tables<Rational>& read, const Tables<Rational>& written) {
  RC_ASSERT(read.shape == written.shape);
  RC_ASSERT(read.initial == written.initial);
  for (int triple = 0; triple < written.shape.triples(); ++triple) {
    RC_ASSERT(read.reward(triple) == written.reward(triple));
    RC_ASSERT(read.next(triple) == written.next(triple));
  }
}

RC_GTEST_PROP(ModelFile, ReadsBackAnyEpisodicModel, ()) {
  const EpisodicMdp mdp = *testing::episodic_mdps({5, 6, 4});
  require_same(episodic(parse_mdp(to_json(mdp), "written").mdp), mdp);
}

RC_GTEST_PROP(ModelFile, ReadsBackAnyDiscountedModel, ()) {
  const DiscountedMdp mdp = *testing::discounted_mdps(6, 4);
  const DiscountedMdp read = discounted(parse_mdp(to_json(mdp), "written").mdp);
  require_same(read, mdp);
  RC_ASSERT(read.discount == mdp.discount);
}

RC_GTEST_PROP(TraceFile, ReadsBackAnyEpisodicRun, ()) {
  const claims::Case of = *cases_of(Runs{});
  const EpisodicRun written = traced(of);
  const EpisodicRun read = read_episodic(written.text, true);
  const auto settings = [](const trace::Header& h) {
    return std::tuple(h.algorithm, h.agents, h.c, h.iota, h.delta, h.t0);
  };
  RC_ASSERT(settings(read.header) == settings(written.header));
  require_same(tables_of(read.header.mdp), of.mdp);
  RC_ASSERT(read.rounds.size() == written.rounds.size());
  for (std::size_t k = 0; k < read.rounds.size(); ++k) {
    RC_ASSERT(read.rounds[k].policy == written.rounds[k].policy);
    require_same(read.rounds[k].q, written.rounds[k].q, of.method);
    require_same(read.rounds[k].v, written.rounds[k].v, of.method);
    for (int m = 0; m < of.settings.agents; ++m) require_same(read.rounds[k].counts.at(m), written.rounds[k].counts[m]);
  }
}

RC_GTEST_PROP(TraceFile, ReadsBackAnyRobustRun, ()) {
  const claims::RobustCase of = *cases_of(RobustRuns{});
  const RobustRun written = traced(of);
  const RobustRun read = read_robust(written.text, true);
  const auto settings = [](const trace::Header& h) {
    return std::tuple(h.algorithm, h.agents, h.alpha, h.buckets, h.q0, discounted(h.mdp).discount);
  };
  RC_ASSERT(settings(read.header) == settings(written.header));
  require_same(tables_of(read.header.mdp), of.mdp);
  RC_ASSERT(read.epochs.size() == written.epochs.size());
  for (std::size_t k = 0; k < read.epochs.size(); ++k) {
    const trace::Epoch<Real>& got = read.epochs[k];
    const trace::Epoch<Real>& sent = written.epochs[k];
    require_same(got.q, sent.q, of.method);
    for (int m = 0; m < of.settings.agents; ++m) {
      require_same(got.counts.at(m).value_or(Moves()), sent.counts[m].value_or(Moves()));
      for (int pair = 0; pair < of.mdp.shape.pairs(); ++pair) {
        const trace::Message<Real>& message = got.messages.at(pair).at(m);
        RC_ASSERT(message.kind == sent.messages[pair][m].kind);
        if (message.is_finite()) require_same(message.value, sent.messages[pair][m].value, of.method);
      }
    }
  }
}

}  // namespace
}  // namespace fedq::test
