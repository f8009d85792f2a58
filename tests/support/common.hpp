#pragma once

#include <gmock/gmock.h>

#include "fedq/core/error.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/number/text.hpp"

namespace fedq::test {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

inline Rational q(std::string_view text) { return parse_rational(text); }

/// JSON text or the name of a family.
inline Mdp any_model(const std::string& source, const ModelOptions& options = {}) {
  return (source.starts_with('{') ? parse_mdp(source, "model", options) : load_mdp(source, options)).mdp;
}
inline EpisodicMdp model(const std::string& source, const ModelOptions& options = {}) {
  return episodic(any_model(source, options));
}
inline DiscountedMdp discounted_model(const std::string& source, const Rational& discount) {
  return discounted(any_model(source, {.discount = discount}));
}

/// The message with which `work` refuses its input.
std::string refusal(auto work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

#define EXPECT_REFUSED(statement, text) EXPECT_THAT(refusal([&] { (void)(statement); }), HasSubstr(text))

/// A fair coin at the first step decides whether the last pays 1.
inline const std::string lottery = R"({"horizon": 2, "initial": [1, 0], "rewards": [[[0, 0], [0, 0]], [[0, 0], [1, 0]]],
    "transitions": [[[0.5, 0.5], [0.5, 0.5]], [[0.5, 0.5], [0.5, 0.5]]]})";

}  // namespace fedq::test
