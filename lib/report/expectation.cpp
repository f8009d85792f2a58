#include "fedq/report/expectation.hpp"

#include <fmt/ranges.h>

#include <ranges>
#include <set>

#include "fedq/io/input.hpp"
#include "io/json.hpp"

namespace fedq::reports {
namespace {

using claims::Verdict;

constexpr std::array best_first{Verdict::holds,    Verdict::undecided, Verdict::vacuous,
                                Verdict::outgrown, Verdict::violated,  Verdict::refuted};

bool is_unjudged(Verdict verdict) { return verdict == Verdict::vacuous || verdict == Verdict::undecided; }

Verdict read_verdict(json::Value value) {
  const auto named = [](Verdict verdict) { return name_of(verdict); };
  const auto* found = std::ranges::find(best_first, value.string(), named);
  if (found == best_first.end())
    value.refuse("{} is none of {}", quote(value.string()), fmt::join(best_first | std::views::transform(named), ", "));
  return *found;
}

}  // namespace

Expectation read_expectation(const std::string& path) {
  std::ifstream file = io::open_input(path);
  std::string text;
  io::read_text(file, path, std::nullopt, text);
  Expectation expectation{path};
  try {
    json::Document document;
    std::set<std::string_view> ids;
    for (const json::Value claim : document.parse(text, path).at("claims").filled_list()) {
      const json::Value id = claim.at("id");
      if (!ids.insert(id.string()).second) id.refuse("{} is listed twice", quote(id.string()));
      expectation.verdicts.emplace_back(id.string(), read_verdict(claim.at("verdict")));
    }
  } catch (const InputError& error) {
    refuse("{}; `expect` takes the JSON of an earlier check", error.what());
  }
  return expectation;
}

bool is_worse(Verdict was, Verdict is, Verdict expected) {
  if (is == was) return false;
  if (was == Verdict::holds || was == expected) return true;
  if (is == Verdict::holds || is == expected) return false;
  if (is_unjudged(is) && !is_unjudged(was)) return true;  // a failure that is no longer looked for is not mended
  return std::ranges::find(best_first, is) > std::ranges::find(best_first, was);
}

Comparison compare(const claims::Report& report, const Expectation& expectation) {
  Comparison comparison{expectation.name};
  std::map<std::string_view, Verdict> earlier(expectation.verdicts.begin(), expectation.verdicts.end());
  for (const claims::Result& result : report.results) {
    const auto was = earlier.extract(result.claim.id);
    if (was.empty()) {
      comparison.changes.push_back({result.claim.id, std::nullopt, result.verdict});
    } else if (was.mapped() != result.verdict) {
      comparison.changes.push_back({result.claim.id, was.mapped(), result.verdict,
                                    is_worse(was.mapped(), result.verdict, result.claim.expected)});
    }
  }
  for (const auto& [id, was] : earlier) comparison.changes.push_back({std::string(id), was, std::nullopt, true});
  return comparison;
}

std::string describe(const Change& change) {
  const std::string_view is = change.is ? name_of(*change.is) : "missing";
  return change.was ? fmt::format("was {}, and is now {}", name_of(*change.was), is) : fmt::format("is new: {}", is);
}

std::vector<std::string> Comparison::lines() const {
  std::vector<std::string> all;
  all.reserve(changes.size() + 1);
  for (const Change& change : changes) {
    const bool is_known = change.is.has_value();  // or else the id is only the file's
    all.push_back(fmt::format("{}: {} {}", change.is_worse ? "worse" : "changed",
                              is_known ? change.id : quote(change.id), describe(change)));
  }
  all.push_back(fmt::format("against {}: {} changed, {} for the worse", name, changes.size(),
                            std::ranges::count(changes, true, &Change::is_worse)));
  return all;
}

}  // namespace fedq::reports
