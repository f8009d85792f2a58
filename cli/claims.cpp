#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "commands.hpp"
#include "fedq/catalogue.hpp"
#include "fedq/report/json.hpp"
#include "output.hpp"

namespace fedq::cli {
namespace {

std::string markdown_cell(std::string text) {
  for (const char* special : {"|", "*", "_", "<"}) boost::replace_all(text, special, std::string("\\") + special);
  return text;
}

}  // namespace

bool run_claims(const Arguments& arguments) {
  const std::vector<claims::Claim> chosen = select(catalogue(), arguments.words);
  if (arguments.has("--json")) {
    arguments.forbid({"--markdown"}, "together with --json");
    reports::Json json{{"version", version}};
    for (const claims::Claim& claim : chosen) json["claims"].push_back(reports::to_json(claim));
    print(reports::to_line(json));
    return true;
  }
  const bool markdown = arguments.has("--markdown");
  if (markdown) print("| Id | Source | Statement | Kind | Conditions |\n|---|---|---|---|---|\n");
  for (const claims::Claim& claim : chosen) {
    const std::string conditions = fmt::format("{}", fmt::join(conditions_of(claim), "; "));
    const std::string kind = fmt::format("{}{}", name_of(claim.kind),
                                         claim.expected == claims::Verdict::refuted ? ", expected to be refuted" : "");
    if (markdown) {
      print(fmt::format("| `{}` | {} | {} | {} | {} |\n", claim.id, claim.source, markdown_cell(claim.statement), kind,
                        markdown_cell(conditions)));
    } else {
      print(fmt::format("{} ({}; {})\n  {}\n", claim.id, claim.source, kind, claim.statement));
      print(conditions.empty() ? "\n" : fmt::format("  Conditions: {}.\n\n", conditions));
    }
  }
  return true;
}

}  // namespace fedq::cli
