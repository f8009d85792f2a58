#include "docket.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <filesystem>

#include "fedq/catalogue.hpp"
#include "fedq/number/text.hpp"
#include "learner_options.hpp"

namespace fedq::cli {
namespace {

claims::Point read_point(const std::string& text, const std::vector<claims::Claim>& chosen) {
  const auto* body = std::get_if<claims::OnPoints>(&chosen.front().body);
  if (chosen.size() != 1 || body == nullptr) refuse("give the id of one arithmetic claim");
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(","));
  claims::Point point;
  for (const auto& [name, least, most] : body->ranges) {
    const std::string prefix = fmt::format("{}=", name);
    const auto part = std::ranges::find_if(parts, [&](const std::string& given) { return given.starts_with(prefix); });
    if (part == parts.end()) refuse("{} needs {}, from {} to {}", chosen.front().id, name, least, most);
    point.push_back(parse_count(part->substr(prefix.size()), least, most));
    parts.erase(part);
  }
  if (!parts.empty()) refuse("{} is not a parameter of {}", quote(parts.front()), chosen.front().id);
  return point;
}

std::vector<claims::AnyCase> built_in_cases(const Arguments& arguments, claims::Effort effort,
                                            const claims::Overrides& overrides) {
  arguments.forbid(model_options, "without --mdp");
  if (const auto name = arguments.text("--case")) return {standard_case(*name, effort, overrides)};
  std::vector<claims::AnyCase> cases = standard_cases(effort, overrides);
  if (arguments.has("--algorithm")) {
    std::erase_if(cases, [&](const claims::AnyCase& any) {
      return std::holds_alternative<claims::Case>(any) != overrides.algorithm.has_value();
    });
  }
  return cases;
}

claims::AnyCase recorded_case(const Arguments& arguments, std::vector<std::string>& notes) {
  constexpr std::string_view reason = "to a trace, which states its own model and learner";
  arguments.forbid({"--mdp", "--case", "--search"}, reason);
  for (const auto names :
       {std::span<const std::string_view>(model_options), {episodic_options}, {robust_options}, {shared_options}}) {
    arguments.forbid(names, reason);
  }
  const double tolerance =
      arguments.has("--tolerance") ? to_double(arguments.number("--tolerance").value()) : screening_margin;
  if (tolerance < 0 || tolerance >= 1) refuse("the tolerance must be at least 0 and below 1");
  if (!std::filesystem::is_regular_file(arguments.text("--trace").value()))
    arguments.forbid({"--save"}, "to a trace that is not a file, and cannot be read again");
  trace::Reader reader(arguments.text("--trace").value());
  notes = reader.notes();
  return claims::read_case(reader, tolerance);
}

}  // namespace

CheckPlan plan_check(const Request& request) {
  const Arguments& arguments = request.arguments;
  const claims::Overrides overrides = read_overrides(arguments);
  if (arguments.text("--sampler") == "step")
    refuse("--sampler step does not apply to check, which uses the leap sampler or the exhaustive one");
  CheckPlan plan;
  claims::Docket& docket = plan.docket;
  docket.claims = select(catalogue(), arguments.words);
  docket.seed = arguments.seed();
  docket.effort =
      static_cast<claims::Effort>(arguments.choice("--effort", std::array{"quick"sv, "full"sv}).value_or(0));
  docket.only_path = arguments.count("--path", 0, limits::paths);
  docket.search = arguments.has("--search");
  docket.keeps_worst_cases = arguments.has("--save");
  docket.required = arguments.words;
  if (const auto point = arguments.text("--at"))
    docket.only_point = for_option("--at", [&] { return read_point(*point, docket.claims); });

  if (arguments.has("--trace")) {
    docket.cases = {recorded_case(arguments, plan.notes)};
  } else if (request.model) {
    arguments.forbid({"--case"}, "together with --mdp");
    require_options_for(request.model->mdp, arguments);
    docket.cases = cases_on(request.model->mdp, overrides);
    plan.notes = request.model->notes;
  } else {
    docket.cases = built_in_cases(arguments, docket.effort, overrides);
  }
  if (!arguments.has("--trace")) arguments.forbid({"--tolerance"}, "without --trace");

  const bool is_the_users = arguments.has_any(std::array{"--mdp"sv, "--trace"sv, "--case"sv}) ||
                            arguments.has_any(episodic_options) || arguments.has_any(robust_options) ||
                            arguments.has_any(shared_options);
  docket.runs_experiments = !is_the_users;
  if (is_the_users || docket.only_point)
    plan.standard = arguments.has("--strict") ? claims::Standard::strict : claims::Standard::unbroken;
  return plan;
}

}  // namespace fedq::cli
