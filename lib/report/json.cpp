#include "fedq/report/json.hpp"

#include <fmt/format.h>

#include "fedq/core/version.hpp"
#include "line.hpp"

namespace fedq::reports {
namespace {

/// JSON has no NaN or infinity, so those are spelt as in a trace. Whole numbers are written whole.
Json number(double x) {
  if (!std::isfinite(x)) return fmt::format("{}", x);
  return x == std::floor(x) && std::abs(x) < 0x1p53 ? Json(static_cast<Count>(x)) : Json(x);
}

Json ratio(const std::optional<claims::Tightest>& tightest) { return tightest ? Json(tightest->ratio) : Json(); }

Json as_json(const claims::Extent& extent, const claims::Claim& claim) {
  if (extent.rounds == 0) return {};
  Json json{{"rounds", extent.rounds}};
  if (extent.reach > 0) json[claim.is_on(claims::Path::kind) ? "episodes" : "samples"] = extent.reach;
  return json;
}

Json as_json(const claims::Witness& witness) {
  return {{"what", witness.what},
          {"path", witness.path},
          {"mdp", witness.model.empty() ? Json() : Json::parse(witness.model)},
          {"rate", witness.rate},
          {"command", witness.command}};
}

Json as_json(const claims::Climb& climb) {
  Json json{{"name", climb.ladder.name},      {"parameter", climb.ladder.parameter}, {"slope", climb.slope.slope},
            {"low", number(climb.slope.low)}, {"high", number(climb.slope.high)},    {"trend", name_of(climb.trend)}};
  if (climb.ladder.is_logarithmic)
    json["in_logarithm"] = {
        {"slope", climb.judged.slope}, {"low", number(climb.judged.low)}, {"high", number(climb.judged.high)}};
  if (climb.left) json.update({{"left", *climb.left}, {"order", climb.order.value()}});
  for (const claims::Reading& at : climb.readings)
    json["rungs"].push_back({{"value", number(at.value)}, {"paths", at.paths}, {"ratio", at.ratio}});
  return json;
}

Json as_json(const oracle::Divergence& d) {
  Json json{{"rule", name_of(d.rule)}, {"round", d.round}};
  for (const auto& [name, index] : d.indices()) json[name] = index;
  json.update({{"quantity", d.quantity},
               {"expected", number(d.expected)},
               {"found", number(d.found)},
               {"equation", d.equation},
               {"inputs", Json::object()},
               {"hint", d.hint}});
  for (const auto& [name, value] : d.inputs) json["inputs"][name] = number(value);
  return json;
}

Json as_json(const Comparison& comparison) {
  const auto named = [](std::optional<claims::Verdict> verdict) { return verdict ? Json(name_of(*verdict)) : Json(); };
  Json json = Json::array();
  for (const auto& [id, was, is, is_worse] : comparison.changes)
    json.push_back({{"id", id}, {"was", named(was)}, {"is", named(is)}, {"worse", is_worse}});
  return json;
}

Json as_json(const claims::Claim& claim) {
  return {{"id", claim.id},
          {"source", claim.source},
          {"statement", claim.statement},
          {"kind", name_of(claim.kind)},
          {"conditions", conditions_of(claim)},
          {"rests_on", claim.rests_on},
          {"expected", name_of(claim.expected)}};
}

Json as_json(const claims::Finding& finding, const claims::Claim& claim) {
  const claims::Setting& setting = finding.setting;
  Json json{{"case", finding.case_name},
            {"verdict", name_of(finding.verdict)},
            {"sizes", Json::object()},
            {"delta", setting.delta ? Json(*setting.delta) : Json()},
            {"allowance", number(finding.allowance)},
            {"paths", finding.paths},
            {"failures", finding.failures},
            {"cut_paths", finding.cut_paths},
            {"up_to", as_json(finding.extent, claim)},
            {"tightest", ratio(finding.tightest)},
            {"reason", finding.reason},
            {"waived", finding.waived}};
  for (const auto& [letter, size] : setting.sizes) json["sizes"][letter] = size;
  return json;
}

Json as_json(const claims::Result& result, claims::Standard standard) {
  Json json{{"id", result.claim.id},
            {"verdict", name_of(result.verdict)},
            {"expected", name_of(result.claim.expected)},
            {"acceptable", is_acceptable(result, standard)},
            {"kind", name_of(result.claim.kind)},
            {"cases", result.cases},
            {"paths", result.paths},
            {"up_to", as_json(result.extent, result.claim)},
            {"tightest", ratio(result.tightest)},
            {"reason", result.reason},
            {"waived", result.waived},
            {"first_broken", result.first_broken}};
  if (const auto& tightest = result.tightest) {
    json["tightest_at"] = tightest->where;
    json["tightest_sides"] = {{"left", {{"name", tightest->sides.left}, {"value", tightest->left}}},
                              {"right", {{"name", tightest->sides.right}, {"value", tightest->right}}}};
  }
  if (const claims::Coverage* coverage = result.coverage())
    json["points"] = {
        {"tried", coverage->tried}, {"of", number(coverage->all)}, {"outside", !coverage->outside.empty()}};
  if (result.constant) json["constant"] = *result.constant;
  if (!result.claim.repair.empty()) json["repair"] = result.claim.repair;
  if (result.claim.kind == claims::Kind::big_o) json["ladders"] = Json::array();
  for (const claims::Climb& climb : result.ladders) json["ladders"].push_back(as_json(climb));
  if (result.counterexample) json["counterexample"] = as_json(*result.counterexample);
  if (result.worst_case) json["worst_case"] = as_json(*result.worst_case);
  json["findings"] = Json::array();
  for (const claims::Finding& finding : result.findings) json["findings"].push_back(as_json(finding, result.claim));
  return json;
}

Json as_json(const oracle::Verification& v, const Rational& tolerance, const std::vector<std::string>& notes) {
  Json json{{"version", version()},
            {"tolerance", to_double(tolerance)},
            {"notes", notes},
            {"verdict", name_of(v.verdict)},
            {"reason", v.reason},
            {"rounds", v.rounds},
            {"rules", Json::object()},
            {"updates",
             {{"case_1", v.case_1_updates},
              {"case_2", v.case_2_updates},
              {"variance_branch", v.variance_updates},
              {"unjudged", v.unjudged_updates}}},
            {"drift", number(v.drift)},
            {"divergences", Json::array()}};
  json["declared"] = v.declared;
  json["blind_to"] = Json::array();
  for (const oracle::KnownSlip& slip : v.blind_to)
    json["blind_to"].push_back({{"id", slip.id}, {"name", slip.name}, {"remedy", slip.remedy}});
  for (const std::string& note : v.notes) json["notes"].push_back(note);
  if (!v.has_cases) json["updates"] = {{"checked", v.updates}, {"unjudged", v.unjudged_updates}};
  for (const auto& [rule, status] : v.rules) json["rules"][name_of(rule)] = name_of(status);
  for (const oracle::Divergence& divergence : v.divergences) json["divergences"].push_back(as_json(divergence));
  return json;
}

}  // namespace

std::vector<std::string> Heading::lines(const claims::Report& report) const {
  std::vector<std::string> all{fmt::format("fedq {}, seed {}, effort {}", version(), report.seed, effort)};
  for (const auto& [name, value] : tuning) all.front() += fmt::format(", {} {}", name, value);
  all.insert(all.end(), notes.begin(), notes.end());
  for (const LeastC& row : least_c) {
    all.push_back(fmt::format("least c for optimism at delta {:g} on {}, H = {}: {:g}; proved from {:.3f}", row.delta,
                              row.model, row.horizon, row.least_c, row.proved_c));
  }
  return all;
}

std::string to_json(const std::vector<claims::Claim>& claims) {
  Json json{{"version", version()}};
  for (const claims::Claim& claim : claims) json["claims"].push_back(as_json(claim));
  return to_line(json);
}

std::string to_json(const claims::Report& report, const Heading& heading) {
  Json json{{"version", version()},     {"seed", report.seed},    {"effort", heading.effort},
            {"tuning", Json::object()}, {"notes", heading.notes}, {"claims", Json::array()}};
  for (const auto& [name, value] : heading.tuning) json["tuning"][name] = value;
  for (const claims::Result& result : report.results) json["claims"].push_back(as_json(result, report.standard));
  if (heading.comparison) json["changes"] = as_json(*heading.comparison);
  for (const auto& [model, horizon, delta, least, proved] : heading.least_c) {
    json["least_c"].push_back(
        {{"model", model}, {"horizon", horizon}, {"delta", delta}, {"least_c", least}, {"proved_c", proved}});
  }
  return to_line(json);
}

std::string to_json(const oracle::Verification& v, const Rational& tolerance, const std::vector<std::string>& notes) {
  return to_line(as_json(v, tolerance, notes));
}

std::string to_json(const oracle::Drive& drive, const std::string& trace_file) {
  Json json = as_json(drive, drive.tolerance, {});
  json.update({{"runs", drive.runs},
               {"reached", drive.reached},
               {"not_reached", drive.not_reached},
               {"failing_run", drive.failing_run},
               {"failure", drive.failure},
               {"trace_file", trace_file}});
  return to_line(json);
}

}  // namespace fedq::reports
