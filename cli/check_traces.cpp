#include "check_traces.hpp"

#include <filesystem>

#include "fedq/catalogue.hpp"

namespace fedq::cli {

CheckWords sort_words(const Arguments& arguments, std::vector<std::string>& notes) {
  if (!arguments.has(option::trace)) return {.patterns = arguments.words};
  CheckWords words{.traces = arguments.repeated.at(option::trace.name)};
  for (const std::string& word : arguments.words) {
    std::error_code ignored;
    const bool is_file = std::filesystem::exists(word, ignored);
    const bool is_claim =
        std::ranges::any_of(catalogue(), [&](const claims::Claim& claim) { return matches(word, claim); });
    (is_file && !is_claim ? words.traces : words.patterns).push_back(word);
    if (is_claim && std::filesystem::is_regular_file(word, ignored))
      notes.push_back(fmt::format("{0} is taken for a claim; write ./{0} for the file", word));
    if (!is_file && !is_claim && (word.find('/') != std::string::npos || word.find(".json") != std::string::npos))
      refuse("{} is neither a claim nor a file", quote(word));
  }
  return words;
}

std::vector<claims::RecordedCase> recorded_cases(const Arguments& arguments, const std::vector<std::string>& traces,
                                                 std::vector<std::string>& notes) {
  constexpr std::string_view reason = "to a trace, which states its own model and learner";
  arguments.forbid({option::mdp, option::case_name, option::search}, reason);
  for (const auto some : {option::of_models, option::of_episodic_runs, option::of_robust_runs, option::of_all_runs})
    arguments.forbid(some, reason);
  const double tolerance =
      arguments.has(option::tolerance) ? to_double(arguments.get(option::tolerance).value()) : screening_margin;
  if (tolerance < 0 || tolerance >= 1) refuse("the tolerance must be at least 0 and below 1");
  if (traces.size() > 1) return claims::read_cases(traces, tolerance, &notes);
  if (!std::filesystem::is_regular_file(traces.front()))
    arguments.forbid({option::save}, "to a trace that is not a file, and cannot be read again");
  trace::Reader reader(traces.front());
  notes.insert(notes.end(), reader.notes().begin(), reader.notes().end());
  return {claims::read_case(reader, tolerance)};
}

}  // namespace fedq::cli
