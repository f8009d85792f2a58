#include <gtest/gtest.h>
#include <tbb/global_control.h>

#include <cstdlib>
#include <iostream>
#include <regex>
#include <sstream>

// NOLINTNEXTLINE(bugprone-exception-escape): the pattern is fixed and valid
int main(int argc, char** argv) {
  // The quick run. RapidCheck draws and prints a fresh seed if the environment's RC_PARAMS names none.
  const char* given = std::getenv("RC_PARAMS");
  if (given == nullptr || *given == '\0') setenv("RC_PARAMS", "seed=1 max_success=20 max_discard_ratio=50", 1);

  // RapidCheck ignores a key that it does not know, and passes any property on no cases.
  const std::regex known(
      "max_success=[1-9][0-9]*|(seed|max_size|max_discard_ratio)=[0-9]+|"
      "(noshrink|verbose_progress|verbose_shrinking)=[01]|reproduce=.+");
  std::istringstream settings(std::getenv("RC_PARAMS"));
  for (std::string setting; settings >> setting;) {
    if (std::regex_match(setting, known)) continue;
    std::cerr << "RC_PARAMS: cannot use " << setting << '\n';
    return 2;
  }

  // One case is too little work to share out, and idle threads would spin.
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
