#pragma once

#include "budget.hpp"
#include "core/shrinking.hpp"
#include "fedq/claims/statistics.hpp"
#include "fedq/mdp/file.hpp"
#include "mdp/edits.hpp"

namespace fedq::claims {

inline Count nudged(Count count, Count most, Random& random) {
  const std::array choices{count - 1, count + 1, count / 2, count * 2, count / 30, count * 30};
  return std::clamp<Count>(choices.at(random.below(choices.size())), 1, most);
}

/// What the sources of all simulated cases share. `length` is the setting that says how long a run is.
template <Openable C, Count decltype(C::settings)::* length, int most_agents>
class SimulatedSource : public Source {
 public:
  [[nodiscard]] AnyCase subject() const override {
    C definite = case_;
    definite.paths = paths;
    return definite;
  }
  [[nodiscard]] const CommonFacts& facts() const override { return *facts_; }
  [[nodiscard]] std::string model() const override { return to_json(case_.mdp); }

  [[nodiscard]] std::vector<AnyCase> simpler() const override {
    std::vector<AnyCase> cases;
    const auto add = [&](std::invocable<C&> auto change) {
      C changed = case_;
      change(changed);
      cases.emplace_back(std::move(changed));
    };
    if (is_fixed_) return cases;
    for (const Count agents : smaller_counts(case_.settings.agents))
      add([&](C& c) { c.settings.agents = static_cast<int>(agents); });
    for (const Count shorter : smaller_counts(case_.settings.*length)) add([&](C& c) { c.settings.*length = shorter; });
    for (Tables<Rational>& mdp : simpler_models(case_.mdp))
      add([&](C& c) { static_cast<Tables<Rational>&>(c.mdp) = std::move(mdp); });
    return cases;
  }

  [[nodiscard]] std::optional<AnyCase> mutated(Random& random) const override {
    if (is_fixed_) return std::nullopt;
    C next = case_;
    const Count choice = random.below(8);
    if (choice == 0) next.settings.agents = static_cast<int>(nudged(next.settings.agents, most_agents, random));
    if (choice == 1) next.settings.*length = nudged(next.settings.*length, limits::episodes, random);
    if (choice > 1) mutate(next.mdp, [&](int size) { return static_cast<int>(random.below(size)); });
    next.name = "search";
    next.method = std::min(next.method, Method::exact);
    next.is_optional = true;
    next.settings.*length =
        std::min(next.settings.*length, limits::steps / next.settings.agents / next.mdp.shape.horizon);
    if (choice < 2) shorten_to_budget(next);
    return next;
  }

 protected:
  SimulatedSource(C of, const Opening& how) : case_(std::move(of)), how_(how) {
    case_.method = how.method.value_or(case_.method);
    paths = how.paths.value_or(case_.paths);
    if (paths < 0 || case_.most_rounds < 1) refuse("a case needs at least one path and one round");
    is_one_run = false;
    has_noise = !is_deterministic(case_.mdp);
    is_optional = case_.is_optional;
    cost_of_setup = 50 * (1 + (case_.mdp.shape.triples() + case_.mdp.probabilities()) / 400);
  }

  /// Where the case leaves that open.
  void choose_paths() {
    const Count scale = how_.effort == Effort::full ? 16 : 1;
    if (paths == 0) paths = is_sampled() ? paths_within(case_.settings.delta, scale * affordable_paths()) : scale;
  }

  [[nodiscard]] bool is_sampled() const { return case_.method == Method::sampled; }
  [[nodiscard]] Random random_for(Count index) const {
    if (index < 0) refuse("there is no path {}", index);
    return Random(how_.seed, index);
  }

  C case_;
  Opening how_;
  std::shared_ptr<const typename C::PathType::Facts> facts_;
  bool is_fixed_ = false;
};

}  // namespace fedq::claims
