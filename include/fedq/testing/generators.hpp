#pragma once

#include <rapidcheck.h>

#include <bit>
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

/// From `least` to `most`, with each binary order of magnitude of the distance from `least` equally likely.
template <std::integral Whole>
rc::Gen<Whole> magnitudes(Whole least, Whole most) {
  using Distance = std::make_unsigned_t<Whole>;
  const auto span = static_cast<Distance>(static_cast<Distance>(most) - static_cast<Distance>(least));
  return rc::gen::exec([=] {
    const int bits = *between(0, static_cast<int>(std::bit_width(span)));
    if (bits == 0) return least;
    const Distance low = Distance{1} << (bits - 1);
    return static_cast<Whole>(least + low + *between<Distance>(0, std::min<Distance>(low - 1, span - low)));
  });
}

/// Quarters, or numbers whose distance from 0 or from 1 has any magnitude down to 1e-12.
inline rc::Gen<Rational> unit_rationals() {
  return rc::gen::exec([] {
    constexpr Count finest = 1'000'000'000'000;
    const int kind = *between(0, 3);
    if (kind < 2) return fraction(*between(0, 4), 4);
    const Count distance = *magnitudes<Count>(1, finest);
    return fraction(kind == 2 ? distance : finest - distance, finest);
  });
}

/// Probabilities in the ratios of the given weights.
inline rc::Gen<Law<Rational>> laws(int states, const rc::Gen<int>& weight = between(0, 3)) {
  return rc::gen::map(rc::gen::container<std::vector<int>>(states, weight), [](std::vector<int> weights) {
    if (std::ranges::max(weights) == 0) weights.front() = 1;
    const Count total = std::accumulate(weights.begin(), weights.end(), Count{0});
    Law<Rational> law;
    for (int state = 0; state < std::ssize(weights); ++state) law.push_back({state, fraction(weights[state], total)});
    return merged(law);
  });
}

/// No larger than `most` on any axis. Half have rewards in quarters and weights up to 3; the others' rewards and
/// probabilities span many magnitudes.
inline rc::Gen<EpisodicMdp> episodic_mdps(const Shape& most = {3, 3, 3}) {
  return rc::gen::exec([most] {
    const Shape shape{*between(1, most.horizon), *between(1, most.states), *between(1, most.actions)};
    const bool coarse = *between(0, 1) == 0;
    const auto law = laws(shape.states, coarse ? between(0, 3) : magnitudes(0, 1'000'000'000));
    EpisodicMdp mdp{{shape, *law, {}, {}}};
    for (int triple = 0; triple < shape.triples(); ++triple) {
      mdp.rewards.push_back(coarse ? fraction(*between(0, 4), 4) : *unit_rationals());
      mdp.transitions.push_back(*law);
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
inline rc::Gen<claims::Case> cases(const rc::Gen<EpisodicMdp>& models, const rc::Gen<int>& agents,
                                   claims::Method method) {
  return rc::gen::exec([=] {
    return claims::Case{
        .name = "generated",
        .mdp = *models,
        .settings = {.algorithm = *rc::gen::element(Algorithm::fedq_hoeffding, Algorithm::fedq_bernstein),
                     .agents = *agents,
                     .episodes = *(method == claims::Method::sampled ? magnitudes<Count>(1, limits::episodes)
                                                                     : between<Count>(1, 120)),
                     .delta = fraction(1, 1'000'000'000)},
        .method = method,
        .paths = 1};
  });
}

inline rc::Gen<claims::Case> cases(const Shape& most = {3, 3, 3}, int most_agents = 3) {
  return rc::gen::mapcat(rc::gen::element(claims::Method::exact, claims::Method::sampled), [=](claims::Method method) {
    return cases(episodic_mdps(most), between(1, most_agents), method);
  });
}

/// Robust Fed-Q under any built-in attack, with valid buckets or with plain averaging. Fractions grow with each epoch,
/// so a run in rationals has few samples.
inline rc::Gen<claims::RobustCase> robust_cases(std::optional<claims::Method> only = std::nullopt) {
  return rc::gen::exec([only] {
    const auto method = only ? *only : *rc::gen::element(claims::Method::exact, claims::Method::sampled);
    const Count most_samples = method == claims::Method::exact ? 10'000 : limits::episodes;
    const int byzantine = *between(0, 2);
    const int buckets = *rc::gen::element(std::max(1, 4 * byzantine), 2 * byzantine + 1, 2 * byzantine + 2);
    const std::string_view attack = robust::attack_names.at(*between<std::size_t>(0, robust::attack_names.size() - 1));
    claims::RobustCase made{.name = "generated",
                            .mdp = *discounted_mdps(),
                            .settings = {.agents = buckets + *between(0, 3),
                                         .samples = 100 * *magnitudes<Count>(1, most_samples / 100),
                                         .byzantine = byzantine,
                                         .attack = robust::make_attack(attack),
                                         .buckets = buckets,
                                         .delta = fraction(1, 1'000'000'000)},
                            .method = method,
                            .paths = 1};
    if (attack == "steer") apply({.aggregator = robust::Aggregator::mean}, made);
    return made;
  });
}

/// Each coordinate is either uniform in its range or spread over its magnitudes.
inline rc::Gen<claims::Point> points(std::vector<claims::Range> ranges) {
  return rc::gen::exec([ranges = std::move(ranges)] {
    claims::Point point;
    for (const claims::Range& range : ranges)
      point.push_back(*rc::gen::oneOf(between(range.least, range.most), magnitudes(range.least, range.most)));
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
  out << of.settings.algorithm->name << ", M = " << of.settings.agents << ", " << of.settings.episodes
      << " episodes, on " << to_json(of.mdp);
}
inline void showValue(const RobustCase& of, std::ostream& out) {
  out << of.settings.attack.name() << ", M = " << of.settings.agents << ", B = " << of.settings.byzantine
      << ", T = " << of.settings.samples << ", on " << to_json(of.mdp);
}
}  // namespace claims
}  // namespace fedq
// NOLINTEND(readability-identifier-naming)
