#include <fmt/format.h>

#include "case_search.hpp"
#include "fedq/number/error.hpp"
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
    const auto& body = std::get<OnRuns<P>>(claim.body);
    const auto is_met = [&](const Hypothesis<P>& hypothesis) { return hypothesis.is_met(*facts_); };
    return {.allowed = body.deltas > 0 ? std::optional<Rational>(body.deltas * facts_->parameters.delta) : std::nullopt,
            .event = body.given.name,
            .tuning_waived = !std::ranges::all_of(body.hypotheses, is_met),
            .single_path = single_path_,
            .has_mean = claim.kind == Kind::mean};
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
  RecordedTrial(const Docket& docket, std::string name, std::shared_ptr<const P> path)
      : RunTrial<P>(docket, std::move(name)), path_(std::move(path)) {
    this->take_claims(*path_->facts, true);
  }

  [[nodiscard]] Count pieces() const override { return 1; }

  [[nodiscard]] std::vector<Tally> run(Count /*piece*/) const override {
    std::vector<Tally> tallies;
    for (const int claim : this->judged) {
      const Heard heard = hear_as_recorded(this->body(claim), *path_);
      tallies.emplace_back().add(heard.outcome, heard.on_event, this->body(claim).deltas > 0, 0, path_->length());
    }
    return tallies;
  }

  [[nodiscard]] Witness counterexample(const Claim& claim, const Tally& /*tally*/) const override {
    const P own = *path_;  // its shared quantities are not safe to share between threads
    return {.what = failure_text(evaluate(std::get<OnRuns<P>>(claim.body), own).failure.value())};
  }
  [[nodiscard]] Witness witness(const Claim& /*claim*/, const Tightest& tightest) const override {
    return {.what = fmt::format("ratio {:.6g} at {}", tightest.ratio, tightest.where)};
  }
  [[nodiscard]] std::unique_ptr<Trial> climb(int /*claim*/, const Tightest& /*from*/) const override { return nullptr; }

 private:
  std::shared_ptr<const P> path_;
};

/// The sums over an exhaustive case, each path weighted by its probability.
struct ExactSums {
  Rational failure;
  std::optional<Judgement::Mean> mean;

  void add(const Judgement& outcome, const Rational& weight) {
    if (outcome.failure) failure += weight;
    if (!outcome.mean) return;
    if (!mean) mean = {.is_identity = outcome.mean->is_identity};
    mean->left += weight * outcome.mean->left;
    mean->right += weight * outcome.mean->right;
  }

  void write_to(Tally& tally) const {
    tally.failure_probability = failure;
    if (!mean) return;
    tally.exact_mean = mean->is_identity ? equals(mean->left, mean->right) : mean->left <= mean->right;
    tally.exact_mean_text = fmt::format("the exact means are {} and {}", to_text(mean->left), to_text(mean->right));
  }
};

template <Source S>
class SourceTrial final : public RunTrial<typename S::PathType> {
 public:
  using P = typename S::PathType;
  using C = typename S::CaseType;

  SourceTrial(const Docket& docket, const C& of, std::optional<int> only = std::nullopt)
      : RunTrial<P>(docket, of.name), source_(of, docket.seed, docket.effort) {
    this->take_claims(source_.facts(), docket.only_path.has_value(), only);
    if (docket.only_path && !source_.weights().empty() && *docket.only_path >= source_.paths()) {
      refuse("there is no path {}: the case has {}", *docket.only_path, source_.paths());
    }
  }

  [[nodiscard]] Count pieces() const override {
    if (this->judged.empty()) return 0;
    return this->docket.only_path || !source_.weights().empty() ? 1 : std::min(most_pieces, source_.paths());
  }

  [[nodiscard]] std::vector<Tally> run(Count piece) const override {
    const auto only = this->docket.only_path;
    const Count first = only.value_or(source_.paths() * piece / pieces());
    const Count end = only ? first + 1 : source_.paths() * (piece + 1) / pieces();
    const auto& weights = source_.weights();
    const bool is_exhaustive = !weights.empty() && !only;
    std::vector<Tally> tallies(this->judged.size());
    std::vector<ExactSums> sums(tallies.size());
    for (Count index = first; index < end; ++index) {
      std::optional<Hearing<S>> hearing;
      for (std::size_t i = 0; i < tallies.size(); ++i) {
        const OnRuns<P>& body = this->body(this->judged[i]);
        if (body.once_per_case && index != only.value_or(0)) continue;
        if (!hearing) hearing.emplace(source_, index);
        // After one overlap that finer numbers could not resolve, the others are not worth a replay.
        const Heard heard = hearing->hear(body, tallies[i].unresolved == 0);
        tallies[i].add(heard.outcome, heard.on_event, body.deltas > 0, index, hearing->path().length());
        tallies[i].cut_short += hearing->path().is_complete ? 0 : 1;
        if (is_exhaustive) sums[i].add(heard.outcome, weights[index]);
      }
    }
    for (std::size_t i = 0; is_exhaustive && i < tallies.size(); ++i) sums[i].write_to(tallies[i]);
    return tallies;
  }

  [[nodiscard]] Witness counterexample(const Claim& claim, const Tally& tally) const override {
    if (tally.failing_path < 0) return replayable(claim, source_, -1, "the mean over the paths of " + this->name);
    const auto& body = std::get<OnRuns<P>>(claim.body);
    const auto smallest = CaseSearch<S>(this->docket, body).shrink(source_, tally.failing_path, tally.failing_round);
    const S source(smallest.of, this->docket.seed, this->docket.effort);
    Hearing<S> hearing(source, smallest.index);
    Heard heard = hearing.hear(body, true, Precision::exact);
    if (!heard.outcome.failure) heard = hearing.hear(body);  // rounding the bonus up removed it
    Witness witness = replayable(claim, source, smallest.index,
                                 fmt::format("{}, confirmed {}", failure_text(heard.outcome.failure.value()),
                                             heard.precision == Precision::exact ? "exactly" : "by intervals"));
    if (smallest.rounds <= Count{longest_shown_path} && smallest.rounds > 0)
      witness.path = S::narrate(hearing.path(), smallest.rounds);
    if (witness.path.size() > longest_shown_path) witness.path.clear();
    return witness;
  }

  [[nodiscard]] Witness witness(const Claim& claim, const Tightest& tightest) const override {
    return replayable(claim, source_, tightest.path, fmt::format("ratio {:.6g} at {}", tightest.ratio, tightest.where));
  }

  [[nodiscard]] std::unique_ptr<Trial> climb(int claim, const Tightest& /*from*/) const override {
    return std::make_unique<SourceTrial>(this->docket, CaseSearch<S>(this->docket, this->body(claim)).climb(source_),
                                         claim);
  }

 private:
  static Witness replayable(const Claim& claim, const S& source, Count index, std::string what) {
    const Replay replay = source.replay(index);
    Witness witness{.what = std::move(what), .model = replay.model};
    if (replay.options.empty()) return witness;
    const std::string input = replay.model.empty() ? "" : fmt::format("echo '{}' | ", replay.model);
    witness.command = fmt::format("{}fedq check {} {}", input, claim.id, replay.options);
    return witness;
  }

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
        return std::make_unique<RecordedTrial<P>>(docket, name_of(on), path);
      },
      std::get<RecordedCase>(on).path);
}

}  // namespace fedq::claims
