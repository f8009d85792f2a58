#include "drive_trials.hpp"

#include <numeric>

#include "core/shrinking.hpp"
#include "fedq/episodic/tracing.hpp"
#include "fedq/mdp/families.hpp"
#include "fedq/number/text.hpp"
#include "fedq/robust/server.hpp"
#include "findings.hpp"
#include "mdp/edits.hpp"

namespace fedq::oracle {
namespace {

constexpr Count usual_visits = 100'000;
constexpr Count short_visits = 4'000;
constexpr Count most_single_episodes = 200'000;

Properties properties_of(const std::string& name) {
  const auto algorithm = algorithm_called(name);
  return algorithm ? (*algorithm)->properties : Properties();
}

/// Two rivals take the root of a variance that may be 0. Doubles leave 1e-16 H^2 of it, whose root is past 1e-9.
Rational usual_tolerance(const Properties& properties) {
  return properties.reference_advantage || properties.pooled_trigger ? fraction(1, 1'000'000) : default_tolerance();
}

/// Each visit may add a rounding of float32, 2^-24. They mostly cancel, until a step of Q is no larger than one. Only
/// the paper's rate has a step for each visit.
Count default_visits(const Rational& tolerance, const Properties& properties) {
  if (tolerance < fraction(1, 10'000'000) || !properties.paper_rate) return usual_visits;
  return std::clamp<Count>(static_cast<Count>(to_double(tolerance) * 0x1p27), 500, usual_visits);
}

/// One step, with rewards that tie or are a few tolerances apart. At c = 0 they are the Q of a visited action.
EpisodicMdp near_ties(const Rational& tolerance) {
  const Rational gap = std::clamp<Rational>(4 * tolerance, fraction(1, 10'000'000'000'000), fraction(1, 16));
  const Rational half = fraction(1, 2);
  EpisodicMdp mdp = random_mdp({1, 5, 3}, 0);
  mdp.rewards = {half, half + gap, 0, half, 0, half - gap, 1 - gap, 1 - 2 * gap, 1, 0, 0, 0, 0, gap, 2 * gap};
  return mdp;
}

/// In the first three, no two of H, S, A, M, c and iota are equal, and none is 1. A small c lets V
/// fall below H soon. The variance branch of (17) needs t / iota past about H^4 S A M, so some iotas are tiny.
std::vector<Trial> episodic_trials(const DriveRequest& request, Count most) {
  std::uint64_t next_seed = request.seed * 64;
  const auto random = [&](int horizon, int states, int actions) {
    return random_mdp({horizon, states, actions}, next_seed++);
  };
  const Count few = short_visits;
  using enum Dealing;
  std::vector<Trial> trials{
      {random(3, 2, 4), 5, 220, few, fraction(3, 100), fraction(17, 10)},
      {random(2, 4, 3), 7, 160, few, fraction(13, 2), fraction(3, 100'000)},
      {random(4, 3, 2), 6, 60, few, fraction(5, 2), fraction(7, 5)},
      {near_ties(tolerance_of(request)), 2, 60, few, 0, fraction(3, 2)},
      {random(2, 3, 2), 13, 130, few, fraction(7, 10), fraction(1, 500), in_step, 1, "flip"},
      {river_swim(3, 4), 5, 200, few, fraction(9, 2), fraction(7, 1'000'000), in_step, 1, "huge"},
      {random(3, 2, 2), 4, 400, few, fraction(11, 5), fraction(3, 10'000), uneven},
      {random(3, 4, 2), 1, 150, few, fraction(3, 5), fraction(1, 250)},
      {random(1, 2, 3), 4, 40, few, fraction(3, 10), fraction(5, 2)},
      {random(11, 12, 2), 3, 30, few, fraction(1, 2000), fraction(6, 5)},
      {random(2, 2, 11), 3, 60, few, fraction(1, 25), fraction(4, 5)},
      // The first M and H at which some order of a product of reciprocals makes floor(N / (M H (H + 1))) too small.
      {random(1, 1, 1), 49, 16, few, fraction(3, 4), fraction(5, 4), aimed},
      {random(2, 1, 1), 11, 40, few, fraction(3, 4), fraction(5, 4), aimed},
      {random(22, 1, 1), 1, 1015, few, fraction(1, 1000), fraction(5, 4), aimed},
      // The paper's Figures 1 and 2.
      {random(2, 2, 2), 10, 110, few, fraction(7, 5), 1},
      {random(5, 3, 2), 10, 450, few, fraction(1, 10), 1},
      {random(2, 2, 2), 5, limits::steps, most, fraction(6, 5), fraction(1, 40), in_step, 1, "flip"},
      // When they play in step, these agents begin a round just past 2^16 and end it below 1e5.
      {random(1, 1, 1), 41, limits::steps, most, fraction(9, 10), fraction(13, 10), aimed, 1, "flip"},
  };
  // Q2 is the least only in long stages. With one state, the first stage ends at exactly N0.
  for (int i = 0; i < 6 && properties_of(request.algorithm).reference_advantage; ++i)
    trials.push_back({random(2 + i % 2, 1 + i / 2, 1), 5 + i, limits::steps, most, 1, fraction(2 + i, 50)});
  return trials;
}

std::vector<Trial> robust_trials(const DriveRequest& request, Count most) {
  std::uint64_t next_seed = request.seed * 64;
  const auto trial = [&](int states, int actions, int percent, int agents, int buckets, Count samples, Count rounds) {
    DiscountedMdp mdp{random_mdp({1, states, actions}, next_seed++), fraction(percent, 100)};
    for (Rational& reward : mdp.rewards) reward = 5 * reward - 3;  // mostly negative, and past 1 in size
    mdp.rewards.back() = 0;
    return Trial{mdp, agents, rounds, samples, fraction(23 + 4 * buckets + agents, 100), 1, Dealing::in_step, buckets};
  };
  Trial wild = trial(2, 3, 65, 8, 5, 7, 6);
  wild.attack = "nan";
  return {trial(2, 4, 70, 7, 3, 23, 12),  trial(3, 2, 90, 13, 5, 6, 12),
          trial(4, 3, 35, 9, 4, 17, 12),  trial(3, 2, 60, 5, 5, 1, 12),
          trial(2, 3, 80, 4, 1, 9, 8),    trial(3, 4, 99, 1, 1, 5, 40),
          trial(12, 2, 45, 6, 2, 31, 4),  trial(2, 11, 0, 24, 11, 3, 3),
          trial(2, 1, 55, 1, 1, most, 2), wild};
}

/// Of unequal sizes, and in no order that a learner could guess.
trace::Buckets shuffled_buckets(int agents, int count, Random random) {
  std::vector<int> order(agents);
  std::iota(order.begin(), order.end(), 0);
  for (int i = agents - 1; i > 0; --i) std::swap(order[i], order[random.below(i + 1)]);
  trace::Buckets buckets = robust::deal_buckets(agents, std::min(count, agents));
  for (std::vector<int>& bucket : buckets) {
    for (int& agent : bucket) agent = order[agent];
  }
  return buckets;
}

}  // namespace

Settings Trial::settings() const {
  const Algorithm entry(algorithm);
  const int horizon = tables_of(mdp).shape.horizon;
  // So many episodes that no run comes near their end.
  const Count episodes =
      std::min({4 * visits * tables_of(mdp).shape.pairs(), limits::episodes, limits::steps / agents / horizon});
  Settings settings{.algorithm = entry, .agents = agents, .episodes = episodes, .delta = fraction(3, 100)};
  if (entry->has("c")) settings.c = c;
  if (entry->has("iota")) settings.iota = iota;
  if (entry->has("n0")) settings.own["n0"] = Rational(agents * horizon * (tables_of(mdp).shape.states == 1 ? 1 : 4));
  if (entry->has("byzantine")) {
    const int byzantine = (agents - 1) / 4;  // with an alpha for which 2 alpha M is far from a whole number
    settings.own = {{"byzantine", Rational(byzantine)},
                    {"alpha", fraction((1000 * byzantine + 250) / agents, 1000)},
                    {"attack", std::string(attack)}};
  }
  return settings;
}

trace::Header Trial::header() const {
  const Shape& shape = tables_of(mdp).shape;
  if (!is_episodic()) {
    return {.algorithm = algorithm,
            .agents = agents,
            .alpha = c,
            .buckets = shuffled_buckets(agents, buckets, Random(seed, 2)),
            .q0 = std::vector<Rational>(shape.pairs()),
            .mdp = mdp};
  }
  trace::Header header = header_of(std::get<EpisodicMdp>(mdp), resolve(shape, settings()), 0);
  header.rounds.reset();
  return header;
}

std::vector<Trial> Trial::simpler() const {
  std::vector<Trial> all;
  const auto next = [&]() -> Trial& { return all.emplace_back(*this); };
  for (const Count fewer : smaller_counts(agents)) next().agents = static_cast<int>(fewer);
  for (const Count fewer : smaller_counts(buckets)) next().buckets = static_cast<int>(fewer);
  for (const Count fewer : smaller_counts(is_episodic() ? 1 : visits)) next().visits = fewer;
  if (dealing != Dealing::in_step) next().dealing = Dealing::in_step;
  for (const Tables<Rational>& tables : simpler_models(tables_of(mdp)))
    std::visit([&](Tables<Rational>& own) { own = tables; }, next().mdp);
  for (Rational Trial::* tuning : {&Trial::c, &Trial::iota}) {
    for (const Rational& round : {Rational(1), fraction(1, 2), fraction(1, 4), fraction(1, 100), fraction(1, 10'000)}) {
      if (this->*tuning == round) break;
      next().*tuning = round;
    }
  }
  return all;
}

std::string describe(const Trial& trial) {
  const Shape& shape = tables_of(trial.mdp).shape;
  std::string text = fmt::format("S={}, A={}, M={}", shape.states, shape.actions, trial.agents);
  if (const auto* mdp = std::get_if<DiscountedMdp>(&trial.mdp)) {
    return fmt::format("{}, P={}, gamma={}, alpha={}", text, std::min(trial.buckets, trial.agents),
                       to_double(mdp->discount), to_double(trial.c));
  }
  for (const auto& [name, value] : resolve(shape, trial.settings()).tuning())
    text += fmt::format(", {}={}", name, value);
  return fmt::format("H={}, {}", shape.horizon, text);
}

std::optional<Algorithm> algorithm_called(const std::string& name) {
  if (name == trace::robust_algorithm) return std::nullopt;
  return Algorithm(name);
}

Rational tolerance_of(const DriveRequest& request) {
  Rational tolerance = request.tolerance.value_or(usual_tolerance(properties_of(request.algorithm)));
  if (tolerance < 0 || tolerance >= 1) refuse("`tolerance` must be at least 0 and below 1");
  return tolerance;
}

std::vector<Trial> trials_for(const DriveRequest& request) {
  const Properties properties = properties_of(request.algorithm);
  const Count most = request.max_visits.value_or(default_visits(tolerance_of(request), properties));
  if (most < 100 || most > limits::episodes) refuse("`max_visits` must be from 100 to {}", limits::episodes);
  std::vector<Trial> trials =
      algorithm_called(request.algorithm) ? episodic_trials(request, most) : robust_trials(request, most);
  Random seeds(request.seed, 3);
  for (Trial& trial : trials) {
    trial.algorithm = request.algorithm;
    trial.seed = static_cast<std::uint32_t>(seeds.bits() >> 33);
    trial.visits = std::min(trial.visits, most);
    if (!properties.paper_trigger) trial.dealing = Dealing::in_step;
    if (!properties.one_agent) continue;
    trial.agents = 1;  // and each episode is a round
    trial.rounds = std::min(trial.rounds, request.max_visits ? most_single_episodes : short_visits);
  }
  return trials;
}

}  // namespace fedq::oracle
