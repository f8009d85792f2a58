#pragma once

#include <rapidcheck.h>

#include <numeric>
#include <ostream>

#include "fedq/claims/case.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/number/text.hpp"

/// RapidCheck generators. Values are built valid from small whole numbers, so they shrink to small legal ones, and
/// ties and zero probabilities are common.
namespace fedq::testing {

/// From `least` to `most`, both included, whatever the size. RapidCheck's own range narrows at small sizes.
template <std::integral Whole>
rc::Gen<Whole> between(Whole least, Whole most) {
  if (most == std::numeric_limits<Whole>::max()) --most;
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange<Whole>(least, most + 1));
}

inline rc::Gen<Law<Rational>> laws(int states) {
  return rc::gen::map(rc::gen::container<std::vector<int>>(states, between(0, 3)), [](std::vector<int> weights) {
    if (std::ranges::max(weights) == 0) weights.front() = 1;
    const int total = std::reduce(weights.begin(), weights.end());
    Law<Rational> law;
    for (int state = 0; state < std::ssize(weights); ++state) law.push_back({state, fraction(weights[state], total)});
    return merged(law);
  });
}

/// No larger than `most` on any axis, with rewards in quarters.
inline rc::Gen<EpisodicMdp> episodic_mdps(Shape most = {3, 3, 3}) {
  return rc::gen::exec([most] {
    const Shape shape{*between(1, most.horizon), *between(1, most.states), *between(1, most.actions)};
    EpisodicMdp mdp{{shape, *laws(shape.states), {}, {}}};
    for (int triple = 0; triple < shape.triples(); ++triple) {
      mdp.rewards.push_back(fraction(*between(0, 4), 4));
      mdp.transitions.push_back(*laws(shape.states));
    }
    return mdp;
  });
}

inline rc::Gen<DiscountedMdp> discounted_mdps(int most_states = 3, int most_actions = 2) {
  return rc::gen::exec(
      [=] { return DiscountedMdp{*episodic_mdps({1, most_states, most_actions}), fraction(*between(0, 3), 4)}; });
}

/// FedQ with either bonus and the proved tuning, short in rationals or up to 1e15 episodes in doubles. delta is so
/// small that a property may treat any failure as a fault.
inline rc::Gen<claims::Case> cases(Shape most = {3, 3, 3}) {
  return rc::gen::exec([most] {
    const bool exact = *between(0, 1) == 0;
    return claims::Case{
        .name = "generated",
        .mdp = *episodic_mdps(most),
        .settings = {.algorithm = *rc::gen::element(Algorithm::fedq_hoeffding, Algorithm::fedq_bernstein),
                     .agents = *between(1, 3),
                     .episodes =
                         exact ? *between<Count>(1, 120) : *rc::gen::element<Count>(1000, 1'000'000, limits::episodes),
                     .delta = fraction(1, 1'000'000'000)},
        .method = exact ? claims::Method::exact : claims::Method::sampled,
        .paths = 1};
  });
}

/// Robust Fed-Q under any built-in attack, with valid buckets or with plain averaging.
inline rc::Gen<claims::RobustCase> robust_cases() {
  return rc::gen::exec([] {
    const int byzantine = *between(0, 2);
    const int buckets = *rc::gen::element(std::max(1, 4 * byzantine), 2 * byzantine + 1, 2 * byzantine + 2);
    const std::string_view attack = robust::attack_names.at(*between<std::size_t>(0, robust::attack_names.size() - 1));
    claims::RobustCase made{.name = "generated",
                            .mdp = *discounted_mdps(),
                            .settings = {.agents = buckets + *between(0, 3),
                                         .samples = *rc::gen::element<Count>(100, 10'000, 1'000'000),
                                         .byzantine = byzantine,
                                         .attack = robust::make_attack(attack),
                                         .buckets = buckets,
                                         .delta = fraction(1, 1'000'000'000)},
                            .method = *rc::gen::element(claims::Method::exact, claims::Method::sampled),
                            .paths = 1};
    if (attack == "steer") apply({.aggregator = robust::Aggregator::mean}, made);
    return made;
  });
}

inline rc::Gen<claims::Point> points(std::vector<claims::Range> ranges) {
  return rc::gen::exec([ranges = std::move(ranges)] {
    claims::Point point;
    for (const claims::Range& range : ranges) point.push_back(*between(range.least, range.most));
    return point;
  });
}

}  // namespace fedq::testing

// RapidCheck finds these by their name.
// NOLINTBEGIN(readability-identifier-naming)
namespace fedq {
inline void showValue(const EpisodicMdp& mdp, std::ostream& out) { out << to_json(mdp); }
inline void showValue(const DiscountedMdp& mdp, std::ostream& out) { out << to_json(mdp); }

namespace claims {
inline void showValue(const Case& of, std::ostream& out) {
  out << name_of(of.settings.algorithm) << ", M = " << of.settings.agents << ", " << of.settings.episodes
      << " episodes, on " << to_json(of.mdp);
}
inline void showValue(const RobustCase& of, std::ostream& out) {
  out << of.settings.attack.name() << ", M = " << of.settings.agents << ", B = " << of.settings.byzantine
      << ", T = " << of.settings.samples << ", on " << to_json(of.mdp);
}
}  // namespace claims
}  // namespace fedq
// NOLINTEND(readability-identifier-naming)
