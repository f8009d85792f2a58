#pragma once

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

inline bool is_blind(const oracle::Verification& result, std::string_view id) {
  return std::ranges::count(result.blind_to, id, &oracle::KnownSlip::id) > 0;
}

/// Whether the slip is only one in a trace with `rewards`.
inline bool needs_rewards(std::string_view id) { return id == "mean-rewards" || id == "value-after-the-end"; }

inline std::string source_text(const std::string& path) {
  std::ifstream file(FEDQ_SOURCE_DIR "/" + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline Lines vector_called(const std::string& id) {
  return lines_of(source_text(fmt::format("tests/vectors/{}.jsonl", id)));
}

inline std::vector<Lines> all_vectors() {
  const Json index = Json::parse(source_text("tests/vectors/index.json"));
  std::vector<Lines> traces;
  for (const Json& entry : index["vectors"]) traces.push_back(vector_called(entry["id"]));
  return traces;
}

/// Those that the outsider can replay. It knows no rival, no counts of episodes and no observed rewards.
inline std::vector<Lines> vectors(bool robust) {
  std::vector<Lines> traces = all_vectors();
  std::erase_if(traces, [&](const Lines& lines) {
    if (robust) return lines[0]["algorithm"] != robust_name;
    return !lines[0].contains("c") || !lines[1].contains("episodes") || lines[1].contains("rewards");
  });
  return traces;
}

}  // namespace fedq::test
