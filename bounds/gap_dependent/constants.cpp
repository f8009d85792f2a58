#include "fedq/catalogue/constants.hpp"

#include "fedq/catalogue/hypotheses.hpp"
#include "fedq/episodic/trigger.hpp"

namespace fedq {

Real proved_c(int horizon, const Algorithm& algorithm) {
  const Real h = horizon;
  const Real c = (h - 1) / sqrt(pow(h, 3)) * ((h + 1) / sqrt(4 * h + 2) + sqrt(1 + 1 / h) / 2);
  return algorithm->properties.is_bernstein() ? 2 * sqrt(h) * c : c;
}

namespace claims {

bool is_tuned(const Facts& facts) {
  const bool ends_rounds_as_proved =
      facts.learner.paper_trigger || (facts.learner.one_agent && !facts.parameters.variant.trigger);
  const Real least_c = proved_c(facts.shape.horizon, facts.parameters.algorithm);
  return paper_bonus.is_met(facts) && facts.learner.paper_rate && ends_rounds_as_proved &&
         certainly(facts.c >= least_c) && certainly(facts.iota >= facts.paper_iota);
}

Constants::Constants(const Facts& f) {
  // Another learner need not use the iota that it is given, so its bounds have at least the paper's.
  const Real iota = paper_bonus.is_met(f) || f.learner.paper_rate ? f.iota : greater(f.iota, f.paper_iota);
  root = sqrt(pow(f.H, 3) * iota);
  const Real pairs = f.S * f.A;
  const Real kappa = (2 * f.H + 2) / (2 * f.H + 1);
  const bool is_bernstein = f.parameters.algorithm->properties.is_bernstein();  // c is its c', even under a variant
  const Real bonus_c = is_bernstein ? f.c / 2 : kappa * f.c;
  // With a user's tuning that X1 does not cover, G1 allows as much noise as the bonus is sure to cover.
  const Real covered_c = is_bernstein ? f.c / (2 * sqrt(f.H)) : f.c;
  const Real noise_c = greater(proved_c(f.shape.horizon), f.tuning_waived && !is_tuned(f) ? covered_c : 0);
  noise_scale = noise_c * root;
  lambda = bonus_c * root + noise_scale;

  // X3 gives c0 for any c >= 2/3 such that Lambda <= (kappa + 1) c sqrt(H^3 iota).
  c0 = (f.shape.horizon == 1 ? 129 : 72) * pow(greater(greater(bonus_c / kappa, noise_c), f.lift(Real(2) / 3)), 2);
  leading = pow(f.H, 6) * pairs * iota;
  gap_free = f.M * pairs * (pow(f.H, 5) + pow(f.H, 2) * root);
  f_leading = 394 * pow(lambda, 2) * pairs * f.L * (2 * f.H + 1) / 100;
  f_gap_free = 32 * f.M * pairs * f.L * (f.H * (2 * f.L + 1) + 2 * lambda) / 10;

  iota_prime = f.paper_iota + log(f.M);
  i1 = 200 * f.M * f.L * iota_prime;
  if (f.min_gap) c_min = c_epsilon(*f.min_gap);
  if (f.support.c_st) i2 = 6500 * pow(f.H, 3) * c_min / *f.support.c_st;
}

Count most_triggers(const Parameters& parameters, Count n) {
  const Count unit = parameters.agents * parameters.span();
  Count triggers = 0;
  for (Count visits = 0; visits <= n;) {  // all the triggers at one value of the threshold together
    const Count threshold = paper_threshold(parameters, visits);
    const Count run = (std::min(n, (threshold + 1) * unit - 1) - visits) / threshold + 1;
    triggers += run;
    visits += run * threshold;
  }
  return triggers;
}

Real most_rounds(const Facts& f) {
  const Real triples = f.shape.triples();
  const Real unit = f.M * f.L;
  return triples * (2 * unit + 1 + (unit + Real(1) / 2) * log(1 + f.parameters.t0 / (triples * unit)));
}

}  // namespace claims
}  // namespace fedq
