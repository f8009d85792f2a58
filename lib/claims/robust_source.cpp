#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fedq/claims/statistics.hpp"
#include "fedq/core/error.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/number/text.hpp"
#include "sources.hpp"

namespace fedq::claims {
namespace {

// In probabilities drawn from, and in table entries kept.
constexpr Count draws_per_case = 200'000'000;
constexpr Count draws_per_exact_path = 400'000;
constexpr Count most_exact_epochs = 120;
constexpr Count most_epoch_entries = 2'000'000;

Count work_of_epoch(const RobustCase& of) {
  return (of.mdp.probabilities() + of.mdp.shape.pairs()) * (of.settings.agents + 8);
}

template <Ordered Number>
std::vector<Real> to_reals(const std::vector<Number>& table) {
  std::vector<Real> reals(table.size());
  std::ranges::transform(table, reals.begin(), [](const Number& x) { return to_real(x); });
  return reals;
}

}  // namespace

RobustFacts::RobustFacts(DiscountedMdp model, robust::Parameters chosen, Precision precision)
    : mdp(std::move(model)),
      parameters(std::move(chosen)),
      solution(solve(mdp)),
      precision(precision),
      M(parameters.agents),
      T(parameters.samples),
      K(parameters.epochs),
      gamma(lift(parameters.discount, precision)),
      alpha(lift(parameters.alpha, precision)),
      delta(parameters.delta),
      value_bound(parameters.reward_bound / (1 - parameters.discount)),
      q_star(solution.q.begin(), solution.q.end()),
      model(convert<Real>(mdp, [&](const Rational& x) { return lift(x, precision); })) {}

Place RobustFacts::place_of_pair(int pair, Count round) const {
  return {.round = round, .state = pair / mdp.shape.actions, .action = pair % mdp.shape.actions};
}

RobustSource::RobustSource(RobustCase of, std::uint64_t seed, Effort effort)
    : case_(std::move(of)),
      seed_(seed),
      rough_(case_.mdp, case_.settings),
      exact_(case_.mdp, case_.settings),
      exact_facts_(make_facts(Precision::exact)),
      facts_(case_.method == Method::sampled ? make_facts(Precision::screening) : exact_facts_),
      most_exact_epochs_(std::clamp<Count>(draws_per_exact_path / work_of_epoch(case_), 1, most_exact_epochs)) {
  const Count epochs = rough_.parameters().epochs;
  if (case_.method == Method::sampled && epochs > most_epoch_entries / case_.mdp.shape.pairs()) {
    refuse("a path of {} epochs is too long to record for the claims; use a smaller --discount or --c1", epochs);
  }
  if (case_.paths < 0) refuse("a case needs at least one path");
  if (case_.paths > 0) return;
  const Count scale = effort == Effort::full ? 16 : 1;
  case_.paths =
      case_.method == Method::sampled ? paths_within(case_.settings.delta, scale * affordable_paths()) : scale;
}

std::shared_ptr<const RobustFacts> RobustSource::make_facts(Precision precision) const {
  RobustFacts facts(case_.mdp, rough_.parameters(), precision);
  facts.c1 = case_.settings.c1;
  if (case_.settings.attack.name() == "steer") facts.steered_to = case_.attack_size;
  return std::make_shared<const RobustFacts>(std::move(facts));
}

Count RobustSource::cost_of_round() const {
  return 1 + work_of_epoch(case_) / (case_.method == Method::sampled ? 64 : 8);
}

template <Ordered Number>
RobustPath RobustSource::play(const robust::Simulation<Number>& simulation, Count index) const {
  constexpr bool exact = std::same_as<Number, Rational>;
  RobustPath path{.facts = exact ? exact_facts_ : facts_};
  std::vector<Real> q = to_reals(simulation.parameters().q0);
  auto run = simulation.start(Random(seed_, index));
  while (!run.is_over() && (!exact || path.length() < most_exact_epochs_)) {
    const trace::Epoch<Number>& played = run.play_epoch(exact);
    if (run.has_diverged()) break;
    RobustEpoch epoch{{.round = path.length() + 1}, q, to_reals(played.q), to_reals(run.aggregates())};
    record_honest_range(played, [&](int agent) { return agent >= case_.settings.byzantine; }, epoch);
    if constexpr (exact) epoch.detail = played;
    q = epoch.q_after;
    path.epochs.push_back(std::move(epoch));
  }
  path.diverged = run.has_diverged();
  path.is_complete = run.is_over() && !path.diverged;
  path.scalars = run.totals().scalars;
  return path;
}

RobustPath RobustSource::path(Count index) const {
  if (index < 0) refuse("there is no path {}", index);
  return case_.method == Method::sampled ? play(rough_, index) : play(exact_, index);
}

std::optional<RobustPath> RobustSource::sharpen(const RobustPath& path, Count index, Count rounds) const {
  if (path.facts->precision == Precision::exact || rounds > most_exact_epochs_) return std::nullopt;
  return play(exact_, index);
}

Count RobustSource::affordable_paths() const {
  return std::max<Count>(1, draws_per_case / work_of_epoch(case_) / rough_.parameters().epochs);
}

std::vector<std::string> RobustSource::narrate(const RobustPath& path, Count rounds) {
  std::vector<std::string> lines;
  for (const RobustEpoch& epoch : std::span(path.epochs).first(rounds)) {
    std::vector<double> q(epoch.q_after.size());
    std::ranges::transform(epoch.q_after, q.begin(), [](const Real& x) { return to_double(x); });
    lines.push_back(fmt::format("epoch {}: Q = ({:.6g})", epoch.round, fmt::join(q, ", ")));
  }
  return lines;
}

RobustPath sample_path(const RobustCase& of, std::uint64_t seed, Count index) {
  return RobustSource(of, seed, Effort::quick).path(index);
}

}  // namespace fedq::claims
