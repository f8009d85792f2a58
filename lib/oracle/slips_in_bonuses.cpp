#include "slips.hpp"

namespace fedq::oracle {
namespace {

/// b_t = c sqrt(factor iota / t).
void simplify(Attempt& a, double factor) {
  a.bonus = Properties::Bonus::hoeffding;
  a.cube = factor;
}

/// For a variance that follows from the right one, and the visits.
void bend_variance(Attempt& a, std::invocable<double, double> auto bent) {
  a.variance = bent(a.in->after.variance, static_cast<double>(a.in->after.visits));
  a.old_variance = bent(a.in->before.variance, static_cast<double>(a.in->before.visits));
}

void replace_variance(Attempt& a, double variance) {
  a.variance = variance;
  a.old_variance.reset();
}

double variance_in_round(const UpdateInputs& in) {
  double mean = 0;
  double square = 0;
  for (const auto& sample : in.samples) {
    const double share = static_cast<double>(sample.count) / static_cast<double>(in.visits());
    mean += share * sample.value;
    square += share * sample.value * sample.value;
  }
  return square - mean * mean;
}

Slip in_bonus(std::string_view id, std::string_view name, std::string_view remedy, unsigned algorithms,
              void (*update)(Attempt&), Slip::Part part = Slip::Part::bonus) {
  return {id, name, remedy, algorithms, part, update, nullptr, Slip::Needs::paper_bonus};
}

}  // namespace

std::vector<Slip> bonus_slips() {
  using namespace among;
  using Part = Slip::Part;
  return {
      in_bonus(
          "c-ignored", "c ignored", remedy::letters, q_learners, [](Attempt& a) { a.c = 1; }, Part::c),
      in_bonus(
          "c-inside-root", "c inside the root", remedy::letters, q_learners, [](Attempt& a) { a.c = std::sqrt(a.c); },
          Part::c),
      in_bonus(
          "iota-ignored", "iota left out of the root", remedy::letters, q_learners, [](Attempt& a) { a.iota = 1; },
          Part::iota),
      in_bonus(
          "iota-outside-root", "iota outside the root", remedy::letters, q_learners,
          [](Attempt& a) { a.iota *= a.iota; }, Part::iota),
      {"no-bonus", "no bonus", remedy::longer, q_learners, Part::bonus, [](Attempt& a) { simplify(a, 0); }},
      in_bonus("bonus-without-h", "a simplified bonus, c sqrt(iota / t)", remedy::steps, q_learners,
               [](Attempt& a) { simplify(a, 1); }),
      in_bonus("bonus-h", "a simplified bonus, c sqrt(H iota / t)", remedy::steps, q_learners,
               [](Attempt& a) { simplify(a, a.horizon); }),
      in_bonus("bonus-h-squared", "a simplified bonus, c H sqrt(iota / t)", remedy::steps, q_learners,
               [](Attempt& a) { simplify(a, a.horizon * a.horizon); }),
      in_bonus("two-h-squared", "2 H^2 in place of H^3", remedy::steps, q_learners,
               [](Attempt& a) { a.cube = 2 * a.horizon * a.horizon; }),
      in_bonus("last-bonus-for-all", "a simplified bonus, b_t of the round's last visit for all", remedy::case_1,
               fedq_hoeffding, [](Attempt& a) { a.uses_last_bonus = true; }),
      in_bonus("beta-not-halved", "beta-tilde in place of half of it", remedy::longer, bernsteins,
               [](Attempt& a) { a.c *= 2; }),
      in_bonus("hoeffding-bonus", "Hoeffding's bonus", remedy::longer, bernsteins,
               [](Attempt& a) { simplify(a, a.cube); }),
      in_bonus("second-branch-only", "only the second branch of (17)", remedy::variance, bernsteins,
               [](Attempt& a) { bend_variance(a, [](double, double) { return 1e200; }); }),
      in_bonus("s-for-m-in-17", "S in place of M in (17)", "reach the first branch of (17), with M other than S",
               fedq_bernstein, [](Attempt& a) { a.agents = a.tuning->parameters->shape.states; }),
      in_bonus("a-left-out-of-17", "A left out of (17)", remedy::variance, bernsteins,
               [](Attempt& a) { a.actions = 1; }),
      in_bonus("variance-zero", "a variance of 0, as the printed definition of W gives", remedy::variance, bernsteins,
               [](Attempt& a) { bend_variance(a, [](double, double) { return 0.0; }); }),
      in_bonus(
          "variance-unbiased", "a variance with divisor N - 1", remedy::variance, bernsteins,
          [](Attempt& a) { bend_variance(a, [](double w, double n) { return w * (1 + 1 / std::max(1.0, n - 1)); }); }),
      in_bonus("variance-rooted", "the standard deviation in place of the variance", remedy::variance, bernsteins,
               // The root of a rounding error is no slip.
               [](Attempt& a) { bend_variance(a, [](double w, double) { return w > 1e-10 ? std::sqrt(w) : w; }); }),
      in_bonus("variance-stale", "the variance from before the round", remedy::variance, bernsteins,
               [](Attempt& a) { replace_variance(a, a.in->before.variance); }),
      in_bonus("variance-of-round", "the variance of this round's visits alone", remedy::variance, bernsteins,
               [](Attempt& a) { replace_variance(a, variance_in_round(*a.in)); }),
      in_bonus("variance-uncentred", "the mean square in place of the variance", remedy::variance, bernsteins,
               [](Attempt& a) { replace_variance(a, a.variance + a.in->mean_value * a.in->mean_value); }),
      in_bonus("variance-of-state", "one variance for all the actions of a state", remedy::variance, bernsteins,
               [](Attempt& a) { replace_variance(a, a.in->cell_variance); }),
  };
}

}  // namespace fedq::oracle
