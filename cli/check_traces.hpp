#pragma once

#include "arguments.hpp"
#include "fedq/claims/case.hpp"

namespace fedq::cli {

struct CheckWords {
  std::vector<std::string> patterns;
  std::vector<std::string> traces;
};

/// With --trace, a word that matches no claim is one more trace, as a shell's glob gives them.
CheckWords sort_words(const Arguments& arguments, std::vector<std::string>& notes);

std::vector<claims::RecordedCase> recorded_cases(const Arguments& arguments, const std::vector<std::string>& traces,
                                                 std::vector<std::string>& notes);

}  // namespace fedq::cli
