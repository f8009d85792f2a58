#include "check_plan.hpp"

#include <filesystem>

#include "fedq/episodic/simulation.hpp"
#include "fedq/mdp/families.hpp"
#include "learner.hpp"

namespace fedq::request {
namespace {

claims::Point read_point(const std::string& text, const std::vector<claims::Claim>& chosen) {
  const auto* body = chosen.front().on_points();
  if (chosen.size() != 1 || body == nullptr) refuse("give the id of one arithmetic claim");
  std::vector<std::string> parts = split_list(text);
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

std::vector<claims::RecordedCase> recorded_cases(const Request& request, std::vector<std::string>& notes) {
  const Settings& settings = request.settings;
  const std::vector<std::string>& traces = settings.traces;
  constexpr std::string_view reason = "to a trace, which states its own model and learner";
  settings.forbid({setting::mdp, setting::case_name, setting::search}, reason);
  for (const auto some : {setting::of_models, setting::of_episodic_runs, setting::of_robust_runs, setting::of_all_runs})
    settings.forbid(some, reason);
  if (request.model || request.attack || request.aggregator)
    refuse("a model, an attack or an aggregator does not apply {}", reason);
  if (traces.empty()) refuse("`trace`: give at least one file");
  const double tolerance =
      settings.has(setting::tolerance) ? to_double(settings.get(setting::tolerance).value()) : screening_margin;
  if (tolerance < 0 || tolerance >= 1) refuse("the tolerance must be at least 0 and below 1");
  if (traces.size() > 1) return claims::read_cases(traces, tolerance, &notes);
  if (!std::filesystem::is_regular_file(traces.front()))
    settings.forbid({setting::save}, "to a trace that is not a file, and cannot be read again");
  return {claims::read_case(traces.front(), tolerance, &notes)};
}

void choose_claims(const Request& request, const Papers& papers, claims::CheckRequest& check) {
  check.claims = request.claims;
  check.required = request.words;
  for (const claims::Claim& claim : request.claims) check.required.push_back(claim.id);
  if (!request.claims.empty() && request.words.empty()) return;
  std::ranges::move(claims::select({papers.claims.begin(), papers.claims.end()}, request.words),
                    std::back_inserter(check.claims));
}

}  // namespace

CheckPlan plan_check(const Request& given, const Papers& papers) {
  CheckPlan plan{.request = settled(given, "check"), .notes = given.notes};
  Request& request = plan.request;
  const Settings& settings = request.settings;
  if (request.model || settings.has(setting::mdp))
    request.model = model_of(request, settings.text(setting::mdp).value_or(""));
  claims::Subject subject{.case_name = settings.text(setting::case_name),
                          .overrides = read_overrides(request),
                          .strict = settings.has(setting::strict)};
  if (settings.text(setting::sampler) == "step")
    refuse("`sampler` step does not apply to check, which uses the leap sampler or the exhaustive one");
  claims::CheckRequest& check = plan.check;
  choose_claims(request, papers, check);
  check.seed = settings.seed();
  check.effort = static_cast<claims::Effort>(settings.get(setting::effort).value_or(0));
  check.only_path = settings.get(setting::path);
  check.search = settings.has(setting::search);
  check.keeps_worst_cases = settings.has(setting::save);
  check.waive = settings.has(setting::waive);
  if (const auto point = settings.text(setting::at))
    check.only_point = for_setting(setting::at, [&] { return read_point(*point, check.claims); });

  if (settings.has(setting::trace)) {
    subject.recorded = recorded_cases(request, plan.notes);
  } else if (request.model) {
    settings.forbid({setting::case_name}, "together with `mdp`");
    require_settings_for(request.model->mdp, request);
    subject.mdp = request.model->mdp;
    plan.notes = request.model->notes;
  } else {
    settings.forbid(setting::of_models, "without `mdp`");
    if (settings.has(setting::algorithm))
      subject.only_kind = subject.overrides.algorithm ? claims::Path::kind : claims::RobustPath::kind;
  }
  if (!settings.has(setting::trace)) settings.forbid({setting::tolerance}, "without `trace`");
  choose_cases(check, subject);
  return plan;
}

std::vector<claims::Case> cases_for_least_c(const CheckPlan& plan, const Papers& papers) {
  const Request& request = plan.request;
  std::vector<claims::Case> cases;
  const auto is_optimism = [&](const claims::Claim& claim) {
    return std::ranges::count(papers.on_optimism, claim.id) > 0;
  };
  if (!plan.check.search || request.has_own_learner() || !std::ranges::any_of(plan.check.claims, is_optimism))
    return cases;
  const claims::Overrides overrides = read_overrides(request);
  if (!overrides.algorithm.value_or(Algorithm())->has("c")) return cases;
  if (!request.model) {
    for (int horizon = 2; horizon <= 5; ++horizon) cases.push_back({.name = "coin-toss", .mdp = coin_toss(horizon)});
  } else if (const auto* mdp = std::get_if<EpisodicMdp>(&request.model->mdp)) {
    cases.push_back({.name = "the given model", .mdp = *mdp});
  }
  for (claims::Case& on : cases) {
    on.settings.episodes = 10'000;
    apply(overrides, on);
    const Parameters parameters = resolve(on.mdp.shape, on.settings);
    const auto paths = static_cast<double>(10 * papers.paths_for_least_c(parameters.delta));
    require_affordable(paths * forecast_seconds(on.mdp, parameters, limits::steps), "lower `episodes` or raise `delta`",
                       request.settings);
  }
  return cases;
}

}  // namespace fedq::request
