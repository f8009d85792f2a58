#include "fedq/episodic/bonus.hpp"

#include "fedq/episodic/learning_rate.hpp"
#include "fedq/number/interval.hpp"
#include "weighted_roots.hpp"

namespace fedq {
namespace {

/// b_t = c sqrt(H^3 iota / t).
template <Scalar Number>
Bonus<Number> hoeffding(const Parameters& p) {
  const auto scale = from_real<Number>(p.c * sqrt(pow(Real(p.shape.horizon), 3) * p.iota));
  return [scale, roots = std::make_shared<const WeightedRoots<Number>>(p.shape.horizon)](
             const BonusQuery<Number>& query) { return scale * (*roots)(query.visits); };
}

/// Half of (17). The b_t that (18) and (19) add are defined by this sum, so they are never needed one by one.
template <Scalar Number>
Bonus<Number> bernstein(const Parameters& p) {
  const Real h = p.shape.horizon;
  const Real pairs = p.shape.pairs();
  return
      [half_c = from_rational<Number>(p.c / 2), horizon = from_real<Number>(h), h_iota = from_real<Number>(h * p.iota),
       offset = from_real<Number>(p.iota * (sqrt(pow(h, 7) * pairs) + sqrt(p.agents * pairs * pow(h, 6))))](
          const BonusQuery<Number>& query) {
        using std::sqrt;
        const auto t = Number(query.visits);
        const Number root = sqrt(h_iota / t);
        return half_c * lesser(root * sqrt(query.variance + horizon) + offset / t, root * horizon);
      };
}

template <Scalar Number>
Bonus<Number> variant(const Parameters& p) {
  return [p](const BonusQuery<Number>& query) {
    BonusInput input{{p.shape, p.agents, query.cell / p.shape.states, query.visits},
                     to_real(query.variance, 0),
                     to_real(from_rational<Number>(p.c), 0),
                     to_real(from_rational<Number>(p.iota), 0)};
    if (p.variant.cumulative_bonus) return from_real<Number>(p.variant.cumulative_bonus(input));
    Number bonus = query.old_bonus;
    for (input.visits = query.old_visits + 1; input.visits <= query.visits; ++input.visits) {
      const auto added = from_real<Number>(p.variant.bonus_per_visit(input));
      bonus = blend(p.shape.horizon, input.visits - 1, input.visits, bonus, added);
    }
    return bonus;
  };
}

}  // namespace

template <Scalar Number>
Bonus<Number> make_bonus(const Parameters& parameters) {
  validate(parameters);
  if constexpr (std::same_as<Number, Rational>) {
    return [enclosed = make_bonus<Interval>(parameters)](const BonusQuery<Rational>& query) {
      const Interval bonus =
          enclosed({query.cell, query.old_visits, query.visits, enclose(query.old_bonus), enclose(query.variance)});
      return round_up(upper_end(bonus), Integer(1) << 64);
    };
  } else {
    if (parameters.variant.has_bonus()) return variant<Number>(parameters);
    return parameters.properties().is_bernstein() ? bernstein<Number>(parameters) : hoeffding<Number>(parameters);
  }
}

template Bonus<double> make_bonus(const Parameters&);
template Bonus<Rational> make_bonus(const Parameters&);
template Bonus<Interval> make_bonus(const Parameters&);
template Bonus<Bracket> make_bonus(const Parameters&);

}  // namespace fedq
