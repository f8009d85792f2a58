#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <map>

#include "fedq/mdp/families.hpp"
#include "fedq/number/text.hpp"
#include "reader.hpp"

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

std::vector<Family> families() {
  return {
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
  };
}

}  // namespace

std::optional<Draft> read_family(std::string_view source, const ModelOptions& options) {
  const std::string_view name = source.substr(0, source.find(':'));
  const std::vector<Family> known = families();
  const auto family = std::ranges::find(known, name, &Family::name);
  if (family == known.end()) return std::nullopt;
  if (options.discount && (name == "gap" || name == "coin-toss"))
    refuse("the {} family is episodic only; leave out `discount`", name);
  Parameters given(family->defaults, std::string(source.substr(std::min(source.size(), name.size() + 1))));
  if (options.horizon || options.discount) given.set_horizon(options.horizon.value_or(1));
  Draft draft{.tables = family->make(given)};
  draft.horizon = draft.tables.shape.horizon;
  return draft;
}

}  // namespace fedq
