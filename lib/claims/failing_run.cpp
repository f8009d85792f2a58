#include "fedq/claims/failing_run.hpp"

#include "fedq/episodic/tracing.hpp"
#include "fedq/robust/simulation.hpp"
#include "recorder.hpp"

namespace fedq::claims {
namespace {

constexpr Count most_traced_entries = 10'000'000;

/// One of a path's tables, brought forward round by round.
template <Ordered Number>
class RevisedTable {
 public:
  RevisedTable(std::span<const Revision> revisions, int size, int start) : pending_(revisions), entries_(size, start) {}

  std::span<const Number> after(Count round) {
    for (; !pending_.empty() && pending_.front().round <= round; pending_ = pending_.subspan(1)) {
      const Revision& revision = pending_.front();
      if constexpr (std::same_as<Number, Rational>) {
        entries_[revision.index] = revision.value.upper();
      } else {
        entries_[revision.index] = to_double(revision.value);
      }
    }
    return entries_;
  }

 private:
  std::span<const Revision> pending_;
  std::vector<Number> entries_;
};

template <Ordered Number>
std::string trace_in(const FailingRun& run, const Witness& witness) {
  const AnyCase& on = witness.on.value();
  const Count index = witness.failing_path.value();
  std::string text;
  if (const auto* robust = on.get<RobustCase>()) {
    robust::Simulation<Number>(robust->mdp, robust->settings)
        .write_trace(Random(witness.seed, index), [&](std::string_view line) { text += line; }, run.rounds);
  } else if (const auto* episodic = on.get<Case>()) {
    const auto& path = static_cast<const Path&>(*run.path);
    const Shape shape = path.facts->shape;
    const Kernel kernel(episodic->mdp);
    const bool in_order = std::ranges::all_of(std::span(path.rounds).first(run.rounds), [&](const Round& round) {
      return trace::lists_episodes(counts_of(path, round), shape);
    });
    trace::RoundWriter writer(kernel, Random(witness.seed, index, 1),
                              in_order ? trace::SampleForm::episodes : trace::SampleForm::counts);
    RevisedTable<Number> q(path.q_revisions, shape.triples(), shape.horizon);
    RevisedTable<Number> v(path.v_revisions, shape.cells(), shape.horizon);
    text = trace::to_line(header_of(episodic->mdp, path.facts->parameters, run.rounds));
    for (const Round& round : std::span(path.rounds).first(run.rounds))
      text += writer.to_line(path.policies[round.policy], counts_of(path, round), q.after(round.round),
                             v.after(round.round));
  }
  return text;
}

}  // namespace

std::optional<FailingRun> failing_run(const Claim& claim, const Witness& counterexample) {
  if (!counterexample.on || !counterexample.failing_path) return std::nullopt;
  const Count index = *counterexample.failing_path;
  const auto* recorded = counterexample.on->get<RecordedCase>();
  if (recorded != nullptr && !recorded->long_file.empty()) return std::nullopt;
  const auto source = counterexample.on->open({counterexample.seed});
  FailingRun run{source->path(index, {})};
  if (counterexample.failing_rounds > run.path->length() && run.path->is_cut) return std::nullopt;  // too long to keep
  run.rounds = std::min(std::max<Count>(1, counterexample.failing_rounds), run.path->length());
  PathPointer finer = run.path;
  while (finer && finer->common_facts()->precision != Precision::exact)
    finer = source->sharpen(*finer, index, run.rounds, {});
  if (finer && finer->length() >= run.rounds && evaluate(*claim.on_runs(), *finer).failure) run.path = finer;
  return run;
}

std::string to_trace(const FailingRun& run, const Witness& counterexample) {
  const CommonFacts& facts = *run.path->common_facts();
  const Count entries = facts.shape.triples() + std::llround(to_double(facts.M)) * facts.shape.cells();
  if (run.rounds == 0 || run.rounds > most_traced_entries / entries) return "";
  return run.is_exact() ? trace_in<Rational>(run, counterexample) : trace_in<double>(run, counterexample);
}

}  // namespace fedq::claims
