#include <boost/algorithm/string/replace.hpp>
#include <filesystem>

#include "arguments.hpp"

namespace fedq::cli {
namespace {

std::string shell_word(const std::string& text) { return "'" + boost::replace_all_copy(text, "'", R"('\'')") + "'"; }

/// A name as it is, unless a shell would read more into it.
std::string plain_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '.' || c == '_' || c == '/' || c == ',' || c == '=';
  };
  return !text.empty() && std::ranges::all_of(text, is_plain) ? text : shell_word(text);
}

}  // namespace

std::string replay_command(const request::Replay& replay, const std::vector<std::string>& program) {
  std::string command = "fedq check " + replay.claim;
  for (const auto& [name, value] : replay.settings) {
    command += ' ' + option_name(name);
    if (name == option::waive.name) continue;
    command += ' ' + (std::ranges::count(replay.as_written, name) > 0 ? shell_word(value) : plain_word(value));
  }
  if (!replay.model.empty()) command = fmt::format("echo {} | {}", shell_word(replay.model), command);
  if (!replay.runs_the_learner) return command;
  command += " --";
  for (const std::string& word : program) command += ' ' + plain_word(word);
  // A program's words may name files, so it is run from the folder that it ran in.
  return fmt::format("(cd {} && {})", shell_word(std::filesystem::current_path()), command);
}

}  // namespace fedq::cli
