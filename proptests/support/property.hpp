#pragma once

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "fedq/sampling/random.hpp"
#include "fedq/testing/generators.hpp"

namespace fedq::test {

inline const Shape largest{5, 3, 3};
inline constexpr int most_agents = 12;

/// What a claim needs of FedQ's runs, so that few are generated in vain. What is left out is drawn.
struct Runs {
  std::optional<rc::Gen<EpisodicMdp>> models;
  std::optional<Algorithm> algorithm;
  std::optional<claims::Method> method;
  std::pair<int, int> agents{1, most_agents};
  Count least_episodes = 1;
  bool many_paths = false;  // for a probability that no sure claim stands behind
};

/// Likewise for Robust Fed-Q.
struct RobustRuns {
  std::optional<claims::Method> method;
  bool no_adversary = false;
  bool four_buckets_each = false;  // P = max(1, 4 B)
  bool steered_mean = false;
  bool many_paths = false;
};

/// Points in the ranges of an arithmetic claim.
struct Points {};

inline constexpr claims::Method exact = claims::Method::exact;
inline constexpr claims::Method sampled = claims::Method::sampled;
inline constexpr std::string_view hoeffding = Algorithm::fedq_hoeffding;
inline constexpr std::string_view bernstein = Algorithm::fedq_bernstein;

/// Models with one optimal action in each cell, and so G-MDPs, whose least gap lies between 1 / `finest` and
/// 1 / `coarsest`.
rc::Gen<EpisodicMdp> gapped_mdps(const Shape& most, int coarsest = 1, int finest = 1000);

/// Those of the models that have more than one step, state and action.
rc::Gen<EpisodicMdp> branching(const rc::Gen<EpisodicMdp>& models);

/// Long runs on G-MDPs: the bounds in C_min beat the trivial ones on no others.
Runs long_runs(int agents = most_agents);

rc::Gen<claims::Case> cases_of(const Runs& runs);
rc::Gen<claims::RobustCase> cases_of(const RobustRuns& runs);

/// Within a property: a stream from a generated seed.
Random any_random();

/// Within a property: judges the catalogue's claim `id` on one generated case. Only `holds` is a success. A vacuous or
/// undecided case is discarded, and RapidCheck fails a property that has too many of those.
void require_holds(const std::string& id, const Runs& runs);
void require_holds(const std::string& id, const RobustRuns& runs);
void require_holds(const std::string& id, Points points);

/// The claims that CLAIM_PROPERTY has named.
std::multiset<std::string>& claims_with_a_property();

/// Within a property: whether the generator makes such a value. One that makes it once in 25 draws is missed with
/// probability under 1e-10.
template <std::copyable Value>
bool occurs(const rc::Gen<Value>& values, const std::predicate<const Value&> auto& is_wanted) {
  for (int draw = 0; draw < 600; ++draw) {
    if (is_wanted(*rc::gen::noShrink(values))) return true;
  }
  return false;
}

}  // namespace fedq::test

/// The property that the claim `id` holds on the given Runs, RobustRuns or Points.
#define CLAIM_PROPERTY(Topic, Sentence, id, ...)                                     \
  [[maybe_unused]] const auto Topic##Sentence = claims_with_a_property().insert(id); \
  RC_GTEST_PROP(Topic, Sentence, ()) { require_holds(id, __VA_ARGS__); }
