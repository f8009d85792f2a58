#include <fmt/ranges.h>

#include "check_plan.hpp"
#include "commands.hpp"
#include "fedq/catalogue.hpp"
#include "fedq/catalogue/least_c.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/mdp/families.hpp"
#include "fedq/report/junit.hpp"
#include "fedq/report/page.hpp"
#include "learner_options.hpp"
#include "progress_line.hpp"
#include "replay.hpp"

namespace fedq::cli {
namespace {

constexpr std::size_t most_claims_explained = 4;

/// For a search on optimism: the cases on which the least c is measured.
std::vector<claims::Case> cases_for_least_c(const Request& request, const claims::CheckRequest& check) {
  std::vector<claims::Case> cases;
  const auto is_optimism = [](const claims::Claim& claim) {
    return claim.id == "lemma-f.1-lower" || claim.id == "x1-optimism";
  };
  if (!check.search || !std::ranges::any_of(check.claims, is_optimism)) return cases;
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
    const reports::Heading heading{request.arguments.text(option::effort).value_or("quick"),
                                   learner_options(request.arguments), plan.notes, least_c(request, plan.check)};
    std::vector<std::string> notes = heading.lines(report);
    if (junit_ != nullptr) junit_->write(reports::to_junit(report));
    if (page_ != nullptr) {
      const std::string subject =
          arguments_.text(option::mdp)
              .value_or(
                  arguments_.text(option::trace).value_or(request.model ? "a given model" : "the built-in cases"));
      page_->write(reports::to_page("The papers' claims on " + subject, notes, report));
    }
    if (const auto folder = arguments_.text(option::save))
      notes.push_back(fmt::format("replays saved in {}: {}", *folder, save_witnesses(*folder, report)));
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
  int save_witnesses(const std::string& folder, const claims::Report& report) {
    int saved = 0;
    for (const claims::Result& result : report.results) {
      const auto& witness = result.counterexample ? result.counterexample : result.worst_case;
      if (!witness) continue;
      if (!witness->model.empty()) outputs_.open_in(folder, result.claim.id + ".json").write(witness->model + '\n');
      outputs_.open_in(folder, result.claim.id + ".sh").write(witness->command + '\n');
      ++saved;
    }
    return saved;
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
  const CheckPlan plan = plan_check(shards.request());
  return publisher.publish(shards.request(), plan, merge_shards(plan.check, results));
}

}  // namespace fedq::cli
