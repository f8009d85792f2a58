#include "reader.hpp"

#include <algorithm>
#include <cmath>

#include "fedq/core/progress.hpp"
#include "fedq/number/text.hpp"
#include "rounding.hpp"

namespace fedq {

Rational ModelFile::number(json::Value value) {
  throw_if_cancelled();
  Rational written = value.rational();
  if (value.kind() != json::Kind::decimal || !may_be_simple(std::abs(value.nearest_double()))) return written;
  return unrounded(written);
}

std::optional<Rational> ModelFile::reward(json::Value value) {
  if (value.kind() == json::Kind::null || value.non_finite().value_or(0) < 0) return std::nullopt;
  return number(value);
}

void ModelFile::allow_only(json::Value root, std::initializer_list<std::string_view> keys) {
  static const std::map<std::string_view, std::string_view> ours{
      {"gamma", "discount"}, {"beta", "discount"}, {"discount_factor", "discount"},
      {"H", "horizon"},      {"N", "horizon"},     {"R", "rewards"},
      {"r", "rewards"},      {"P", "transitions"}, {"p", "transitions"},
      {"T", "transitions"},  {"mu", "initial"},    {"start", "initial"}};
  std::string advice;
  for (const json::Value entry : root.object()) {
    const auto found = ours.find(entry.key());
    if (found == ours.end() || std::ranges::count(keys, found->first) > 0 ||
        std::ranges::count(keys, found->second) == 0)
      continue;
    advice += fmt::format(R"({}"{}" for "{}")", advice.empty() ? "" : ", ", found->second, found->first);
  }
  if (!advice.empty()) root.refuse("unknown key; write {}", advice);
  root.allow_only(keys);
}

void ModelFile::read_duration(json::Value root) {
  if (const auto horizon = root.find("horizon")) list.horizon = static_cast<int>(horizon->count(1, limits::horizon));
  if (const auto discount = root.find("discount")) list.discount = number(*discount);
}

void ModelFile::read_start_law(json::Value law) {
  Law<Rational>& initial = list.initial.emplace();
  const auto add = [&](int state, json::Value entry) {
    initial.emplace_back(state, number(entry));
    list.initial_is_rounded |= entry.is_bare_number();
  };
  const auto is_name = [&](json::Value entry) { return find_state(entry.key()).has_value(); };
  if (law.kind() != json::Kind::list && law.kind() != json::Kind::object) {
    initial.emplace_back(state(law), 1);
  } else if (law.kind() == json::Kind::object && law.size() > 0 && is_name(law.begin())) {
    for (const json::Value entry : law) {
      if (!is_name(entry)) entry.refuse("no state is called {}", quote(entry.key()));
      add(*find_state(entry.key()), entry);
    }
  } else {
    law.for_each_in_row(list.states, add);
  }
}

std::optional<int> ModelFile::find_state(std::string_view name) const {
  const auto found = states_.find(name);
  return found == states_.end() ? std::nullopt : std::optional(found->second);
}

int ModelFile::state(json::Value value) const {
  if (states_.empty() || value.kind() != json::Kind::string) return value.index(list.states);
  const auto found = find_state(value.string());
  if (!found) value.refuse("no state is called {}", quote(value.string()));
  return *found;
}

void ModelFile::name_states(std::vector<std::string> names) {
  for (int state = 0; state < std::ssize(names); ++state) states_.emplace(names[state], state);
  list.legend.states = std::move(names);
}

OutcomeList ModelFile::finish() {
  list.place_of = [rows = std::move(rows_)](std::size_t outcome) {
    return std::ranges::upper_bound(rows, outcome, {}, [](const auto& row) { return row.first; })[-1].second.place();
  };
  return std::move(list);
}

OutcomeList read_any_model(json::Value root, bool is_discounted) {
  const auto table = root.find("P");
  return is_bare_table(root) || (table && table->kind() != json::Kind::list) ? read_gymnasium_model(root)
                                                                             : read_fedq_model(root, is_discounted);
}

}  // namespace fedq
