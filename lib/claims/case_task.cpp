#include "case_search.hpp"
#include "fedq/claims/statistics.hpp"
#include "path_check.hpp"
#include "task.hpp"

namespace fedq::claims {
namespace {

constexpr Count most_pieces = 16;
constexpr Count failures_of_a_piece = 2;
constexpr Count longest_shown_path = 16;

Setting setting_of(const RunKind& kind, const CommonFacts& facts) {
  Setting setting{{{"S", facts.shape.states}, {"A", facts.shape.actions}, {"M", std::llround(to_double(facts.M))}},
                  to_double(facts.delta.upper())};
  if (kind == Path::kind) setting.sizes.emplace(setting.sizes.begin(), "H", facts.shape.horizon);
  if (kind == RobustPath::kind) {
    const robust::Parameters& parameters = static_cast<const RobustFacts&>(facts).parameters;
    setting.sizes.insert(setting.sizes.end(), {{"B", parameters.byzantine}, {"P", parameters.buckets}});
  }
  return setting;
}

/// What the facts of a reserved case would be with each FedQ as its learner. None for any other case.
std::vector<Facts> with_fedq_instead(const AnyCase& on, const CommonFacts& own) {
  std::vector<Facts> others;
  const Case* of = on.is_reserved ? on.get<Case>() : nullptr;
  if (of == nullptr) return others;
  for (const std::string_view name : {Algorithm::fedq_hoeffding, Algorithm::fedq_bernstein}) {
    const Settings settings{name, of->settings.agents, of->settings.episodes, of->settings.delta};
    others.emplace_back(own.solution, resolve(own.shape, settings), own.precision);
  }
  return others;
}

/// Whether some hypothesis holds of the case's own learner and of none of the others.
bool asks_for(const OnAnyRuns& body, const CommonFacts& own, const std::vector<Facts>& others) {
  for (const Hypothesis<CommonPath>& hypothesis : body.hypotheses) {
    if (!hypothesis.is_met(own)) return false;  // a later one may rely on it
    if (std::ranges::none_of(others, hypothesis.is_met)) return true;
  }
  return false;
}

class CaseTask final : public Task {
 public:
  CaseTask(const CheckRequest& request, const AnyCase& on, const Opening& how, std::optional<int> only = std::nullopt)
      : request_(request), source_(on.open(how)) {
    name = on.name();
    setting = setting_of(on.kind(), source_->facts());
    defect = source_->defect;
    rung = on.rung;
    has_noise = source_->has_noise;
    const std::vector<Facts> others = with_fedq_instead(on, source_->facts());
    for (int claim = 0; claim < std::ssize(request.claims); ++claim) {
      if (!is_judged_on(request.claims[claim], on) || only.value_or(claim) != claim) continue;
      if (!others.empty() && !asks_for(body(claim), source_->facts(), others)) continue;
      if (const std::string* hypothesis = first_unmet(body(claim), source_->facts(), request.waive)) {
        unmet[claim] = *hypothesis;
      } else {
        judged.push_back(claim);
      }
    }
  }

  [[nodiscard]] Count pieces() const override {
    if (judged.empty()) return 0;
    return request_.only_path || !source_->weights.empty() ? 1 : std::min(most_pieces, source_->paths);
  }

  [[nodiscard]] std::vector<Tally> run(Count piece) const override {
    const auto only = request_.only_path;
    const Count first = only.value_or(source_->paths * piece / pieces());
    const Count end = only ? first + 1 : source_->paths * (piece + 1) / pieces();
    std::vector<Tally> tallies(judged.size());
    for (Count index = first; index < end && defect.empty(); ++index) {
      std::vector<const OnAnyRuns*> bodies;
      std::vector<std::size_t> due;
      for (std::size_t i = 0; i < judged.size(); ++i) {
        if ((body(judged[i]).once_per_case && index != only.value_or(0)) || has_failed_enough(judged[i], tallies[i]))
          continue;
        due.push_back(i);
        bodies.push_back(&body(judged[i]));
      }
      if (due.empty()) break;
      PathCheck check(request_, *source_, index, bodies);
      for (const std::size_t i : due) check.add_to(tallies[i], body(judged[i]), !source_->weights.empty() && !only);
    }
    return tallies;
  }

  [[nodiscard]] Terms terms(const Claim& claim) const override {
    Terms terms = terms_of(claim, *source_);
    terms.single_path |= request_.only_path.has_value();
    return terms;
  }

  [[nodiscard]] Witness counterexample(const Claim& claim, const Tally& tally) const override {
    if (tally.failing_path < 0) return witness_on(*source_, "the mean over the paths of " + name, std::nullopt);
    const auto [source, failures] =
        terms(claim).single_path ? Tried{source_, tally} : shrink(request_, claim, {source_, tally});
    Witness witness = witness_on(*source, failures.failure, failures.failing_path);
    if (const Terms own = terms_of(claim, *source);
        !terms(claim).single_path && !is_refuted_by_one_path(failures, own)) {
      witness.on = source->subject().open({request_.seed, request_.effort, failures.paths})->subject();
      witness.only_path.reset();
      witness.rate = conclude(failures, own).reason;
    }
    witness.failing_path = failures.failing_path;
    witness.failing_rounds = failures.failing_round;
    PathCheck check(request_, *source, failures.failing_path, {claim.on_runs()});
    witness.failure = check.screen(*claim.on_runs()).failure;
    if (source->is_one_run) return witness;
    if (source->can_sharpen) {
      PathOutcome outcome = check.judge(*claim.on_runs(), true, Precision::exact);
      if (!outcome.judgement.failure) outcome = check.judge(*claim.on_runs());  // rounding the bonus up removed it
      witness.failure = outcome.judgement.failure;
      witness.what = fmt::format("{}, confirmed {}", describe(outcome.judgement.failure.value()),
                                 outcome.precision == Precision::exact ? "exactly" : "by intervals");
    }
    if (failures.failing_round > 0 && failures.failing_round <= longest_shown_path)
      witness.path = source->narrate(check.path(*claim.on_runs()), failures.failing_round);
    if (std::ssize(witness.path) > longest_shown_path) witness.path.clear();
    return witness;
  }

  [[nodiscard]] Witness witness(const std::optional<Tightest>& tightest) const override {
    return witness_on(*source_, tightest_text(tightest), tightest ? tightest->path : request_.only_path.value_or(0));
  }

  [[nodiscard]] TaskPointer climb(int claim, const Tightest& /*from*/) const override {
    const auto summit = summit_of(request_, request_.claims[claim], *source_);
    const Opening how{request_.seed, request_.effort, std::max(paths_per_candidate, source_->paths)};
    return summit ? std::make_shared<CaseTask>(request_, *summit, how, claim) : nullptr;
  }

  [[nodiscard]] TaskPointer with_more_paths(int claim) const override {
    const Count affordable = source_->affordable_paths() * (request_.effort == Effort::full ? 64 : 8);
    const Count paths =
        std::min(affordable, std::max(4 * source_->paths, paths_within(source_->facts().delta.upper(), affordable)));
    if (request_.only_path || source_->is_recorded || paths <= source_->paths) return nullptr;
    AnyCase same = source_->subject();
    same.rung = rung;
    return std::make_shared<CaseTask>(request_, same, Opening{request_.seed, request_.effort, paths, Method::sampled},
                                      claim);
  }

 private:
  [[nodiscard]] const OnAnyRuns& body(int claim) const { return *request_.claims[claim].on_runs(); }

  /// One failure refutes a sure claim, and each further one costs a replay in finer numbers.
  [[nodiscard]] bool has_failed_enough(int claim, const Tally& tally) const {
    return tally.failed >= failures_of_a_piece && source_->can_sharpen && source_->weights.empty() &&
           request_.claims[claim].kind == Kind::sure && deltas_on(body(claim), source_->facts()) == 0;
  }

  [[nodiscard]] Witness witness_on(const Source& source, std::string what, std::optional<Count> path) const {
    if (const std::string file = path ? source.file_of(*path) : ""; !file.empty()) what += " in " + file;
    return {.what = std::move(what),
            .model = source.model(),
            .settings = source.settings(),
            .on = source.subject(),
            .seed = request_.seed,
            .only_path = path};
  }

  const CheckRequest& request_;
  std::shared_ptr<const Source> source_;
};

}  // namespace

TaskPointer case_task(const CheckRequest& request, const AnyCase& on) {
  if (!request.has_claims_on(on) || (on.rung && request.only_path)) return nullptr;
  return std::make_shared<CaseTask>(request, on, Opening{request.seed, request.effort});
}

}  // namespace fedq::claims
