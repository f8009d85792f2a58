#include <iostream>

#include "commands.hpp"
#include "fedq/catalogue/papers.hpp"
#include "fedq/request/runs.hpp"
#include "progress_line.hpp"
#include "shards.hpp"

namespace fedq::cli {
namespace {

using reports::Wording;

/// Results make way for a file that is standard output.
void print_results(const std::string& text, bool is_taken) {
  io::flush_standard_output();
  (is_taken ? std::cerr : std::cout) << text;
}

}  // namespace

bool run_simulate(const Arguments& arguments) {
  ProgressLine progress("playing");
  if (const auto shard = read_shard_option(arguments)) {
    const Whole whole(arguments, arguments.words.front());
    std::optional<ShardWriter> writer;  // a run that is refused prints nothing
    const auto started = [&]() -> ShardWriter& { return writer ? *writer : writer.emplace(whole, *shard); };
    simulate(whole.request(std::ref(progress)), papers(),
             shard->index == 0 ? Wording::first_shard : Wording::later_shard,
             {.results = [&](std::string_view line) { started().write(std::string(line)); }}, *shard);
    started().finish();
    return true;
  }
  const auto print = [&](std::string_view text) {
    progress.clear();
    io::print(text);
  };
  const auto [held, prints] =
      simulate(arguments.request(std::ref(progress)), papers(),
               arguments.has(option::json) ? Wording::json : Wording::table, {.results = print});
  progress.clear();
  print_results(held, prints);
  return true;
}

bool merge_simulation(const ShardSet& shards, const Arguments& merge) {
  merge.forbid({option::junit, option::report, option::expect}, "to the shards of a simulation");
  const bool json = merge.has(option::json) || shards.whole.arguments.has(option::json);
  shards.for_each_line(shard_joiner(json ? Wording::json : Wording::table, io::print));
  return true;
}

bool run_sweep(const Arguments& arguments) {
  ProgressLine progress("sweeping");
  const auto [result, prints] = sweep(arguments.request(std::ref(progress)));
  progress.clear();
  print_results(arguments.has(option::json) ? to_json(result) : to_table(result), prints);
  return true;
}

}  // namespace fedq::cli
