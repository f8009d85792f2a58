#pragma once

#include <filesystem>
#include <fstream>

#include "fedq/testing/matchers.hpp"
#include "support/common.hpp"
#include "support/outsider.hpp"

namespace fedq::test {

using oracle::Rule;
using oracle::Status;
using testing::Conforms;
using testing::Diverges;
using testing::verify_text;

inline const std::string robust_name(trace::robust_algorithm);

inline oracle::Verification verify(const Lines& lines, const Rational& tolerance = oracle::default_tolerance()) {
  return verify_text(text_of(lines), tolerance);
}

inline std::vector<Lines> vectors(bool robust) {
  std::vector<Lines> traces;
  for (const auto& entry : std::filesystem::directory_iterator(FEDQ_SOURCE_DIR "/tests/vectors")) {
    if (entry.path().extension() != ".jsonl" || entry.path().filename().string().starts_with("robust") != robust)
      continue;
    std::ifstream file(entry.path());
    Lines lines = lines_of({std::istreambuf_iterator<char>(file), {}});
    if (robust || lines.front().contains("c")) traces.push_back(std::move(lines));  // the outsider knows no rival
  }
  return traces;
}

}  // namespace fedq::test
