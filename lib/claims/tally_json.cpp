#include <nlohmann/json.hpp>

#include "fedq/core/error.hpp"
#include "fedq/number/text.hpp"
#include "tally.hpp"

template <>
struct nlohmann::adl_serializer<fedq::Rational> {
  static void to_json(json& out, const fedq::Rational& x) { out = fedq::to_text(x); }
  static void from_json(const json& in, fedq::Rational& x) { x = fedq::parse_rational(in.get<std::string>()); }
};

template <std::semiregular T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& x) { out = x ? json(*x) : json(); }
  static void from_json(const json& in, std::optional<T>& x) {
    if (!in.is_null()) x = in.get<T>();
  }
};

namespace fedq::claims {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sides, left, right)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tightest, ratio, left, right, where, path, sides)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ratios, paths, sum, square_sum, left_sum, order_sum, greatest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Extent, rounds, reach)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, paths, nontrivial, nontrivial_on_event, failed, failed_on_event, unresolved,
                                   screened, event_missed, event_unknown, cut_short, extent, partial, note, tightest,
                                   ratios, skipped, failing_path, failing_round, failure, nonzero_means, mean_paths,
                                   mean_sum, mean_square_sum, mean_range, failure_probability, exact_mean,
                                   exact_mean_text)

std::string to_json(const Tallies& tallies) { return nlohmann::json(tallies).dump(); }

Tallies tallies_from_json(const std::string& text) {
  try {
    return nlohmann::json::parse(text).get<Tallies>();
  } catch (const nlohmann::json::exception& error) {
    refuse("a shard is damaged: {}", error.what());
  }
}

}  // namespace fedq::claims
