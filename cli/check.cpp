#include "fedq/request/check.hpp"

#include <filesystem>

#include "commands.hpp"
#include "fedq/catalogue.hpp"
#include "fedq/catalogue/papers.hpp"
#include "progress_line.hpp"
#include "shards.hpp"

namespace fedq::cli {
namespace {

/// With --trace, a word that matches no claim is one more trace, as a shell's glob gives them.
void sort_words(request::Request& check) {
  for (const std::string& word : std::exchange(check.words, {})) {
    std::error_code ignored;
    const bool is_file = std::filesystem::exists(word, ignored);
    const bool is_claim =
        std::ranges::any_of(catalogue(), [&](const claims::Claim& claim) { return matches(word, claim); });
    (is_file && !is_claim ? check.settings.traces : check.words).push_back(word);
    if (is_claim && std::filesystem::is_regular_file(word, ignored))
      check.notes.push_back(fmt::format("{0} is taken for a claim; write ./{0} for the file", word));
    if (!is_file && !is_claim && (word.find('/') != std::string::npos || word.find(".json") != std::string::npos))
      refuse("{} is neither a claim nor a file", quote(word));
  }
}

bool print_verdicts(const request::Checked& checked, bool json) {
  io::print(json ? to_json(checked.report, checked.heading) : to_table(checked));
  return checked.is_acceptable();
}

}  // namespace

bool run_check(const Arguments& arguments) {
  ProgressLine progress("judging");
  request::Request check = arguments.request(std::ref(progress));
  if (const auto shard = read_shard_option(arguments)) {
    const Whole whole(arguments, arguments.text(option::mdp));
    const std::string results = check_shard(whole.request(std::ref(progress)), papers(), *shard);
    ShardWriter writer(whole, *shard);
    writer.write(results + '\n');
    writer.finish();
    return true;
  }
  if (arguments.has(option::trace)) sort_words(check);
  const request::Checked checked = request::check(check, papers());
  progress.clear();
  return print_verdicts(checked, arguments.has(option::json));
}

bool merge_check(const ShardSet& shards, const Arguments& merge) {
  std::vector<std::string> results;
  shards.for_each_line([&](const std::string& line) { results.push_back(line); });
  return print_verdicts(merge_shards(shards.whole.request(), papers(), results, merge.request()),
                        merge.has(option::json) || shards.whole.arguments.has(option::json));
}

}  // namespace fedq::cli
