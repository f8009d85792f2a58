#include <fmt/format.h>

#include "case_search.hpp"
#include "fedq/claims/statistics.hpp"
#include "fedq/core/error.hpp"
#include "trial.hpp"

namespace fedq::claims {
namespace {

constexpr Count most_pieces = 16;
constexpr std::size_t longest_shown_path = 16;

std::string failure_text(const Judgement::Failure& failure) {
  const std::string place = describe(failure.place);
  return failure.text + (place.empty() ? "" : " (" + place + ")");
}

/// What the trials of runs have in common: which claims they judge, and on what terms.
template <Recorded P>
class RunTrial : public Trial {
 public:
  [[nodiscard]] Terms terms(const Claim& claim) const override {
    Terms terms = terms_of<P>(claim, *facts_);
    terms.single_path = single_path_;
    return terms;
  }

 protected:
  RunTrial(const Docket& docket, std::string case_name) : docket(docket) { name = std::move(case_name); }

  void take_claims(const typename P::Facts& facts, bool single_path, std::optional<int> only = std::nullopt) {
    facts_ = &facts;
    single_path_ = single_path;
    for (int claim = 0; claim < std::ssize(docket.claims); ++claim) {
      if (!std::holds_alternative<OnRuns<P>>(docket.claims[claim].body) || only.value_or(claim) != claim) continue;
      if (const auto hypothesis = first_unmet(body(claim), facts)) {
        unmet[claim] = *hypothesis;
      } else {
        judged.push_back(claim);
      }
    }
  }

  [[nodiscard]] const OnRuns<P>& body(int claim) const { return std::get<OnRuns<P>>(docket.claims[claim].body); }

  const Docket& docket;

 private:
  const typename P::Facts* facts_ = nullptr;
  bool single_path_ = false;
};

template <Recorded P>
class RecordedTrial final : public RunTrial<P> {
 public:
  RecordedTrial(const Docket& docket, const RecordedCase& on, std::shared_ptr<const P> path)
      : RunTrial<P>(docket, on.name), path_(std::move(path)) {
    if (!path_ || !path_->facts || path_->length() == 0) refuse("the recorded case {} has no path", on.name);
    this->defect = on.defect;
    this->take_claims(*path_->facts, true);
  }

  [[nodiscard]] Count pieces() const override { return 1; }

  [[nodiscard]] std::vector<Tally> run(Count /*piece*/) const override {
    std::vector<Tally> tallies;
    for (const int claim : this->judged) {
      Tally& tally = tallies.emplace_back();
      if (this->defect.empty()) tally.add(hear_as_recorded(this->body(claim), *path_), 0);
    }
    return tallies;
  }

  [[nodiscard]] Witness counterexample(const Claim& claim, const Tally& /*tally*/) const override {
    const P own = *path_;  // its shared quantities are not safe to share between threads
    return {.what = failure_text(evaluate(std::get<OnRuns<P>>(claim.body), own).failure.value())};
  }
  [[nodiscard]] Witness witness(const Claim& /*claim*/, const std::optional<Tightest>& tightest) const override {
    return {.what = tightest_text(tightest)};
  }
  [[nodiscard]] std::unique_ptr<Trial> climb(int /*claim*/, const Tightest& /*from*/) const override { return nullptr; }

 private:
  std::shared_ptr<const P> path_;
};

template <Source S>
class SourceTrial final : public RunTrial<typename S::PathType> {
 public:
  using P = typename S::PathType;
  using C = typename S::CaseType;

  SourceTrial(const Docket& docket, const C& of, std::optional<int> only = std::nullopt)
      : RunTrial<P>(docket, of.name), source_(of, docket.seed, docket.effort) {
    this->take_claims(source_.facts(), docket.only_path.has_value(), only);
  }

  [[nodiscard]] Terms terms(const Claim& claim) const override {
    Terms terms = RunTrial<P>::terms(claim);
    terms.is_optional = source_.subject().is_optional;
    return terms;
  }

  [[nodiscard]] Count pieces() const override {
    if (this->judged.empty()) return 0;
    return this->docket.only_path || !source_.weights().empty() ? 1 : std::min(most_pieces, source_.paths());
  }

  [[nodiscard]] std::vector<Tally> run(Count piece) const override {
    const auto only = this->docket.only_path;
    const Count first = only.value_or(source_.paths() * piece / pieces());
    const Count end = only ? first + 1 : source_.paths() * (piece + 1) / pieces();
    std::vector<PathTally<S>> sums;
    for (const int claim : this->judged)
      sums.emplace_back(source_, this->body(claim), !source_.weights().empty() && !only);
    for (Count index = first; index < end; ++index) {
      std::optional<Hearing<S>> hearing;
      for (std::size_t i = 0; i < sums.size(); ++i) {
        if (this->body(this->judged[i]).once_per_case && index != only.value_or(0)) continue;
        if (!hearing) hearing.emplace(source_, index);
        sums[i].add(*hearing, index);
      }
    }
    std::vector<Tally> tallies(sums.size());
    std::ranges::transform(sums, tallies.begin(), &PathTally<S>::tally);
    return tallies;
  }

  [[nodiscard]] Witness counterexample(const Claim& claim, const Tally& tally) const override {
    const std::uint64_t seed = this->docket.seed;
    if (tally.failing_path < 0)
      return {.what = "the mean over the paths of " + this->name, .on = source_.subject(), .seed = seed};
    const auto& body = std::get<OnRuns<P>>(claim.body);
    const auto [smallest, failures] = CaseSearch<S>(this->docket, claim).shrink(source_, tally);
    const S source(smallest, seed, this->docket.effort);
    Hearing<S> hearing(source, failures.failing_path);
    Heard heard = hearing.hear(body, true, Precision::exact);
    if (!heard.outcome.failure) heard = hearing.hear(body);  // rounding the bonus up removed it
    Witness witness{.what = fmt::format("{}, confirmed {}", failure_text(heard.outcome.failure.value()),
                                        heard.precision == Precision::exact ? "exactly" : "by intervals"),
                    .on = smallest,
                    .seed = seed};
    const Terms terms = terms_of<P>(claim, source.facts());
    if (this->docket.only_path || is_refuted_by_one_path(failures, terms)) {
      witness.only_path = failures.failing_path;
    } else {
      witness.rate = conclude(failures, terms).reason;
    }
    if (failures.failing_round <= Count{longest_shown_path} && failures.failing_round > 0)
      witness.path = S::narrate(hearing.path(), failures.failing_round);
    if (witness.path.size() > longest_shown_path) witness.path.clear();
    return witness;
  }

  [[nodiscard]] Witness witness(const Claim& /*claim*/, const std::optional<Tightest>& tightest) const override {
    return {.what = tightest_text(tightest),
            .on = source_.subject(),
            .seed = this->docket.seed,
            .only_path = tightest ? tightest->path : this->docket.only_path.value_or(0)};
  }

  [[nodiscard]] std::unique_ptr<Trial> climb(int claim, const Tightest& /*from*/) const override {
    return std::make_unique<SourceTrial>(this->docket,
                                         CaseSearch<S>(this->docket, this->docket.claims[claim]).climb(source_), claim);
  }

  [[nodiscard]] std::unique_ptr<Trial> with_more_paths(int claim) const override {
    if (this->docket.only_path) return nullptr;
    C more = source_.subject();
    const Count affordable = source_.affordable_paths() * (this->docket.effort == Effort::full ? 64 : 8);
    more.paths = std::min(affordable, std::max(4 * more.paths, paths_within(more.settings.delta, affordable)));
    if (more.paths <= source_.paths()) return nullptr;
    more.method = Method::sampled;
    auto trial = std::make_unique<SourceTrial>(this->docket, more, claim);
    return trial->judged.empty() ? nullptr : std::move(trial);
  }

 private:
  S source_;
};

}  // namespace

std::unique_ptr<Trial> case_trial(const Docket& docket, const AnyCase& on) {
  if (const auto* episodic = std::get_if<Case>(&on)) {
    return docket.has_claims_on<Path>() ? std::make_unique<SourceTrial<EpisodicSource>>(docket, *episodic) : nullptr;
  }
  if (const auto* robust = std::get_if<RobustCase>(&on)) {
    return docket.has_claims_on<RobustPath>() ? std::make_unique<SourceTrial<RobustSource>>(docket, *robust) : nullptr;
  }
  return std::visit(
      [&]<Recorded P>(const std::shared_ptr<const P>& path) -> std::unique_ptr<Trial> {
        return std::make_unique<RecordedTrial<P>>(docket, std::get<RecordedCase>(on), path);
      },
      std::get<RecordedCase>(on).path);
}

}  // namespace fedq::claims
