#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <map>

#include "draft.hpp"
#include "fedq/mdp/families.hpp"
#include "fedq/number/text.hpp"

namespace fedq {
namespace {

/// The NAME=VALUE pairs after the colon, over the family's defaults. An empty default means that there is none.
class Parameters {
 public:
  using Values = std::map<std::string_view, std::string>;

  Parameters(Values defaults, const std::string& given) : values_(std::move(defaults)) {
    std::vector<std::string_view> known;
    for (const auto& [name, value] : values_) known.push_back(name);
    std::vector<std::string> pairs;
    if (!given.empty()) boost::split(pairs, given, boost::is_any_of(","));
    std::vector<std::string> seen;
    for (const std::string& pair : pairs) {
      const std::size_t equals = pair.find('=');
      if (equals == std::string::npos) refuse("{} is not NAME=VALUE", quote(pair));
      const std::string name = boost::trim_copy(pair.substr(0, equals));
      const auto entry = values_.find(name);
      if (entry == values_.end()) refuse("unknown parameter {}{}", quote(name), did_you_mean(name, known));
      if (std::ranges::count(seen, name) > 0) refuse("{} is given twice", name);
      seen.push_back(name);
      entry->second = pair.substr(equals + 1);
    }
  }

  void set_horizon(int horizon) { values_["H"] = std::to_string(horizon); }
  [[nodiscard]] Rational number(std::string_view name) const { return parse_rational(text(name)); }
  [[nodiscard]] int size(std::string_view name) const {
    return static_cast<int>(parse_count(text(name), 1, limits::triples));
  }
  [[nodiscard]] Shape shape() const { return {size("H"), size("S"), size("A")}; }
  [[nodiscard]] std::uint64_t seed() const { return parse_count(text("seed"), 0, std::numeric_limits<Count>::max()); }

 private:
  [[nodiscard]] const std::string& text(std::string_view name) const {
    if (values_.at(name).empty()) refuse("the parameter {} is missing", name);
    return values_.at(name);
  }

  Values values_;
};

struct Family {
  std::string_view name;
  Parameters::Values defaults;
  EpisodicMdp (*make)(const Parameters&);
};

Draft read_family(std::string_view source, const ModelOptions& options) {
  static const Parameters::Values with_gap{{"H", ""}, {"S", ""}, {"A", ""}, {"gap", ""}};
  static const std::vector<Family> families{
      {"random",
       {{"H", ""}, {"S", ""}, {"A", ""}, {"seed", "0"}},
       [](const Parameters& given) { return random_mdp(given.shape(), given.seed()); }},
      {"gap",
       {{"H", ""}, {"S", ""}, {"A", ""}, {"gap", ""}, {"seed", "0"}},
       [](const Parameters& given) { return gap_mdp(given.shape(), given.number("gap"), given.seed()); }},
      {"riverswim",
       {{"H", ""}, {"S", "6"}},
       [](const Parameters& given) { return river_swim(given.size("H"), given.size("S")); }},
      {"grid",
       {{"H", ""}, {"N", "4"}, {"slip", "1/5"}},
       [](const Parameters& given) { return slippery_grid(given.size("H"), given.size("N"), given.number("slip")); }},
      {"forest",
       {{"H", ""}, {"S", "3"}, {"fire", "1/10"}},
       [](const Parameters& given) { return forest(given.size("H"), given.size("S"), given.number("fire")); }},
      {"coin-toss", {{"H", ""}}, [](const Parameters& given) { return coin_toss(given.size("H")); }},
      {"flat", with_gap, [](const Parameters& given) { return flat_mdp(given.shape(), given.number("gap")); }},
      {"trap", with_gap, [](const Parameters& given) { return trap_mdp(given.shape(), given.number("gap")); }},
      {"coins", with_gap, [](const Parameters& given) { return coins_mdp(given.shape(), given.number("gap")); }},
      {"two-state",
       {{"H", ""}, {"A", "2"}, {"bias", ""}},
       [](const Parameters& given) { return two_state_mdp(given.size("H"), given.size("A"), given.number("bias")); }},
  };

  const std::string_view name = source.substr(0, source.find(':'));
  const auto family = std::ranges::find(families, name, &Family::name);
  if (family == families.end()) {
    std::vector<std::string_view> names(families.size());
    std::ranges::transform(families, names.begin(), &Family::name);
    refuse("no such file, named model or family; the families are {}", fmt::format("{}", fmt::join(names, ", ")));
  }
  const bool is_discounted = options.discount && *options.discount != 1;
  if (is_discounted &&
      std::ranges::count(std::to_array<std::string_view>({"gap", "coin-toss", "trap", "coins", "two-state"}), name) > 0)
    refuse("the {} family is episodic only; leave out `discount`", name);
  Parameters given(family->defaults, std::string(source.substr(std::min(source.size(), name.size() + 1))));
  if (options.horizon || options.discount) given.set_horizon(options.horizon.value_or(1));
  Draft draft{.tables = family->make(given)};
  if (!options.discount) draft.horizon = draft.tables.shape.horizon;
  return draft;
}

}  // namespace

Mdp built_in_mdp(const std::string& name, const ModelOptions& options) {
  // Each was made to reach something that a random model does not.
  static const std::map<std::string_view, std::string_view> named_models{
      // The next state is a fair coin, and decides the last reward: the most noise that two steps can hold.
      {"lottery", R"({"horizon": 2, "initial": [1, 0], "rewards": [[[0, 0], [0, 0]], [[0, 0], [1, 0]]],
                    "transitions": [[[0.5, 0.5], [0.5, 0.5]], [[0.5, 0.5], [0.5, 0.5]]]})"},
      // One small gap among large ones, so that all four types of trigger occur.
      {"four-types", R"({"horizon": 2, "rewards": [[[1, 0], [1, 0]], [[1, 0], ["1/64", 0]]],
                       "transitions": [[[0.5, 0.5], [0.5, 0.5]], [[0.5, 0.5], [0.5, 0.5]]]})"},
      // A G-MDP with a tie in a state that the optimal policy never visits. The way there costs so little that a
      // learner takes it long past i1.
      {"off-support", R"({"horizon": 2, "initial": [1, 0], "rewards": [[[0.5, "95/128"], [0, 0]], [[1, 0], [0.5, 0.5]]],
                        "transitions": [[[1, 0], [0.5, 0.5]], [[0, 1], [0, 1]]]})"},
      // Enough actions for Theorem 3.3 to beat the bound that needs no gap, even at M = 1.
      {"wide-bandit", R"({"horizon": 1, "rewards": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, "9/10"]],
                        "transitions": [[[1], [1], [1], [1], [1], [1], [1], [1], [1], [1], [1], [1], [1], [1], [1], [1]]]})"},
      // The examples of docs/errata.md.
      {"one-state", R"({"horizon": 2, "rewards": [[1, 0]], "transitions": [[[1], [1]]]})"},
      {"tied-arms", R"({"horizon": 1, "rewards": [[0.5, 0.5, 0]], "transitions": [[[1], [1], [1]]]})"},
      {"tied-roads", R"({"horizon": 2, "initial": [1, 0], "rewards": [[[0, 0], [0, 0]], [[1, 0], [1, 0]]],
                       "transitions": [[[1, 0], [0, 1]], [[1, 0], [0, 1]]]})"},
      {"swap", R"({"discount": 0.5, "rewards": [[0], [0]], "transitions": [[[0, 1]], [[1, 0]]]})"},
      {"coin", R"({"discount": 0.5, "rewards": [[1, 0], [-1, -1]],
                 "transitions": [[[0.5, 0.5], [0.25, 0.75]], [[0.5, 0.5], [0, 1]]]})"},
  };

  if (const auto model = named_models.find(name); model != named_models.end())
    return parse_mdp(model->second, name, options).mdp;
  return named(name, [&] { return finish(read_family(name, options), options); }).mdp;
}

}  // namespace fedq
