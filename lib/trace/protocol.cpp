#include "fedq/trace/protocol.hpp"

#include <nlohmann/json.hpp>

#include "io/json.hpp"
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

void for_each_cell(json::Value table, const Shape& shape, std::invocable<json::Value> auto take) {
  for (const json::Value row : table.list(shape.horizon, "step")) {
    for (const json::Value entry : row.list(shape.states, "state")) take(entry);
  }
}

/// Q and V may have a row for step H + 1, as in a trace. It is dropped.
std::vector<double> read_values(json::Value table, Shape shape, bool has_actions) {
  std::vector<double> values;
  const auto take = [&](json::Value entry) {
    if (entry.non_finite()) entry.refuse("expected a finite number, but found NaN, null or an infinity");
    values.push_back(entry.is_bare_number() ? entry.nearest_double() : to_double(entry.rational()));
    if (!std::isfinite(values.back())) entry.refuse("the number is too large for a double");
  };
  const int size = has_actions ? shape.triples() : shape.cells();
  if (table.list().size() == shape.horizon + 1) ++shape.horizon;
  for_each_cell(table, shape, [&](json::Value cell) {
    if (!has_actions) return take(cell);
    for (const json::Value entry : cell.list(shape.actions, "action")) take(entry);
  });
  if (std::any_of(values.begin() + size, values.end(), [](double value) { return value != 0; }))
    table.refuse("expected {} steps, and found one more that is not all 0", shape.horizon - 1);
  values.resize(size);
  return values;
}

std::vector<Count> read_limits(json::Value table, const Shape& shape, int agents) {
  std::vector<Count> all;
  const auto take = [&](json::Value entry) { all.push_back(entry.count(1, limits::steps)); };
  if (table.filled_list().begin().filled_list().begin().kind() == json::Kind::list) {
    for (const json::Value own : table.list(agents, "agent")) for_each_cell(own, shape, take);
  } else {
    for_each_cell(table, shape, take);
  }
  return all;
}

json::Value parse_answer(json::Document& document, const std::string& line) {
  try {
    return document.parse(line, "its answer").object();
  } catch (const InputError& error) {
    refuse("{}; anything but answers belongs on standard error", error.what());
  }
}

Answer read_answer(const std::string& line, const Shape& shape, int agents) {
  json::Document document;
  const json::Value object = parse_answer(document, line);
  object.allow_only({"policy", "limits", "q", "v", "comment", "extra"});
  Answer answer;
  answer.q = read_values(object.at("q"), shape, true);
  if (const auto v = object.find_given("v")) answer.v = read_values(*v, shape, false);
  for_each_cell(object.at("policy"), shape,
                [&](json::Value action) { answer.policy.push_back(action.index(shape.actions)); });
  answer.limits = read_limits(object.at("limits"), shape, agents);
  return answer;
}

}  // namespace

std::string first_line(const Header& header, std::uint32_t seed) {
  if (!header.is_episodic()) refuse("a program needs an episodic model; give `horizon` H");
  const auto& mdp = std::get<EpisodicMdp>(header.mdp);
  const auto& [horizon, states, actions, stand_ins] = mdp.shape;
  if (const Count entries = Count{mdp.shape.cells()} * std::max(actions, header.agents) * states;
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
  out += fmt::format(R"(,"mdp":{{"format":"fedq-mdp/1","horizon":{},"initial":)", horizon);
  append_dense(out, mdp.initial, states);
  const std::array triples{horizon, states, actions};
  json::append_table(out += R"(,"rewards":)", triples, [&](int i) { append_bare(out, mdp.reward(i)); });
  json::append_table(out += R"(,"transitions":)", triples,
                     [&](int i) { append_dense(out, mdp.next(i), mdp.shape.states); });
  return out + "}}\n";
}

Answer ServedProgram::start(const Header& header, std::uint32_t seed) {
  shape_ = tables_of(header.mdp).shape;
  agents_ = header.agents;
  return ask(first_line(header, seed));
}

Answer ServedProgram::learn(const Counts& counts) {
  const int states = shape_.states;
  std::vector<Count> dense;
  std::string line = R"({"counts":)";
  json::append_table(line, std::array{agents_}, [&](int agent) {
    dense.assign(static_cast<std::size_t>(shape_.cells()) * states, 0);
    for (const auto& [from, to, count] : counts.at(agent)) dense.at(from * states + to % states) += count;
    json::append_table(line, std::array{shape_.horizon, states, states}, [&](int i) { json::append(line, dense[i]); });
  });
  return ask(std::move(line += "}\n"));
}

Answer ServedProgram::ask(std::string line) {
  if (child_.has_printed())
    fail("printed more than one line for each that it was sent; the rest belongs on standard error");
  child_.send(std::move(line));
  try {
    return read_answer(child_.receive(), shape_, agents_);
  } catch (const InputError& error) {
    fail(fmt::format("answered wrongly: {}", error.what()));
  }
}

}  // namespace fedq::trace
