#pragma once

#include "fedq/catalogue.hpp"

/// The hypotheses of the FedQ claims. A claim lists them from the plainest on.
namespace fedq::claims {

bool is_tuned(const Facts& facts);

using Needs = FixedHypothesis<Path>;
using Hypotheses = std::vector<Hypothesis<Path>>;

inline constexpr Needs hoeffding{"Hoeffding's bonus",
                                 [](const Facts& f) { return f.learner.bonus == Properties::Bonus::hoeffding; },
                                 About::learner};
inline constexpr Needs bernstein{"Bernstein's bonus", [](const Facts& f) { return f.learner.is_bernstein(); }};
inline constexpr Needs not_bernstein{"Hoeffding's bonus or a variant",
                                     [](const Facts& f) { return !bernstein.is_met(f); }};
inline constexpr Needs paper_bonus{"one of the paper's bonuses",
                                   [](const Facts& f) { return f.learner.bonus != Properties::Bonus::other; },
                                   About::learner};
inline constexpr Needs paper_trigger{"the trigger (4)", [](const Facts& f) { return f.learner.paper_trigger; },
                                     About::learner};
inline constexpr Needs paper_rate{"the paper's learning rate, which a trace shows by following the paper's update",
                                  [](const Facts& f) { return f.learner.paper_rate; }, About::learner};
/// For a claim that reads eta-tilde, Z_t or the carried error, which are the learner's only at the paper's rate.
inline constexpr Needs paper_weights = paper_rate.firm();
/// A trace's bonuses come from a replay, so they are its own only if it names or follows one of the paper's learners.
inline constexpr Needs known_bonus{"a learner that shows its bonus",
                                   [](const Facts& f) { return paper_bonus.is_met(f) || f.learner.paper_rate; }};
inline constexpr Needs greedy{"a greedy policy",
                              [](const Facts& f) { return f.learner.greedy || f.learner.paper_rate || !f.simulated; },
                              About::learner};
inline constexpr Needs simulated{"a simulated run (`fedq verify` judges the updates of a trace)",
                                 [](const Facts& f) { return f.simulated; }};
inline constexpr Needs exact{"a run in rationals", [](const Facts& f) { return f.precision == Precision::exact; }};
inline constexpr Needs every_table{"Q after every round", [](const Facts& f) { return f.every_table; }};
inline constexpr Needs known_t0{"a stated T0", [](const Facts& f) { return f.knows_t0; }};
inline constexpr Needs synchronised{"synchronised agents", [](const Facts& f) { return f.synchronised; }};
/// What X1 needs: below i0, agents visit a triple in the order in which the server takes them. Simulated speeds do so.
inline constexpr Needs in_turns{"agents that are synchronised or take turns",
                                [](const Facts& f) { return f.synchronised || f.simulated; }};
inline constexpr Needs random_starts{"start states that are known to be random",
                                     [](const Facts& f) { return f.starts == StartRule::random; }};
inline constexpr Needs has_gap{"a positive gap", [](const Facts& f) { return f.min_gap.has_value(); }};
inline constexpr Needs g_mdp{"a G-MDP", [](const Facts& f) { return f.support.is_g_mdp(); }};
inline constexpr Needs one_agent{"M = 1", [](const Facts& f) { return f.parameters.agents == 1; }};
inline constexpr Needs several_agents{"M > 1", [](const Facts& f) { return f.parameters.agents > 1; }};
inline constexpr Needs tuned{"the proved tuning of c and iota", is_tuned, About::tuning};

inline Claim sure_claim(std::string id, std::string source, std::string statement, Hypotheses hypotheses,
                        std::function<void(const Path&, Judge&)> check) {
  return {std::move(id), std::move(source), std::move(statement), Kind::sure,
          OnPaths{.hypotheses = std::move(hypotheses), .check = std::move(check)}};
}

/// What the explicit regret bound X3, and so every bound in C_min, rests on.
inline Hypotheses regret_setting(std::initializer_list<Hypothesis<Path>> more = {}) {
  Hypotheses all{paper_bonus, paper_trigger, every_table, paper_rate, in_turns, has_gap, tuned};
  all.insert(all.end(), more);
  return all;
}

}  // namespace fedq::claims
