#include "fedq/claims/run.hpp"

#include <unordered_map>

#include "fedq/number/interval.hpp"

namespace fedq::claims {

Real lift(const Real& x, Precision precision) {
  if (precision == Precision::exact || (x.bracket().low == 0 && x.bracket().high == 0)) return x;
  return precision == Precision::screening ? Real(x.bracket()) : Real(x.interval());
}

Solved::Solved(Tables<Rational> of, Solution solution) : Solution(std::move(solution)), mdp(std::move(of)) {
  std::unordered_map<double, Real>
      seen;  // a large model has few distinct values, and copies of a Real share its digits
  const auto shared = [&](const Real& x) {
    const Real& known = seen.try_emplace(to_double(x), x).first->second;
    return certainly(equals(known, x)) ? known : x;
  };
  exact_q.reserve(q.size());
  exact_gaps.reserve(q.size());
  for (int triple = 0; triple < std::ssize(q); ++triple) {
    exact_q.push_back(shared(q[triple]));
    exact_gaps.push_back(shared(gap(triple)));
  }
}

SolvedPointer solved(const EpisodicMdp& mdp, SolvedPointer known) {
  return known && known->mdp == mdp ? std::move(known) : std::make_shared<const Solved>(mdp, solve(mdp));
}

CommonFacts::CommonFacts(SolvedPointer solved, int agents, const Rational& delta, Precision precision)
    : solution(std::move(solved)),
      precision(precision),
      shape(solution->mdp.shape),
      M(agents),
      delta(delta),
      q_star(solution->exact_q),
      model(convert<Real>(solution->mdp, [&](const Rational& x) { return lift(x); })) {}

}  // namespace fedq::claims
