#include <fmt/ranges.h>

#include "commands.hpp"
#include "docket.hpp"
#include "fedq/catalogue.hpp"
#include "fedq/catalogue/least_c.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/mdp/families.hpp"
#include "fedq/report/gnuplot.hpp"
#include "fedq/report/junit.hpp"
#include "fedq/report/page.hpp"
#include "fedq/robust/simulation.hpp"
#include "learner_options.hpp"
#include "output.hpp"
#include "replay.hpp"

namespace fedq::cli {
namespace {

using reports::Json;

constexpr std::size_t most_claims_explained = 4;

/// The work of a case is cut to a budget, unless the user sets its paths. A path of Robust Fed-Q is never cut.
void require_affordable_paths(const claims::Docket& docket, const Arguments& arguments) {
  constexpr double claims_overhead = 30;  // judging a round against playing it, or an epoch against one agent's part
  constexpr Count most_recorded_rounds = 1'500'000;
  double seconds = 0;
  for (const claims::AnyCase& any : docket.cases) {
    if (const auto* on = std::get_if<claims::Case>(&any); on != nullptr && arguments.has("--paths")) {
      seconds +=
          static_cast<double>(on->paths) * claims_overhead *
          forecast_seconds(on->mdp, resolve(on->mdp.shape, on->settings), Sampling::leap, false, most_recorded_rounds);
    }
    if (const auto* on = std::get_if<claims::RobustCase>(&any);
        on != nullptr && docket.has_claims_on<claims::RobustPath>()) {
      seconds += static_cast<double>(std::max<Count>(1, on->paths)) * (1 + claims_overhead / on->settings.agents) *
                 forecast_seconds(on->mdp, resolve(on->mdp, on->settings), false);
    }
  }
  require_affordable(seconds, "lower --paths, --agents or --discount, or split it with --shard", arguments);
}

/// For a search on optimism: the cases on which the least c is measured.
std::vector<claims::Case> cases_for_least_c(const Request& request, const claims::Docket& docket) {
  std::vector<claims::Case> cases;
  const auto is_optimism = [](const claims::Claim& claim) {
    return claim.id == "lemma-f.1-lower" || claim.id == "x1-optimism";
  };
  if (!docket.search || !std::ranges::any_of(docket.claims, is_optimism)) return cases;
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

/// The least c that the runs needed, beside the proved one.
Json least_c(const Request& request, const claims::Docket& docket) {
  Json rows = Json::array();
  for (const claims::Case& on : cases_for_least_c(request, docket)) {
    const Real proved = proved_c(on.mdp.shape.horizon, on.settings.algorithm);
    rows.push_back({{"model", on.name},
                    {"horizon", on.mdp.shape.horizon},
                    {"delta", to_double(on.settings.delta)},
                    {"least_c", to_double(experiments::least_optimistic_c(on.mdp, on.settings, docket.seed))},
                    {"proved_c", to_double(proved)}});
  }
  return rows;
}

/// The learner's options as they were given; the rest are each case's own.
Json tuning_of(const Arguments& arguments) {
  Json tuning = Json::object();
  for (const auto& [name, value] : arguments.options) {
    if (is_learner_option(name)) tuning[name.substr(2)] = value;
  }
  return tuning;
}

/// The files and the printing of a report, for `check` and for `merge`.
class Publisher {
 public:
  explicit Publisher(const Arguments& arguments)
      : arguments_(arguments), outputs_(arguments), junit_(outputs_.open_option("--junit")) {
    if (const auto folder = arguments.text("--report")) page_ = &outputs_.open_in(*folder, "index.html");
    if (const auto folder = arguments.text("--save")) require_folder(*folder);
  }

  bool publish(const Request& request, const CheckPlan& plan, claims::Report report) {
    for (claims::Result& result : report.results) {
      for (auto* witness : {&result.counterexample, &result.worst_case}) {
        if (*witness) (*witness)->command = replay_command(result.claim, **witness, request.arguments);
      }
    }
    const Json tuning = tuning_of(request.arguments);
    const Json least = least_c(request, plan.docket);
    const std::string effort = request.arguments.text("--effort").value_or("quick");
    std::vector<std::string> notes{fmt::format("fedq {}, seed {}, effort {}", version, report.seed, effort)};
    for (const auto& [name, value] : tuning.items())
      notes.front() += fmt::format(", {} {}", name, value.get<std::string>());
    notes.insert(notes.end(), plan.notes.begin(), plan.notes.end());
    for (const Json& row : least) {
      notes.push_back(fmt::format("least c for optimism at delta {:g} on {}, H = {}: {:g}; proved from {:.3f}",
                                  row["delta"].get<double>(), row["model"].get<std::string>(),
                                  row["horizon"].get<int>(), row["least_c"].get<double>(),
                                  row["proved_c"].get<double>()));
    }

    if (junit_ != nullptr) junit_->write(reports::to_junit(report, plan.standard));
    if (page_ != nullptr) {
      const std::string subject = arguments_.text("--mdp").value_or(
          arguments_.text("--trace").value_or(request.model ? "a given model" : "the built-in cases"));
      page_->write(reports::to_page("The papers' claims on " + subject, notes, report, plan.standard));
    }
    if (const auto folder = arguments_.text("--save"))
      notes.push_back(fmt::format("replays saved in {}: {}", *folder, save_witnesses(*folder, report)));
    outputs_.commit();
    for (claims::Result& result : report.results) {
      if (!plan.docket.search) result.worst_case.reset();  // it was only to be saved
    }

    if (arguments_.has("--json") || request.arguments.has("--json")) {
      Json json{{"version", version}, {"seed", report.seed}, {"effort", effort},
                {"tuning", tuning},   {"notes", plan.notes}, {"claims", Json::array()}};
      for (const claims::Result& result : report.results)
        json["claims"].push_back(reports::to_json(result, plan.standard));
      if (!least.empty()) json["least_c"] = least;
      print(reports::to_line(json));
    } else {
      print(fmt::format("{}\n\n{}", fmt::join(notes, "\n"),
                        to_table(report, plan.standard, report.results.size() <= most_claims_explained)));
    }
    return report.is_acceptable(plan.standard);
  }

 private:
  int save_witnesses(const std::string& folder, const claims::Report& report) {
    int saved = 0;
    for (const claims::Result& result : report.results) {
      const auto& witness = result.counterexample ? result.counterexample : result.worst_case;
      if (!witness) continue;
      if (witness->on) outputs_.open_in(folder, result.claim.id + ".json").write(witness->model() + '\n');
      outputs_.open_in(folder, result.claim.id + ".sh").write(witness->command + '\n');
      ++saved;
    }
    return saved;
  }

  const Arguments& arguments_;
  Outputs outputs_;
  OutputFile* junit_;
  OutputFile* page_ = nullptr;
};

}  // namespace

bool run_check(const Arguments& arguments) {
  Request request{arguments};
  if (const auto source = arguments.text("--mdp")) request.model = arguments.model(*source);
  const auto shard = read_shard_option(arguments);
  const CheckPlan plan = plan_check(request);
  ProgressLine progress("judging");
  if (shard) {
    const std::string results = check_shard(plan.docket, shard->index, shard->count, std::ref(progress));
    ShardWriter writer(request, *shard);
    writer.write(results + '\n');
    writer.finish();
    return true;
  }
  require_affordable_paths(plan.docket, arguments);
  cases_for_least_c(request, plan.docket);  // refused now, if at all, and not after the work
  Publisher publisher(arguments);
  claims::Report report = check(plan.docket, std::ref(progress));
  progress.clear();
  return publisher.publish(request, plan, std::move(report));
}

bool merge_check(const ShardSet& shards, const Arguments& merge) {
  Publisher publisher(merge);
  std::vector<std::string> results;
  shards.for_each_line([&](const std::string& line) { results.push_back(line); });
  const CheckPlan plan = plan_check(shards.request());
  return publisher.publish(shards.request(), plan, merge_shards(plan.docket, results));
}

}  // namespace fedq::cli
