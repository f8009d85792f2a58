#include <fmt/ranges.h>

#include "fedq/number/text.hpp"
#include "fedq/robust/simulation.hpp"
#include "recorder.hpp"
#include "simulated_source.hpp"

namespace fedq::claims {
namespace {

// In probabilities drawn from, and in table entries kept.
constexpr Count draws_per_case = 200'000'000;
constexpr Count draws_per_exact_path = 400'000;
constexpr Count most_exact_epochs = 120;
constexpr Count most_epoch_entries = 2'000'000;  // of a path that is kept whole
constexpr Count most_epochs = 400'000;           // even in windows, the claims keep the error of each

template <Ordered Number>
std::vector<Real> to_reals(const std::vector<Number>& table) {
  std::vector<Real> reals(table.size());
  std::ranges::transform(table, reals.begin(), [](const Number& x) { return to_real(x); });
  return reals;
}

/// K = ceil(c1 ln(M T) / (1 - gamma)) and ln(M T) < 50, so the discount named fits any agents and samples.
std::string advice_on_epochs(const Rational& c1, Count epochs) {
  static_assert(Count{50} * 1000 <= most_epochs);
  if (c1 > 1 && epochs <= most_epochs * c1) return "`c1` 1";
  return fmt::format("{}`discount` 0.999 or less", c1 > 1 ? "`c1` 1 and " : "");
}

class RobustSource final : public SimulatedSource<RobustCase, &robust::Settings::samples, 100> {
 public:
  RobustSource(const RobustCase& of, const Opening& how)
      : SimulatedSource(of, how),
        rough_(case_.mdp, case_.settings),
        exact_(case_.mdp, case_.settings),
        solved_(std::make_shared<const Solved>(case_.mdp, rough_.solution())),
        exact_facts_(make_facts(Precision::exact)),
        work_of_epoch_((case_.mdp.probabilities() + case_.mdp.shape.pairs()) * (case_.settings.agents + 8)),
        exact_epochs_(std::clamp<Count>(draws_per_exact_path / work_of_epoch_, 1, most_exact_epochs)) {
    const Count epochs = rough_.parameters().epochs;
    if (is_sampled() && epochs > most_epochs) {
      refuse("a path of {} epochs is too long to record for the claims, whose limit is {}; use {}", epochs, most_epochs,
             advice_on_epochs(case_.settings.c1, epochs));
    }
    streams_further = is_sampled();
    facts_ = is_sampled() ? make_facts(Precision::screening) : exact_facts_;
    can_sharpen = true;
    is_fixed_ = case_.settings.is_hand_made();
    cost_of_round = 1 + work_of_epoch_ / (is_sampled() ? 64 : 8);
    choose_paths();
  }

  [[nodiscard]] PathPointer path(Count index, const Windows& windows) const override {
    return is_sampled() ? play(rough_, index, windows) : play(exact_, index, windows);
  }

  [[nodiscard]] PathPointer sharpen(const CommonPath& path, Count index, Count rounds,
                                    const Windows& windows) const override {
    if (path.common_facts()->precision == Precision::exact || rounds > exact_epochs_) return nullptr;
    // A whole path may have ended by diverging, which only a further epoch shows.
    return play(exact_, index, windows, rounds < path.length() ? rounds : limits::steps);
  }

  [[nodiscard]] Count affordable_paths() const override {
    return std::max<Count>(1, draws_per_case / work_of_epoch_ / rough_.parameters().epochs);
  }

  [[nodiscard]] std::string settings() const override {
    const robust::Parameters& p = rough_.parameters();
    return fmt::format("{} agents, {} Byzantine under the attack {}, {} buckets, {} samples, delta {}{}", p.agents,
                       p.byzantine, case_.settings.attack.name(), p.buckets, p.samples, to_text(p.delta),
                       p.has_own_aggregator ? ", the aggregator " + case_.settings.aggregator.name() : "");
  }

  [[nodiscard]] std::vector<std::string> narrate(const CommonPath& path, Count rounds) const override {
    std::vector<std::string> lines;
    if (!path.starts_here() || path.length() < rounds) return lines;
    for (const RobustEpoch& epoch : std::span(static_cast<const RobustPath&>(path).epochs).first(rounds)) {
      std::vector<double> q(epoch.q_after.size());
      std::ranges::transform(epoch.q_after, q.begin(), [](const Real& x) { return to_double(x); });
      lines.push_back(fmt::format("epoch {}: Q = ({:.6g})", epoch.round, fmt::join(q, ", ")));
    }
    return lines;
  }

 private:
  [[nodiscard]] std::shared_ptr<const RobustFacts> make_facts(Precision precision) const {
    auto facts = std::make_shared<RobustFacts>(case_.mdp, solved_, rough_.parameters(), precision);
    facts->c1 = case_.settings.c1;
    if (case_.settings.attack.name() == "steer") facts->steered_to = case_.settings.attack.size;
    return facts;
  }

  template <Ordered Number>
  PathPointer play(const robust::Simulation<Number>& simulation, Count index, const Windows& windows,
                   Count rounds = limits::steps) const {
    constexpr bool exact = std::same_as<Number, Rational>;
    const auto path = std::make_shared<RobustPath>();
    path->facts = exact ? exact_facts_ : facts_;
    std::vector<Real> q = to_reals(simulation.parameters().q0);
    auto run = simulation.start(random_for(index));
    const Count pairs = case_.mdp.shape.pairs();
    const Count in_doubles = windows.take ? most_epochs : std::max<Count>(1, most_epoch_entries / pairs);
    while (!run.is_over() &&
           path->length() < std::min({rounds, case_.most_rounds, exact ? exact_epochs_ : in_doubles})) {
      const trace::Epoch<Number>& played = run.play_epoch(exact);
      if (run.has_diverged()) break;
      if (windows.is_full(*path, std::ssize(path->epochs) * pairs)) {
        windows.close(*path);
        path->epochs.clear();
      }
      RobustEpoch epoch{{.round = path->length() + 1}, q, to_reals(played.q), to_reals(run.aggregates())};
      record_honest_range(played, [&](int agent) { return agent >= case_.settings.byzantine; }, epoch);
      if constexpr (exact) epoch.detail = played;
      q = epoch.q_after;
      path->epochs.push_back(std::move(epoch));
    }
    path->diverged = run.has_diverged();
    path->is_cut = !run.is_over();
    path->is_complete = run.is_over() && !path->diverged;
    path->scalars = run.totals().scalars;
    return path;
  }

  robust::Simulation<double> rough_;
  robust::Simulation<Rational> exact_;
  SolvedPointer solved_;
  std::shared_ptr<const RobustFacts> exact_facts_;
  Count work_of_epoch_;
  Count exact_epochs_;
};

}  // namespace

RobustFacts::RobustFacts(const DiscountedMdp& mdp, SolvedPointer solved, robust::Parameters chosen, Precision precision)
    : CommonFacts(std::move(solved), chosen.agents, chosen.delta, precision),
      mdp(mdp),
      parameters(std::move(chosen)),
      T(parameters.samples),
      K(parameters.epochs),
      gamma(lift(parameters.discount)),
      alpha(lift(parameters.alpha)),
      value_bound(parameters.reward_bound / (1 - parameters.discount)) {}

std::unique_ptr<Source> open_source(const RobustCase& of, const Opening& how) {
  return std::make_unique<RobustSource>(of, how);
}

}  // namespace fedq::claims
