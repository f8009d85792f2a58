#include "rivals.hpp"

namespace fedq::claims {
namespace {

/// Table 1 leaves out the terms that do not grow with T. The first episodes alone cost a multiple of M, and not of its
/// root.
constexpr Needs past_burn_in{
    "T >= M H^4 S A", [](const Facts& f) { return certainly(f.parameters.t0 / f.M >= f.M * pow(f.H, 4) * f.S * f.A); }};

/// Far past the end of exploration the ratio is tiny, and on a ladder in H it then rises only because T does not. At
/// H = 2 such runs are kept, since they alone catch a regret that is linear in T.
constexpr Needs gap_matters{
    "H = 2, or a gap of at most sqrt(1000 H^6 S A / (M T))", [](const Facts& f) {
      return f.shape.horizon == 2 ||
             (f.min_gap && certainly(pow(*f.min_gap, 2) * f.parameters.t0 <= 1000 * pow(f.H, 6) * f.S * f.A));
    }};

Claim table_entry(std::string id, std::string statement, Hypotheses hypotheses,
                  std::function<void(const Path&, Judge&)> check) {
  return with_order(
      sure_claim("table-1-" + std::move(id), "Table 1", std::move(statement), std::move(hypotheses), std::move(check)));
}

Real fedq_rounds(const Facts& f, const Real& log_t) { return f.M * pow(f.H, 3) * f.S * f.A * log_t; }

}  // namespace

Claim regret_order(std::string_view learner, std::string statement, Hypotheses hypotheses,
                   Real (*factor)(const Facts&)) {
  hypotheses.insert(hypotheses.end(), {past_burn_in, gap_matters});
  const auto check = [factor](const Path& path, Judge& judge) {
    const Facts& f = *path.facts;
    // The O~ is given the one logarithm that a bonus has, so that it does not bend a ladder.
    const Real iota = log(2 * f.S * f.A * path.steps() / f.delta);
    judge.mean_constant(regret_of(path), sqrt(factor(f) * f.S * f.A * path.steps() * iota));
  };
  return at_the_end<Path, RegretSoFar>(
      table_entry(fmt::format("{}-regret", learner), std::move(statement), std::move(hypotheses), check));
}

Claim rounds_order(std::string_view learner, std::string statement, Hypotheses hypotheses,
                   Real (*order)(const Facts&, const Real&)) {
  hypotheses.push_back(synchronised);
  const auto check = [order](const Path& path, Judge& judge) {
    judge.constant(path.length(), order(*path.facts, log(2 + steps_per_agent(path))));
  };
  return at_the_end<Path>(
      table_entry(fmt::format("{}-rounds", learner), std::move(statement), std::move(hypotheses), check));
}

Claims worst_case_claims() {
  return {regret_order("hoeffding", "FedQ-Hoeffding's regret is O~(sqrt(M H^4 S A T)).",
                       {hoeffding, paper_trigger, paper_rate, tuned}, [](const Facts& f) { return pow(f.H, 4); }),
          rounds_order("hoeffding", "FedQ-Hoeffding has O(M H^3 S A ln T) rounds.", {hoeffding, paper_trigger},
                       fedq_rounds),
          repaired(regret_order("bernstein",
                                "FedQ-Bernstein's regret is O~(c' sqrt(M H^3 S A T)). The table takes c' for a "
                                "constant, and our proved c' grows like sqrt H.",
                                {bernstein, paper_trigger, paper_rate, tuned},
                                [](const Facts& f) { return pow(greater(f.c, 1), 2) * pow(f.H, 3); }),
                   "with the factor c'"),
          rounds_order("bernstein", "FedQ-Bernstein has O(M H^3 S A ln T) rounds.", {bernstein, paper_trigger},
                       fedq_rounds)};
}

}  // namespace fedq::claims
