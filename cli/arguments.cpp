#include "arguments.hpp"

#include <boost/algorithm/string/replace.hpp>

namespace fedq::cli {

request::Request Arguments::request(Progress progress) const {
  return {.settings = *this,
          .words = words,
          .progress = std::move(progress),
          .word = with_options_named,
          .word_replay = [words = program](const request::Replay& replay) { return replay_command(replay, words); },
          .has_shards = true};
}

std::string option_name(std::string_view setting) {
  return boost::replace_all_copy(fmt::format("--{}", setting), "_", "-");
}

}  // namespace fedq::cli
