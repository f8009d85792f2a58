#include "axis.hpp"

#include <fmt/ranges.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <filesystem>
#include <set>

#include "fedq/io/input.hpp"

namespace fedq::reports {
namespace {

constexpr Count most_swept_values = 1'000;

/// "flat:H=2,S=3" with H = 4 is "flat:S=3,H=4".
std::string family_with(const std::string& family, const std::string& name, const Rational& value) {
  const std::size_t colon = std::min(family.find(':'), family.size());
  std::vector<std::string> pairs;
  if (colon + 1 < family.size()) boost::split(pairs, family.substr(colon + 1), boost::is_any_of(","));
  std::erase_if(pairs,
                [&](const std::string& pair) { return boost::trim_copy(pair.substr(0, pair.find('='))) == name; });
  pairs.push_back(name + '=' + to_text(value));
  return fmt::format("{}:{}", family.substr(0, colon), fmt::join(pairs, ","));
}

}  // namespace

bool is_of_the_run(const Axis& axis) {
  return axis.name == "agents" || axis.name == "episodes" || axis.name == "samples" || axis.name == "byzantine";
}

void validate_axis(const Axis& axis) {
  if (axis.values.empty() || std::ssize(axis.values) > most_swept_values)
    refuse("a sweep takes from 1 to {} values", most_swept_values);
  std::set<Rational> seen;
  for (const Rational& value : axis.values) {
    if (!seen.insert(value).second) refuse("the value {} is given twice", quote(to_text(value)));
  }
}

std::vector<LoadedMdp> models_along(const Axis& axis, const std::string& source, const ModelOptions& options,
                                    std::istream& standard_input) {
  validate_axis(axis);
  if (is_of_the_run(axis)) return {load_mdp(source, options, standard_input)};
  const bool is_of_any_model = axis.name == "discount" || axis.name == "horizon";
  std::error_code ignored;
  const bool is_file = source == "-" || std::filesystem::exists(source, ignored);
  if (is_file && !is_of_any_model) {
    refuse(
        "a model file has no parameter {}; it can be swept over agents, episodes, samples, byzantine, discount or "
        "horizon",
        quote(axis.name));
  }
  if (axis.name == "H" && (options.horizon || options.discount))
    refuse("H is swept; leave out `horizon` and `discount`");
  const std::string name = source == "-" ? "standard input" : source;
  std::string text;  // a pipe can be read only once
  if (source == "-") {
    io::read_text(standard_input, name, std::nullopt, text);
  } else if (is_file) {
    std::ifstream file = io::open_input(source);
    io::read_text(file, name, std::nullopt, text);
  }
  std::vector<LoadedMdp> models;
  models.reserve(axis.values.size());
  for (const Rational& value : axis.values) {
    models.push_back(at_point(axis, value, [&]() -> LoadedMdp {
      ModelOptions own = options;
      if (axis.name == "discount") set_swept(own.discount, axis, value);
      if (axis.name == "horizon") set_swept(own.horizon, axis, value, 1, limits::horizon);
      if (is_file) return parse_mdp(text, name, own);
      return {built_in_mdp(is_of_any_model ? source : family_with(source, axis.name, value), own)};
    }));
  }
  return models;
}

}  // namespace fedq::reports
