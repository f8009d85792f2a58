#include <fmt/ranges.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "check_traces.hpp"
#include "commands.hpp"
#include "fedq/catalogue.hpp"
#include "fedq/catalogue/least_c.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/mdp/families.hpp"
#include "fedq/report/junit.hpp"
#include "fedq/report/page.hpp"
#include "fedq/report/saved.hpp"
#include "learner_options.hpp"
#include "program.hpp"
#include "progress_line.hpp"
#include "replay.hpp"
#include "shards.hpp"

namespace fedq::cli {
namespace {

constexpr std::size_t most_claims_explained = 4;

/// What a `fedq check` command asks for.
struct CheckPlan {
  claims::CheckRequest check;
  std::vector<std::string> notes;
  std::string traces;  // in words, if there are any
};

claims::Point read_point(const std::string& text, const std::vector<claims::Claim>& chosen) {
  const auto* body = chosen.front().on_points();
  if (chosen.size() != 1 || body == nullptr) refuse("give the id of one arithmetic claim");
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(","));
  claims::Point point;
  for (const auto& [name, least, most, computable] : body->ranges) {
    const std::string prefix = fmt::format("{}=", name);
    const auto part = std::ranges::find_if(parts, [&](const std::string& given) { return given.starts_with(prefix); });
    if (part == parts.end()) refuse("{} needs {}, from {} to {}", chosen.front().id, name, least, most);
    point.push_back(
        parse_count(part->substr(prefix.size()), std::numeric_limits<Count>::min(), std::numeric_limits<Count>::max()));
    parts.erase(part);
  }
  if (!parts.empty()) refuse("{} is not a parameter of {}", quote(parts.front()), chosen.front().id);
  return point;
}

CheckPlan plan_check(const Request& request) {
  const Arguments& arguments = request.arguments;
  claims::Subject subject{.case_name = arguments.text(option::case_name),
                          .overrides = read_overrides(arguments),
                          .strict = arguments.has(option::strict)};
  if (arguments.text(option::sampler) == "step")
    refuse("--sampler step does not apply to check, which uses the leap sampler or the exhaustive one");
  CheckPlan plan;
  claims::CheckRequest& check = plan.check;
  const CheckWords words = sort_words(arguments, plan.notes);
  check.claims = select(catalogue(), words.patterns);
  check.seed = arguments.seed();
  check.effort = static_cast<claims::Effort>(arguments.get(option::effort).value_or(0));
  check.only_path = arguments.get(option::path);
  check.search = arguments.has(option::search);
  check.keeps_worst_cases = arguments.has(option::save);
  check.required = words.patterns;
  check.waive = arguments.has(option::waive);
  if (const auto point = arguments.text(option::at))
    check.only_point = for_option(option::at.name, [&] { return read_point(*point, check.claims); });

  if (arguments.has(option::trace)) {
    subject.recorded = recorded_cases(arguments, words.traces, plan.notes);
    plan.traces = words.traces.size() == 1 ? words.traces.front() : fmt::format("{} traces", words.traces.size());
  } else if (request.model) {
    arguments.forbid({option::case_name}, "together with --mdp");
    require_options_for(request.model->mdp, arguments);
    subject.mdp = request.model->mdp;
    plan.notes = request.model->notes;
  } else {
    arguments.forbid(option::of_models, "without --mdp");
    if (arguments.has(option::algorithm))
      subject.only_kind = subject.overrides.algorithm ? claims::Path::kind : claims::RobustPath::kind;
  }
  if (!arguments.has(option::trace)) arguments.forbid({option::tolerance}, "without --trace");
  choose_cases(check, subject);
  return plan;
}

/// For a search on optimism: the cases on which the least c is measured.
std::vector<claims::Case> cases_for_least_c(const Request& request, const claims::CheckRequest& check) {
  std::vector<claims::Case> cases;
  const auto is_optimism = [](const claims::Claim& claim) {
    return claim.id == "lemma-f.1-lower" || claim.id == "x1-optimism";
  };
  if (!check.search || !request.arguments.program.empty() || !std::ranges::any_of(check.claims, is_optimism))
    return cases;
  if (!read_algorithm(request.arguments).value_or(Algorithm())->has("c")) return cases;
  if (!request.model) {
    for (int horizon = 2; horizon <= 5; ++horizon) cases.push_back({.name = "coin-toss", .mdp = coin_toss(horizon)});
  } else if (const auto* mdp = std::get_if<EpisodicMdp>(&request.model->mdp)) {
    cases.push_back({.name = "the given model", .mdp = *mdp});
  }
  for (claims::Case& on : cases) {
    on.settings.episodes = 10'000;
    apply(read_overrides(request.arguments), on);
    const Parameters parameters = resolve(on.mdp.shape, on.settings);
    const auto paths = static_cast<double>(10 * experiments::paths_for_least_c(parameters.delta));
    require_affordable(paths * forecast_seconds(on.mdp, parameters, Sampling::leap, false, limits::steps),
                       "lower --episodes or raise --delta", request.arguments);
  }
  return cases;
}

std::vector<reports::LeastC> least_c(const Request& request, const claims::CheckRequest& check) {
  std::vector<reports::LeastC> rows;
  for (const claims::Case& on : cases_for_least_c(request, check)) {
    rows.push_back({on.name, on.mdp.shape.horizon, to_double(on.settings.delta),
                    to_double(experiments::least_optimistic_c(on.mdp, on.settings, check.seed)),
                    to_double(proved_c(on.mdp.shape.horizon, on.settings.algorithm))});
  }
  return rows;
}

/// The files and the printing of a report, for `check` and for `merge`.
class Publisher {
 public:
  explicit Publisher(const Arguments& arguments) : arguments_(arguments), outputs_(arguments.inputs()) {
    if (const auto file = arguments.text(option::junit)) junit_ = &outputs_.open(*file);
    if (const auto folder = arguments.text(option::report)) page_ = &outputs_.open_in(*folder, "index.html");
    if (const auto folder = arguments.text(option::save)) io::require_folder(*folder);
  }

  bool publish(const Request& request, const CheckPlan& plan, claims::Report report) {
    for (claims::Result& result : report.results) {
      result.reason = with_options_named(result.reason);
      for (claims::Finding& finding : result.findings) finding.reason = with_options_named(finding.reason);
      for (auto* witness : {&result.counterexample, &result.worst_case}) {
        if (*witness) (*witness)->command = replay_command(result.claim, **witness, request.arguments);
      }
    }
    reports::Heading heading{request.arguments.text(option::effort).value_or("quick"),
                             learner_options(request.arguments), plan.notes, least_c(request, plan.check)};
    note_program(request.arguments, report, heading.notes);
    std::vector<std::string> notes = heading.lines(report);
    if (junit_ != nullptr) junit_->write(reports::to_junit(report));
    if (page_ != nullptr) {
      const std::string subject =
          arguments_.text(option::mdp)
              .value_or(!plan.traces.empty() ? plan.traces : (request.model ? "a given model" : "the built-in cases"));
      page_->write(reports::to_page("The papers' claims on " + subject, notes, report));
    }
    if (const auto folder = arguments_.text(option::save)) save_witnesses(*folder, report, notes);
    outputs_.commit();
    for (claims::Result& result : report.results) {
      if (!plan.check.search) result.worst_case.reset();  // it was only to be saved
    }

    if (arguments_.has(option::json) || request.arguments.has(option::json)) {
      io::print(to_json(report, heading));
    } else {
      io::print(fmt::format("{}\n\n{}", fmt::join(notes, "\n"),
                            to_table(report, report.standard, report.results.size() <= most_claims_explained)));
    }
    return report.is_acceptable();
  }

 private:
  void save_witnesses(const std::string& folder, const claims::Report& report, std::vector<std::string>& notes) {
    int count = 0;
    for (const claims::Result& result : report.results) {
      const reports::Saved saved = reports::files_of(result);
      for (const auto& [ending, text] : saved.files) outputs_.open_in(folder, result.claim.id + ending).write(text);
      if (!saved.note.empty()) notes.push_back(fmt::format("{}: {}", result.claim.id, saved.note));
      count += saved.files.empty() ? 0 : 1;
    }
    notes.push_back(fmt::format("replays saved in {}: {}", folder, count));
  }

  const Arguments& arguments_;
  io::Outputs outputs_;
  io::OutputFile* junit_ = nullptr;
  io::OutputFile* page_ = nullptr;
};

}  // namespace

bool run_check(const Arguments& arguments) {
  Request request{arguments};
  if (const auto source = arguments.text(option::mdp)) request.model = arguments.model(*source);
  const auto shard = read_shard_option(arguments);
  const CheckPlan plan = plan_check(request);
  ProgressLine progress("judging");
  if (shard) {
    const std::string results = check_shard(plan.check, shard->index, shard->count, std::ref(progress));
    ShardWriter writer(request, *shard);
    writer.write(results + '\n');
    writer.finish();
    return true;
  }
  require_affordable(forecast_seconds(plan.check), "lower --paths, --agents or --discount, or split it with --shard",
                     arguments);
  cases_for_least_c(request, plan.check);  // refused now, if at all, and not after the work
  Publisher publisher(arguments);
  claims::Report report = check(plan.check, std::ref(progress));
  progress.clear();
  return publisher.publish(request, plan, std::move(report));
}

bool merge_check(const ShardSet& shards, const Arguments& merge) {
  Publisher publisher(merge);
  std::vector<std::string> results;
  shards.for_each_line([&](const std::string& line) { results.push_back(line); });
  const CheckPlan plan = plan_check(shards.request);
  return publisher.publish(shards.request, plan, merge_shards(plan.check, results));
}

}  // namespace fedq::cli
