#include "fedq/robust/attack.hpp"

#include <numeric>

#include "fedq/core/error.hpp"
#include "fedq/number/text.hpp"
#include "fedq/robust/server.hpp"

namespace fedq::robust {
namespace {

/// An attack in which all Byzantine agents send the same number.
Attack in_unison(std::string_view name, const std::invocable<const View<double>&> auto& choose) {
  return {std::string(name), [choose]<Ordered Number>(const View<Number>& view, std::span<Message<Number>> messages) {
            std::ranges::fill(messages, Message<Number>{choose(view)});
          }};
}

/// Of two messages, the one that leaves the new Q further from Q* if all Byzantine agents send it.
template <Ordered Number>
Number more_harmful(const View<Number>& view, const Number& low, const Number& high) {
  std::vector<Message<Number>> messages;
  messages.reserve(view.honest.size());
  for (const Number& honest : view.honest) messages.push_back({honest});
  const auto harm = [&](const Number& forged) {
    using std::abs;
    std::fill_n(messages.begin(), view.byzantine, Message<Number>{forged});
    return abs(relax(view.q, median_of_means<Number>(messages, view.buckets).value, view.alpha) - view.q_star);
  };
  return harm(low) > harm(high) ? low : high;
}

Attack attack_named(std::string_view name, const Rational& size) {
  if (name == "none") return {};
  if (name == "huge") {
    return in_unison(name, [size]<Ordered Number>(const View<Number>&) { return from_rational<Number>(size); });
  }
  if (name == "edge") {
    return in_unison(name, [](const auto& view) {
      const auto [least, most] = std::ranges::minmax(view.honest.subspan(view.byzantine));
      return more_harmful(view, least, most);
    });
  }
  if (name == "worst") {
    // The median rises with each message, so the worst case pushes every spoiled bucket past all the others.
    return in_unison(name, []<Ordered Number>(const View<Number>& view) {
      const auto [least, most] = std::ranges::minmax(view.honest);
      const Number reach = (most - least + 1) * Number(std::ssize(view.honest));
      return more_harmful<Number>(view, least - reach, most + reach);
    });
  }
  if (name == "steer") {
    return in_unison(name, [size]<Ordered Number>(const View<Number>& view) {
      const Number others = std::accumulate(view.honest.begin() + view.byzantine, view.honest.end(), Number{});
      return (Number(std::ssize(view.honest)) * from_rational<Number>(size) - others) / view.byzantine;
    });
  }
  if (name == "flip") {
    return {"flip", [](const auto& view, auto messages) {
              for (int agent = 0; agent < view.byzantine; ++agent) messages[agent] = {-view.honest[agent]};
            }};
  }
  if (name != "nan") refuse("unknown attack {}{}", quote(name), did_you_mean(name, attack_names));
  return {"nan", [](const auto& view, auto messages) {
            constexpr std::array kinds{Finiteness::nan, Finiteness::inf, Finiteness::minus_inf};
            for (int agent = 0; agent < view.byzantine; ++agent)
              messages[agent].kind = kinds.at((agent + view.pair) % 3);
          }};
}

}  // namespace

Attack make_attack(std::string_view name, const Rational& size) {
  if (abs(size) > power(10, 300)) refuse("the size of an attack is past the limit of 1e300");
  Attack attack = attack_named(name, size);
  attack.size = size;
  return attack;
}

}  // namespace fedq::robust
