#include "fedq/trace/protocol.hpp"
#include "fields.hpp"

namespace fedq::trace {
namespace {

double finite_number(json::Value entry) {
  if (entry.non_finite()) entry.refuse("expected a finite number, but found NaN, null or an infinity");
  const double value = entry.is_bare_number() ? entry.nearest_double() : to_double(entry.rational());
  if (!std::isfinite(value)) entry.refuse("the number is too large for a double");
  return value;
}

void for_each_cell(json::Value table, const Shape& shape, std::invocable<json::Value> auto take) {
  for (const json::Value row : table.list(shape.horizon, "step")) {
    for (const json::Value entry : row.list(shape.states, "state")) take(entry);
  }
}

/// Q and V may have a row for step H + 1, as in a trace. It is dropped.
std::vector<double> read_values(json::Value table, Shape shape, bool has_actions) {
  std::vector<double> values;
  const auto take = [&](json::Value entry) { values.push_back(finite_number(entry)); };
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

json::Value parse_answer(json::Document& document, const std::string& line) {
  try {
    return document.parse(line, "its answer").object();
  } catch (const InputError& error) {
    refuse("{}; anything but answers belongs on standard error", error.what());
  }
}

Answer read_robust_answer(json::Value object, const Shape& shape, int agents) {
  object.allow_only({"q", "messages", "comment", "extra"});
  const auto append_pairs = [&](json::Value table, std::vector<double>& values) {
    table.for_each_pair(shape.states, shape.actions, [&](json::Value entry) {
      const auto non_finite = entry.non_finite();
      values.push_back(non_finite ? *non_finite : finite_number(entry));
    });
  };
  Answer answer;
  append_pairs(object.at("q"), answer.q);
  if (const auto messages = object.find_given("messages")) {
    for (const json::Value table : messages->list(agents, "agent")) append_pairs(table, answer.messages);
  }
  return answer;
}

}  // namespace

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

Answer read_answer(const std::string& line, const Header& header) {
  const Shape& shape = tables_of(header.mdp).shape;
  json::Document document;
  const json::Value object = parse_answer(document, line);
  if (!header.is_episodic()) return read_robust_answer(object, shape, header.agents);
  object.allow_only({"policy", "limits", "q", "v", "comment", "extra"});
  Answer answer;
  answer.q = read_values(object.at("q"), shape, true);
  if (const auto v = object.find_given("v")) answer.v = read_values(*v, shape, false);
  for_each_cell(object.at("policy"), shape,
                [&](json::Value action) { answer.policy.push_back(action.index(shape.actions)); });
  answer.limits = read_limits(object.at("limits"), shape, header.agents);
  return answer;
}

}  // namespace fedq::trace
