#include "fedq/oracle/vectors.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "fedq/episodic/tracing.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/number/text.hpp"
#include "fedq/robust/simulation.hpp"
#include "fedq/trace/environment.hpp"
#include "fedq/trace/reader.hpp"
#include "replay.hpp"

namespace fedq::oracle {
namespace {

/// Ids last across releases.
struct Vector {
  std::string id;
  std::string exposes;
  std::string trace;
};

constexpr std::string_view coin_moves =
    R"({"horizon": 2, "rewards": [[["1/4", "1/2"], [0, "1/8"]], [[0, "1/4"], [1, "1/2"]]],
    "transitions": [[["1/2", "1/2"], ["1/4", "3/4"]], [["2/3", "1/3"], ["1/2", "1/2"]]]})";
constexpr std::string_view one_action =
    R"({"horizon": 2, "rewards": [[0], [1]], "transitions": [[["1/2", "1/2"]], [["1/4", "3/4"]]]})";
constexpr std::string_view three_steps =
    R"({"horizon": 3, "rewards": [["1/2"], [1]], "transitions": [[["1/2", "1/2"]], [["1/2", "1/2"]]]})";
constexpr std::string_view tied_arms =
    R"({"horizon": 1, "rewards": [["1/2", "1/2", "1/4"]], "transitions": [[[1], [1], [1]]]})";
constexpr std::string_view one_arm = R"({"horizon": 1, "rewards": [["1/2"]], "transitions": [[[1]]]})";
constexpr std::string_view near_tie =
    R"({"horizon": 1, "rewards": [["1/4", "0.2500001"]], "transitions": [[[1], [1]]]})";
constexpr std::string_view discounted_coin = R"({"discount": "1/2", "rewards": [[1, 0], [-1, "1/2"]],
    "transitions": [[["1/2", "1/2"], ["1/4", "3/4"]], [["2/3", "1/3"], [0, 1]]]})";

/// A trace but for its tables. State 0 may end the episode, and both states pay at random.
constexpr std::string_view observed_episodes =
    R"({"format": "fedq-trace/1", "algorithm": "fedq-hoeffding", "agents": 2, "c": "1/8", "iota": "2", "rounds": 3, )"
    R"("mdp": {"horizon": 2, "initial_state_distrib": [1, 0], "P": {"0": {"0": [[0.5, 1, 0, false], [0.5, 1, 1, true]]}, )"
    R"("1": {"0": [[0.5, 0, 1, false], [0.5, 1, 0, false]]}}}}
{"policy": [[0, 0], [0, 0]], "episodes": [[[0, 1, 0]], [[0, 1]]], "rewards": [[[0, 1]], [[1]]]}
{"policy": [[0, 0], [0, 0]], "episodes": [[[0, 1]], [[0, 1, 1]]], "rewards": [[[1]], [[0, 0]]]}
{"policy": [[0, 0], [0, 0]], "episodes": [[[0, 1, 1]], [[0, 1, 0]]], "rewards": [[[0, 0]], [[0, 1]]]}
)";

/// For a trace with `rewards` and one action.
std::string with_exact_tables(std::string_view text) {
  std::istringstream lines{std::string(text)};
  std::istringstream copy(lines.str());
  trace::Reader reader(copy, "vector");
  const trace::Header& header = reader.header();
  const EpisodicMdp mdp = trace::own_model(std::get<EpisodicMdp>(header.mdp));
  Parameters parameters = parameters_of(header, Algorithm(header.algorithm), Digits::fifty);
  parameters.shape = mdp.shape;
  const auto learner = learner_maker<Rational>(mdp, parameters)();
  std::string filled;
  trace::Round round;
  for (std::string line; std::getline(lines, line);) {
    auto json = nlohmann::ordered_json::parse(line);
    if (!filled.empty() && reader.next(round)) {
      Reports<Rational> reports;
      for (int agent = 0; agent < header.agents; ++agent) reports.add(round, agent, false, mdp.shape);
      reports.teach(*learner);
      for (int cell = 0; cell < mdp.shape.cells(); ++cell) {
        json["q"][cell / mdp.shape.states][cell % mdp.shape.states][0] = to_text(learner->q(cell));
        json["v"][cell / mdp.shape.states][cell % mdp.shape.states] = to_text(learner->v(cell));
      }
    }
    filled += json.dump() + '\n';
  }
  return filled;
}

std::string episodic_trace(std::string_view model, const Settings& settings, Schedule schedule = {},
                           Sampling sampling = Sampling::step) {
  const EpisodicMdp mdp = episodic(parse_mdp(model, "vector").mdp);
  const Simulation<Rational> simulation(mdp, settings, sampling, std::move(schedule));
  std::string lines;
  write_trace(mdp, simulation, 0, 0, [&](std::string_view line) { lines += line; });
  return lines;
}

std::string robust_trace(int agents, int byzantine, int buckets, std::string_view attack) {
  const DiscountedMdp mdp = discounted(parse_mdp(discounted_coin, "vector").mdp);
  const robust::Simulation<Rational> simulation(mdp, {.agents = agents,
                                                      .samples = 60,
                                                      .byzantine = byzantine,
                                                      .attack = robust::make_attack(attack, 1000),
                                                      .buckets = buckets,
                                                      .c1 = fraction(11, 10)});
  std::string lines;
  simulation.write_trace(Random(0), [&](std::string_view line) { lines += line; });
  return lines;
}

Settings byzantine_settings(const std::string& attack, Count episodes) {
  return {.algorithm = "byzan-ucbvi",
          .agents = 4,
          .episodes = episodes,
          .own = {{"byzantine", Rational(1)}, {"attack", attack}}};
}

std::vector<Vector> all_vectors() {
  const auto with = [](const Algorithm& algorithm, int agents, Count episodes, const Rational& c,
                       const Rational& iota = 1) {
    return Settings{.algorithm = algorithm, .agents = agents, .episodes = episodes, .c = c, .iota = iota};
  };
  const Rational small = fraction(1, 8);
  return {
      {"hoeffding-case-1",
       "Pooling the agents below i0, taking them in another order, or starting each step of (11) from the old Q.",
       episodic_trace(coin_moves, with("fedq-hoeffding", 3, 12, small))},
      {"hoeffding-case-2",
       "Averaging the agents' means and not their visits, a threshold rounded up, or Case 2 begun a visit early or "
       "late.",
       episodic_trace(one_action, with("fedq-hoeffding", 2, 70, small))},
      {"hoeffding-cap", "V capped at H - h + 1 or not at all, Q capped, or a policy taken from the capped Q.",
       episodic_trace(coin_moves, with("fedq-hoeffding", 2, 14, 2))},
      {"hoeffding-three-steps",
       "A value after the last step that is not 0, or a power of H in the bonus that H = 2 hides.",
       episodic_trace(three_steps, with("fedq-hoeffding", 2, 10, fraction(1, 4), 2))},
      {"hoeffding-ties",
       "At H = 1 and M = 1, with exact ties: a tie taken for a difference, or a learning rate wrong by one visit.",
       episodic_trace(tied_arms, with("fedq-hoeffding", 1, 30, small))},
      {"hoeffding-threshold",
       "A threshold computed in floating point: with M = 49, floor(1/2/49 * 196) is 1 and not 2.",
       episodic_trace(one_arm, with("fedq-hoeffding", 49, 8, 1))},
      {"hoeffding-uneven", "A server that needs every agent to have played, or to have played as many episodes.",
       episodic_trace(one_action, with("fedq-hoeffding", 3, 40, small), {.speeds = {1, 3, 2}})},
      {"bernstein-cap", "In the second branch of (17): beta-tilde not halved, or Hoeffding's bonus left in.",
       episodic_trace(coin_moves, with("fedq-bernstein", 2, 12, fraction(1, 2)))},
      {"bernstein-variance",
       "In the first branch of (17): a variance of 0, from before the round, or with divisor N - 1.",
       episodic_trace(one_action, with("fedq-bernstein", 2, 60, 4, fraction(1, 256)))},
      {"ucb-hoeffding", "Rounds of more than one episode, or eta and 1 - eta swapped.",
       episodic_trace(coin_moves, with("ucb-hoeffding", 1, 30, small))},
      {"ucb-bernstein", "Equation (17) at an M other than 1.",
       episodic_trace(one_action, with("ucb-bernstein", 1, 30, 4, fraction(1, 256)))},
      {"robust-odd",
       "With 3 buckets of unequal size: plain averaging, a median of the agents, or alpha and 1 - alpha swapped.",
       robust_trace(7, 1, 3, "huge")},
      {"robust-even", "With 4 buckets: a median outside the two middle means. The trace has their mean.",
       robust_trace(8, 1, 4, "flip")},
      {"robust-non-finite", "A NaN or an infinity that reaches the median, or spoils the sort.",
       robust_trace(7, 3, 7, "nan")},
      {"advantage-stages",
       "A stage closed a visit early or late, either limit rounded the other way, or a Q that changes within a stage.",
       episodic_trace(coin_moves, {.algorithm = "fedq-advantage", .agents = 2, .episodes = 60, .iota = small})},
      {"advantage-reference",
       "In Q2: a Vref that is set too early, too late or twice, sums that are not restarted, or iota in the variances.",
       episodic_trace(one_action, {.algorithm = "fedq-advantage",
                                   .agents = 2,
                                   .episodes = 80,
                                   .iota = fraction(1, 1'000'000),
                                   .own = {{"n0", Rational(12)}}})},
      {"fed-ucbvi-doubling",
       "Planning with the V of the round before, a variance with divisor N - 1, or Q not capped at H.",
       episodic_trace(coin_moves, {.algorithm = "fed-ucbvi", .agents = 2, .episodes = 40})},
      {"fed-ucbvi-pooled", "An agent that still doubles its own count once N has reached nu.",
       episodic_trace(one_action, {.algorithm = "fed-ucbvi", .agents = 2, .episodes = 100'000}, {}, Sampling::leap)},
      {"byzan-ucbvi-clique", "A mean over all agents, counts that are not cut, or a U of the largest set alone.",
       episodic_trace(one_action, byzantine_settings("huge", 100'000), {}, Sampling::leap)},
      {"byzan-ucbvi-requests", "A server that honours more or fewer than S A H floor(log2 K) requests of one agent.",
       episodic_trace(one_arm, byzantine_settings("spam", 10'000), {}, Sampling::leap)},
      {"hoeffding-letters",
       "With M = 12, S = 2 and H = 3: c or iota misplaced, 2 H^2 for H^3, S for M, or agents sorted as text.",
       episodic_trace(three_steps, with("fedq-hoeffding", 12, 12, fraction(1, 16), 3))},
      {"hoeffding-near-tie", "A policy from a rounded Q: one action leads by 1e-7.",
       episodic_trace(near_tie, with("fedq-hoeffding", 1, 6, small))},
      {"hoeffding-large-counts", "Visit counts kept in 16 bits, in a float32 or in 32 bits.",
       episodic_trace(one_arm, with("fedq-hoeffding", 1, 8'000'000'000, 2), {}, Sampling::leap)},
      {"hoeffding-rewards",
       "With observed rewards: the model's mean in their place, or a value after a terminated move.",
       with_exact_tables(observed_episodes)},
      {"bernstein-letters", "The same slips as hoeffding-letters, in the second branch of (17).",
       episodic_trace(three_steps, with("fedq-bernstein", 12, 6, fraction(1, 16), 3))},
      {"bernstein-actions",
       "In the first branch of (17), with A = 2 and M = 3: A left out, S for M, or a variance that is of one round, of "
       "the whole state, or not centred.",
       episodic_trace(coin_moves, with("fedq-bernstein", 3, 24, 4, fraction(1, 1024)))},
  };
}

}  // namespace

std::map<std::string, std::string> test_vectors() {
  std::map<std::string, std::string> files;
  nlohmann::ordered_json index{{"format", "fedq-vectors/1"}};
  for (const auto& [id, exposes, trace] : all_vectors()) {
    files[id + ".jsonl"] = trace;
    index["vectors"].push_back({{"id", id}, {"file", id + ".jsonl"}, {"exposes", exposes}});
  }
  files["index.json"] = index.dump(2) + '\n';
  return files;
}

}  // namespace fedq::oracle
