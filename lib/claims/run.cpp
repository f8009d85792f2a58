#include "fedq/claims/run.hpp"

#include "fedq/number/interval.hpp"

namespace fedq::claims {

Real lift(const Real& x, Precision precision) {
  if (precision == Precision::exact || (x.bracket().low == 0 && x.bracket().high == 0)) return x;
  return precision == Precision::screening ? Real(x.bracket()) : Real(x.interval());
}

CommonFacts::CommonFacts(const Tables<Rational>& mdp, Solution solved, int agents, const Rational& delta,
                         Precision precision)
    : solution(std::move(solved)),
      precision(precision),
      shape(mdp.shape),
      M(agents),
      delta(delta),
      q_star(solution.q.begin(), solution.q.end()),
      model(convert<Real>(mdp, [&](const Rational& x) { return lift(x); })) {}

}  // namespace fedq::claims
