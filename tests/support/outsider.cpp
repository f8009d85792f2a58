#include "outsider.hpp"

#include <random>
#include <sstream>

#include "common.hpp"
#include "slipped.hpp"

namespace fedq::test {
namespace {

using Engine = std::mt19937_64;

constexpr double robust_alpha = 0.75;

int draw(const std::vector<double>& weights, Engine& engine) {
  double left = static_cast<double>(engine() >> 11) * 0x1p-53 * std::reduce(weights.begin(), weights.end());
  int state = 0;
  while (state + 1 < std::ssize(weights) && (left -= weights[state]) >= 0) ++state;
  return state;
}

std::vector<double> dense(const Law<Rational>& law, int states) {
  std::vector<double> row(states);
  for (const auto& [state, probability] : law) row[state] = to_double(probability);
  return row;
}

/// The row that a kernel read along the wrong axis would give.
std::vector<double> row_of(const Tables<Rational>& mdp, int triple, bool transposed) {
  const Shape shape = mdp.shape;
  std::vector<double> row = dense(mdp.next(triple), shape.states);
  const int state = triple / shape.actions % shape.states;
  for (int other = 0; transposed && other < shape.states; ++other) {
    row[other] = dense(mdp.next(triple + (other - state) * shape.actions), shape.states)[state];
  }
  return row;
}

template <class T>
Json nested(const std::vector<T>& flat, std::vector<int> sizes) {
  Json table = flat;
  for (; !sizes.empty(); sizes.pop_back()) {
    Json rows = Json::array();
    for (auto entry = table.begin(); entry != table.end(); entry += sizes.back())
      rows.push_back(Json::array_t(entry, entry + sizes.back()));
    table = rows;
  }
  return table;
}

double number(const Json& value) {
  if (!value.is_string()) return value;
  const auto& text = value.get_ref<const std::string&>();
  return text == "nan" || text.ends_with("inf") ? std::stod(text) : to_double(q(text));
}

bool near(double a, double b) { return std::abs(a - b) <= 1e-9 * std::max(1.0, std::abs(b)); }

bool differ(const std::vector<double>& logged, const std::vector<double>& own) {
  return !std::equal(logged.begin(), logged.end(), own.begin(), near);
}

std::unique_ptr<Reference> learner_for(const EpisodicMdp& mdp, const Json& header, Fault fault) {
  const std::string algorithm = header["algorithm"];
  return faulty_learner(fault, algorithm.ends_with("bernstein"), mdp, header["agents"], number(header["c"]),
                        number(header["iota"]));
}

/// UCB is FedQ with one agent, and a round for each episode.
bool is_ucb(const std::string& algorithm) { return algorithm.starts_with("ucb"); }

Policy policy_of(const Reference& learner, Engine* ties) {
  Policy policy;
  for (int cell = 0; cell < learner.H * learner.S; ++cell) {
    const int own = learner.pi[cell / learner.S][cell % learner.S];
    const int other = ties != nullptr ? static_cast<int>((*ties)() % learner.A) : own;
    policy.push_back(learner.Q[cell * learner.A + other] == learner.Q[cell * learner.A + own] ? other : own);
  }
  return policy;
}

/// By cell, with the row after the last step.
std::vector<double> values_of(const Reference& learner) {
  std::vector<double> values;
  for (const auto& row : learner.V) values.insert(values.end(), row.begin(), row.end());
  return values;
}

/// Counts an episode's visits, and returns whether one of them reached its threshold.
bool visit(const Reference& learner, const Policy& policy, const Episode& states, std::vector<Count>& visits) {
  bool reached = false;
  for (int h = 0; h < learner.H; ++h) {
    const int cell = h * learner.S + states[h];
    reached |= ++visits[cell] >= learner.threshold(cell * learner.A + policy[cell]);
  }
  return reached;
}

bool has(const Outsider& how, Fault fault) { return how.fault == fault || fault_called(how.slip) == fault; }

Episodes play(const Outsider& how, const Reference& learner, const Policy& policy, bool is_last,
              std::vector<Engine>& engines) {
  Episodes episodes(how.agents);
  const bool is_transposed = has(how, Fault::kernel_transposed);
  std::vector<std::vector<Count>> visits(how.agents, std::vector<Count>(policy.size()));
  for (bool stop = false; !stop; stop |= is_last && how.early_last_round) {
    for (int turn = 0; turn < how.agents && !(stop && how.uneven); ++turn) {
      const int agent = how.uneven ? static_cast<int>(engines.back()() % how.agents) : turn;
      if (agent == 1 && how.slip == "idle-agent") continue;
      Engine& engine = engines[agent];
      Episode states{how.adversarial_starts ? policy.front() % learner.S
                                            : draw(dense(learner.mdp.initial, learner.S), engine)};
      for (int h = 0; h < learner.H; ++h) {
        const int cell = h * learner.S + states.back();
        states.push_back(draw(row_of(learner.mdp, cell * learner.A + policy[cell], is_transposed), engine));
        if (how.fault == Fault::impossible_move && is_last) states.back() = learner.S - 1;
      }
      stop |= visit(learner, policy, states, visits[agent]) || is_ucb(how.algorithm);
      episodes[agent].push_back(states);
    }
  }
  return episodes;
}

Json counts_of(const Episodes& episodes, int horizon, int states) {
  std::vector<int> counts(episodes.size() * horizon * states * states);
  for (std::size_t agent = 0; agent < episodes.size(); ++agent) {
    for (const Episode& visited : episodes[agent]) {
      for (int h = 0; h < horizon; ++h)
        ++counts[((agent * horizon + h) * states + visited[h]) * states + visited[h + 1]];
    }
  }
  return nested(counts, {horizon, states, states});
}

double robust_message(const DiscountedMdp& mdp, const std::vector<double>& table, int pair,
                      const std::vector<double>& counts, RobustFault fault) {
  if (fault == RobustFault::message_relaxed)
    return std::lerp(table[pair], robust_message(mdp, table, pair, counts, RobustFault::none), robust_alpha);
  double sum = 0;
  for (int state = 0; state < mdp.shape.states; ++state) {
    const auto [least, most] =
        std::ranges::minmax(std::span(table).subspan(state * mdp.shape.actions, mdp.shape.actions));
    sum += counts[state] * (fault == RobustFault::least_q ? least : most);
  }
  const double discount = fault == RobustFault::no_discount ? 1 : to_double(mdp.discount);
  return to_double(mdp.reward(pair)) + discount * sum / std::reduce(counts.begin(), counts.end()) -
         (fault == RobustFault::difference_sent ? table[pair] : 0);
}

double robust_update(double old, const std::vector<double>& messages, std::vector<std::vector<int>> buckets,
                     double alpha, double middle, RobustFault fault) {
  if (fault == RobustFault::plain_mean || fault == RobustFault::no_buckets) {
    buckets.assign(fault == RobustFault::plain_mean ? 1 : messages.size(), {});
    for (int agent = 0; agent < std::ssize(messages); ++agent) buckets[agent % buckets.size()].push_back(agent);
  }
  if (fault == RobustFault::nan_spreads && std::isnan(std::reduce(messages.begin(), messages.end()))) return NAN;
  std::vector<double> means;
  for (const auto& bucket : buckets) {
    double sum = 0;
    for (const int agent : bucket) sum += messages[agent];
    means.push_back(!std::isfinite(sum) ? HUGE_VAL : sum / static_cast<double>(bucket.size()));
  }
  std::ranges::sort(means);
  const std::size_t half = means.size() / 2;
  double median = means.size() % 2 == 1 ? means[half] : std::lerp(means[half - 1], means[half], middle);
  if (fault == RobustFault::bucket_above_median) median = means[half + 1];
  if (fault == RobustFault::no_relaxation) return median;
  return std::lerp(old, median, fault == RobustFault::alpha_swapped ? 1 - alpha : alpha);
}

}  // namespace

std::vector<double> flat(const Json& table) {
  if (!table.is_array()) return {number(table)};
  std::vector<double> entries;
  for (const Json& part : table) std::ranges::copy(flat(part), std::back_inserter(entries));
  return entries;
}

std::string text_of(const Lines& lines) {
  std::string text;
  for (const Json& line : lines) text += line.dump() + '\n';
  return text;
}

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(Json::parse(line));
  return lines;
}

Lines Outsider::trace() const {
  const EpisodicMdp mdp = test::model(model);
  const auto& [horizon, states, actions, stand_ins] = mdp.shape;
  Lines lines{{{"format", "fedq-trace/1"},
               {"algorithm", algorithm},
               {"agents", agents},
               {"c", c},
               {"iota", iota},
               {"mdp", Json::parse(to_json(mdp))}}};
  const auto owned = slip.empty() ? learner_for(mdp, lines.front(), fault)
                                  : slipped_learner(slip, algorithm.ends_with("bernstein"), mdp, agents, c, iota);
  Reference& learner = *owned;
  std::vector<Engine> engines;
  for (int agent = 0; agent <= agents; ++agent)
    engines.emplace_back(1000 * seed + (has(*this, Fault::shared_stream) ? 0 : agent));
  Count played = 0;
  for (int round = 1; round <= rounds && played < most_episodes; ++round) {
    const Policy policy = policy_of(learner, random_ties ? &engines.back() : nullptr);
    Episodes episodes = play(*this, learner, policy, round == rounds, engines);
    replay(learner, policy, episodes);
    played += std::ssize(episodes.front());
    Json& line = lines.emplace_back(Json{{"policy", nested(policy, {states})}});
    if (counts) line["counts"] = counts_of(episodes, horizon, states);
    for (auto& own : episodes) {
      for (Episode& visited : own) visited.resize(last_state ? horizon + 1 : horizon);
    }
    if (!counts) line["episodes"] = episodes;
    std::vector<double> table = learner.Q;
    if (last_row) table.resize(table.size() + states * actions);
    if (round % q_every == 0) line["q"] = nested(table, {states, actions});
    if (logs_v) line["v"] = std::vector(learner.V.begin(), learner.V.end() - (last_row ? 0 : 1));
  }
  return lines;
}

std::pair<Policy, Episodes> samples_of(const Json& line, int horizon) {
  Policy policy;
  for (const double action : flat(line["policy"])) policy.push_back(static_cast<int>(action));
  Episodes episodes = line.at("episodes");
  for (auto& own : episodes) {
    for (Episode& states : own) states.resize(horizon + 1);
  }
  return {policy, episodes};
}

std::optional<std::pair<Count, oracle::Rule>> first_difference(const Lines& trace, Fault fault) {
  const EpisodicMdp mdp = model(trace.front()["mdp"].dump());
  const auto owned = learner_for(mdp, trace.front(), fault);
  Reference& learner = *owned;
  const bool ucb = is_ucb(trace.front()["algorithm"]);
  for (Count round = 1; round < std::ssize(trace); ++round) {
    const auto [policy, episodes] = samples_of(trace[round], learner.H);
    const Policy own = policy_of(learner, nullptr);
    for (int cell = 0; cell < std::ssize(policy); ++cell) {
      if (!near(learner.Q[cell * learner.A + policy[cell]], learner.Q[cell * learner.A + own[cell]]))
        return {{round, oracle::Rule::policy}};
    }
    bool someone_reached = false;
    for (const auto& played : episodes) {
      std::vector<Count> visits(policy.size());
      bool reached = false;
      for (const Episode& states : played) {
        if (std::exchange(reached, visit(learner, policy, states, visits) || ucb))
          return {{round, oracle::Rule::trigger}};
      }
      someone_reached |= reached;
    }
    if (!someone_reached) return {{round, oracle::Rule::trigger}};
    replay(learner, policy, episodes);
    if (differ(flat(trace[round]["q"]), learner.Q)) return {{round, oracle::Rule::update}};
    if (differ(flat(trace[round]["v"]), values_of(learner))) return {{round, oracle::Rule::value}};
  }
  return std::nullopt;
}

Lines RobustOutsider::trace() const {
  const DiscountedMdp mdp = discounted_model("random:S=3,A=2,seed=4", q("1/2"));
  const int pairs = mdp.shape.pairs();

  std::vector<std::vector<int>> dealt(buckets);
  const auto deal = [&](int shift) {
    dealt.assign(buckets, {});
    for (int agent = 0; agent < agents; ++agent) dealt[agent % buckets].push_back((agent + shift) % agents);
    return dealt;
  };
  Lines lines{{{"format", "fedq-trace/1"},
               {"algorithm", "robust-fed-q"},
               {"agents", agents},
               {"alpha", robust_alpha},
               {"buckets", deal(0)},
               {"mdp", Json::parse(to_json(mdp))}}};
  std::vector<Engine> engines;
  engines.reserve(agents);
  for (int agent = 0; agent < agents; ++agent)
    engines.emplace_back(1000 * seed + (fault == RobustFault::shared_stream ? 0 : agent));
  std::vector<double> table(pairs);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    Json& line = lines.emplace_back();
    if (reshuffles) line["buckets"] = deal(epoch);
    std::vector<std::vector<double>> messages(pairs);
    for (int agent = 0; agent < agents; ++agent) {
      std::vector<double> counts;
      std::vector<Json> sent;
      for (int pair = 0; pair < pairs; ++pair) {
        const std::vector<double> row = row_of(mdp, pair, fault == RobustFault::transposed);
        std::vector<double> seen(3);
        for (int sample = 0; sample < 30; ++sample) ++seen[draw(row, engines[agent])];
        counts.insert(counts.end(), seen.begin(), seen.end());
        sent.push_back(agent < byzantine ? attack : Json(robust_message(mdp, table, pair, seen, fault)));
        messages[pair].push_back(number(sent.back()));
      }
      line["counts"].push_back(agent < byzantine ? Json() : nested(counts, {2, 3}));
      line["messages"].push_back(nested(sent, {2}));
    }
    for (int pair = 0; pair < pairs; ++pair)
      table[pair] = robust_update(table[pair], messages[pair], dealt, robust_alpha, middle, fault);
    line["q"] = nested(table, {2});
    for (int agent = byzantine; fault == RobustFault::table_after_epoch && agent < agents; ++agent) {
      for (int pair = 0; pair < pairs; ++pair)
        line["messages"][agent][pair / 2][pair % 2] =
            robust_message(mdp, table, pair, flat(line["counts"][agent][pair / 2][pair % 2]), fault);
    }
    if (!logs_counts) line.erase("counts");
  }
  return lines;
}

std::optional<std::pair<Count, oracle::Rule>> first_difference(const Lines& trace, RobustFault fault) {
  const Json& header = trace.front();
  const DiscountedMdp mdp = discounted(any_model(header["mdp"].dump()));
  std::vector<double> table(mdp.shape.pairs());
  for (Count round = 1; round < std::ssize(trace); ++round) {
    std::vector<double> next;
    for (int pair = 0; pair < mdp.shape.pairs(); ++pair) {
      const auto entry = [&](const Json& of_agent) {
        return of_agent[pair / mdp.shape.actions][pair % mdp.shape.actions];
      };
      std::vector<double> messages;
      for (std::size_t agent = 0; agent < header["agents"]; ++agent) {
        messages.push_back(number(entry(trace[round]["messages"][agent])));
        if (trace[round]["counts"][agent].is_null()) continue;
        std::vector<double> counts(mdp.shape.states);
        const Json row = entry(trace[round]["counts"][agent]);
        for (const auto& [state, count] : row.items()) counts[std::stoi(state)] = count;
        if (!near(messages.back(), robust_message(mdp, table, pair, counts, fault)))
          return {{round, oracle::Rule::message}};
      }
      next.push_back(robust_update(table[pair], messages, header["buckets"], number(header["alpha"]), 0.5, fault));
    }
    table = next;
    if (differ(flat(trace[round]["q"]), table)) return {{round, oracle::Rule::update}};
  }
  return std::nullopt;
}

}  // namespace fedq::test
