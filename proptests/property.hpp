#pragma once

#include <gtest/gtest.h>

#include "fedq/testing/generators.hpp"

namespace fedq::test {

/// Runs a property with its settings in code: RapidCheck ignores a misspelt RC_PARAMS key, and with max_success=0 it
/// passes anything. Returns the failure, shrunk, or nothing.
inline std::string falsify(auto property, int trials) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = trials;
  params.maxDiscardRatio = 200;
  struct : rc::detail::TestListener {
    void onTestCaseFinished(const rc::detail::CaseDescription&) override {}
    void onShrinkTried(const rc::detail::CaseDescription&, bool) override {}
    void onTestFinished(const rc::detail::TestMetadata&, const rc::detail::TestResult&) override {}
  } silent;
  const rc::detail::TestResult result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), params, silent);
  if (result.is<rc::detail::SuccessResult>()) return "";
  std::ostringstream text;
  rc::detail::printResultMessage(result, text);
  return text.str();
}

}  // namespace fedq::test
