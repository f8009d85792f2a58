#include "check_plan.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <filesystem>

#include "fedq/catalogue.hpp"
#include "fedq/number/text.hpp"
#include "learner_options.hpp"

namespace fedq::cli {
namespace {

claims::Point read_point(const std::string& text, const std::vector<claims::Claim>& chosen) {
  const auto* body = chosen.front().on_points();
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

claims::RecordedCase recorded_case(const Arguments& arguments, std::vector<std::string>& notes) {
  constexpr std::string_view reason = "to a trace, which states its own model and learner";
  arguments.forbid({option::mdp, option::case_name, option::search}, reason);
  for (const auto names : {std::span<const Option>(option::of_models),
                           {option::of_episodic_runs},
                           {option::of_robust_runs},
                           {option::of_all_runs}}) {
    arguments.forbid(names, reason);
  }
  const double tolerance =
      arguments.has(option::tolerance) ? to_double(arguments.get(option::tolerance).value()) : screening_margin;
  if (tolerance < 0 || tolerance >= 1) refuse("the tolerance must be at least 0 and below 1");
  if (!std::filesystem::is_regular_file(arguments.text(option::trace).value()))
    arguments.forbid({option::save}, "to a trace that is not a file, and cannot be read again");
  trace::Reader reader(arguments.text(option::trace).value());
  notes = reader.notes();
  return claims::read_case(reader, tolerance);
}

}  // namespace

CheckPlan plan_check(const Request& request) {
  const Arguments& arguments = request.arguments;
  claims::Subject subject{.case_name = arguments.text(option::case_name),
                          .overrides = read_overrides(arguments),
                          .strict = arguments.has(option::strict)};
  if (arguments.text(option::sampler) == "step")
    refuse("--sampler step does not apply to check, which uses the leap sampler or the exhaustive one");
  CheckPlan plan;
  claims::CheckRequest& check = plan.check;
  check.claims = select(catalogue(), arguments.words);
  check.seed = arguments.seed();
  check.effort = static_cast<claims::Effort>(arguments.get(option::effort).value_or(0));
  check.only_path = arguments.get(option::path);
  check.search = arguments.has(option::search);
  check.keeps_worst_cases = arguments.has(option::save);
  check.required = arguments.words;
  if (const auto point = arguments.text(option::at))
    check.only_point = for_option(option::at.name, [&] { return read_point(*point, check.claims); });

  if (arguments.has(option::trace)) {
    subject.recorded = recorded_case(arguments, plan.notes);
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

}  // namespace fedq::cli
