#include "fedq/trace/protocol.hpp"

#include <nlohmann/json.hpp>
#include <numeric>

#include "fedq/core/error.hpp"
#include "io/json_writer.hpp"

namespace fedq::trace {
namespace {

constexpr Count most_dense_entries = 50'000'000;

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

/// Always with a point or an exponent, so that an array of them is one of floats.
void append_bare(std::string& out, const Rational& x) {
  const std::string text = x == 0 ? "0" : fmt::to_string(to_double(x));
  out += text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

void append_dense(std::string& out, const Law<Rational>& law, int states) {
  auto outcome = law.begin();
  json::append_table(out, std::array{states}, [&](int state) {
    if (outcome == law.end() || outcome->state != state) return void(out += "0.0");
    append_bare(out, (outcome++)->probability);
  });
}

bool is_forger(const Forged& forged, int agent) { return !forged.empty() && !forged.at(agent).empty(); }

std::string open_with_counts(const Header& header, const Counts& counts, const Forged& forged) {
  const Shape& shape = tables_of(header.mdp).shape;
  const int states = shape.states;
  const auto sizes =
      header.is_episodic() ? std::array{shape.horizon, states, states} : std::array{states, shape.actions, states};
  std::vector<Count> dense;
  std::string line = R"({"counts":)";
  json::append_table(line, std::array{header.agents}, [&](int agent) {
    if (is_forger(forged, agent)) return void(line += "null");
    dense.assign(static_cast<std::size_t>(sizes[0]) * sizes[1] * states, 0);
    for (const auto& [from, to, count] : counts.at(agent)) dense.at(from * states + to % states) += count;
    json::append_table(line, sizes, [&](int i) { json::append(line, dense[i]); });
  });
  return line;
}

/// Null for an honest agent, if `honest` is empty.
void append_messages(std::string& line, const Header& header, const Forged& forged, const std::vector<double>& honest) {
  const Shape& shape = tables_of(header.mdp).shape;
  json::append_table(line += R"(,"messages":)", std::array{header.agents}, [&](int agent) {
    if (!is_forger(forged, agent) && honest.empty()) return void(line += "null");
    json::append_table(line, std::array{shape.states, shape.actions}, [&](int pair) {
      json::append(line, is_forger(forged, agent) ? forged[agent].at(pair) : honest.at(agent * shape.pairs() + pair));
    });
  });
}

}  // namespace

std::string first_line(const Header& header, std::uint32_t seed) {
  const Tables<Rational>& mdp = tables_of(header.mdp);
  const auto& [horizon, states, actions, stand_ins] = mdp.shape;
  if (const Count entries = Count{mdp.shape.cells()} * states *
                            (header.is_episodic() ? std::max(actions, header.agents) : Count{actions} * header.agents);
      entries > most_dense_entries) {
    refuse("a program gets dense tables, and one of {} entries is past the limit of {}", entries, most_dense_entries);
  }
  std::string out = fmt::format(R"({{"format":"fedq-trace/1","algorithm":{},"agents":{},"seed":{})",
                                json_string(header.algorithm), header.agents, seed);
  if (header.rounds) out += fmt::format(R"(,"rounds":{})", *header.rounds);
  if (header.t0) out += fmt::format(R"(,"t0":{})", *header.t0);
  if (header.c) append_bare(out += R"(,"c":)", *header.c);
  if (header.iota) append_bare(out += R"(,"iota":)", *header.iota);
  for (const auto& [key, value] : header.own) {
    out += fmt::format(",{}:", json_string(key));
    const auto* number = std::get_if<Rational>(&value);
    if (number != nullptr && denominator(*number) != 1) {
      append_bare(out, *number);
    } else {
      out += number != nullptr ? value_text(value) : json_string(value_text(value));
    }
  }
  if (header.delta) append_bare(out += R"(,"delta":)", *header.delta);
  std::vector triples{states, actions};
  if (const auto* discounted = std::get_if<DiscountedMdp>(&header.mdp)) {
    append_bare(out += R"(,"alpha":)", header.alpha);
    out += R"(,"buckets":)" + nlohmann::json(header.buckets).dump();
    json::append_table(out += R"(,"q0":)", triples, [&](int pair) { append_bare(out, header.q0.at(pair)); });
    append_bare(out += R"(,"mdp":{"format":"fedq-mdp/1","discount":)", discounted->discount);
  } else {
    out += fmt::format(R"(,"mdp":{{"format":"fedq-mdp/1","horizon":{})", horizon);
    triples.insert(triples.begin(), horizon);
  }
  append_dense(out += R"(,"initial":)", mdp.initial, states);
  json::append_table(out += R"(,"rewards":)", triples, [&](int i) { append_bare(out, mdp.reward(i)); });
  json::append_table(out += R"(,"transitions":)", triples,
                     [&](int i) { append_dense(out, mdp.next(i), mdp.shape.states); });
  return out + "}}\n";
}

std::string counts_line(const Header& header, const Counts& counts, const Forged& forged) {
  std::string line = open_with_counts(header, counts, forged);
  if (!header.is_episodic()) append_messages(line, header, forged, {});
  return line + "}\n";
}

std::string round_line(const Header& header, const Counts& counts, const Forged& forged, const Answer& before,
                       const Answer& after) {
  const auto& [horizon, states, actions, stand_ins] = tables_of(header.mdp).shape;
  std::string line = open_with_counts(header, counts, forged);
  const auto append = [&](std::string_view key, const auto& table, std::vector<int> sizes) {
    if (table.empty()) return;
    if (std::ssize(table) > std::reduce(sizes.begin(), sizes.end(), 1, std::multiplies()))
      sizes.insert(sizes.begin(), header.agents);
    json::append_table(line += fmt::format(R"(,"{}":)", key), sizes, [&](int i) { json::append(line, table.at(i)); });
  };
  if (!header.is_episodic()) append_messages(line, header, forged, after.messages);
  append("policy", before.policy, {horizon, states});
  append("limits", before.limits, {horizon, states});
  append("q", after.q, header.is_episodic() ? std::vector{horizon, states, actions} : std::vector{states, actions});
  append("v", after.v, {horizon, states});
  return line + "}\n";
}

}  // namespace fedq::trace
