#include "fedq/report/json.hpp"

#include <fmt/format.h>

namespace fedq::reports {
namespace {

/// JSON has no NaN or infinity, so those are spelt as in a trace. Whole numbers are written whole.
Json number(double x) {
  if (!std::isfinite(x)) return fmt::format("{}", x);
  return x == std::floor(x) && std::abs(x) < 0x1p53 ? Json(static_cast<Count>(x)) : Json(x);
}

Json ratio(const std::optional<claims::Tightest>& tightest) { return tightest ? Json(tightest->ratio) : Json(); }

Json to_json(const claims::Extent& extent, const claims::Claim& claim) {
  if (extent.rounds == 0) return {};
  Json json{{"rounds", extent.rounds}};
  if (extent.reach > 0)
    json[std::holds_alternative<claims::OnPaths>(claim.body) ? "episodes" : "samples"] = extent.reach;
  return json;
}

Json to_json(const claims::Witness& witness) {
  return {{"what", witness.what},
          {"path", witness.path},
          {"mdp", witness.on ? Json::parse(witness.model()) : Json()},
          {"rate", witness.rate},
          {"command", witness.command}};
}

Json to_json(const oracle::Divergence& d) {
  Json json{{"rule", name_of(d.rule)}, {"round", d.round}};
  for (const auto& [name, index] :
       {std::pair{"agent", d.agent}, {"step", d.step}, {"state", d.state}, {"action", d.action}}) {
    if (index >= 0) json[name] = index;
  }
  json.update({{"quantity", d.quantity},
               {"expected", number(d.expected)},
               {"found", number(d.found)},
               {"equation", d.equation},
               {"inputs", Json::object()},
               {"hint", d.hint}});
  for (const auto& [name, value] : d.inputs) json["inputs"][name] = number(value);
  return json;
}

}  // namespace

std::string to_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'; }

Json to_json(const claims::Claim& claim) {
  return {{"id", claim.id},
          {"source", claim.source},
          {"statement", claim.statement},
          {"kind", name_of(claim.kind)},
          {"conditions", conditions_of(claim)},
          {"expected", name_of(claim.expected)}};
}

Json to_json(const claims::Result& result, claims::Standard standard) {
  Json json{{"id", result.claim.id},
            {"verdict", name_of(result.verdict)},
            {"expected", name_of(result.claim.expected)},
            {"acceptable", is_acceptable(result, standard)},
            {"kind", name_of(result.claim.kind)},
            {"cases", result.cases},
            {"paths", result.paths},
            {"up_to", to_json(result.extent, result.claim)},
            {"tightest", ratio(result.tightest)},
            {"reason", result.reason}};
  if (result.tightest) json["tightest_at"] = result.tightest->where;
  if (result.constant) json["constant"] = *result.constant;
  if (result.counterexample) json["counterexample"] = to_json(*result.counterexample);
  if (result.worst_case) json["worst_case"] = to_json(*result.worst_case);
  json["findings"] = Json::array();
  for (const claims::Finding& finding : result.findings) {
    json["findings"].push_back({{"case", finding.case_name},
                                {"verdict", name_of(finding.verdict)},
                                {"paths", finding.paths},
                                {"cut_paths", finding.cut_paths},
                                {"up_to", to_json(finding.extent, result.claim)},
                                {"tightest", ratio(finding.tightest)},
                                {"reason", finding.reason}});
  }
  return json;
}

Json to_json(const oracle::Verification& v) {
  Json json{{"verdict", name_of(v.verdict)},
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
  for (const auto& [rule, status] : v.rules) json["rules"][name_of(rule)] = name_of(status);
  for (const oracle::Divergence& divergence : v.divergences) json["divergences"].push_back(to_json(divergence));
  return json;
}

}  // namespace fedq::reports
