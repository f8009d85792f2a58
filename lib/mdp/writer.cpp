#include "fedq/core/progress.hpp"
#include "fedq/mdp/file.hpp"
#include "io/json_writer.hpp"
#include "numeric_names.hpp"

namespace fedq {
namespace {

void append_law(std::string& out, const Law<Rational>& law, bool dense) {
  throw_if_cancelled();
  out += dense ? '[' : '{';
  for (const auto& [state, probability] : law) {
    if (!dense) out += fmt::format("\"{}\":", state);
    json::append(out, probability);
    out += ',';
  }
  if (!law.empty()) out.pop_back();
  out += dense ? ']' : '}';
}

void append_legend(std::string& out, const Legend& legend, const Shape& shape) {
  for (const auto& [key, names] : {std::pair{"states", &legend.states}, {"actions", &legend.actions}}) {
    if (names->empty()) continue;
    json::append_table(out += fmt::format(R"(,"{}":)", key), std::array{static_cast<int>(names->size())},
                       [&, all = names](int i) { json::append_string(out, (*all)[i]); });
  }
  if (!legend.has_end_state()) return;
  json::append_table(out += R"(,"terminated":)", std::array{shape.states - 1, shape.actions},
                     [&](int pair) { append_law(out, legend.endings[pair], false); });
}

}  // namespace

std::string to_json(const Mdp& mdp) {
  const Tables<Rational>& tables = tables_of(mdp);
  validate_sizes(tables);
  validate_legend(tables);
  const Shape& shape = tables.shape;
  std::string out = R"({"format":"fedq-mdp/1",)";
  if (const auto* with_discount = std::get_if<DiscountedMdp>(&mdp)) {
    json::append(out += R"("discount":)", with_discount->discount);
  } else {
    out += fmt::format(R"("horizon":{})", shape.horizon);
  }
  const bool keys_mislead = first_misleading_name(tables.legend.states).has_value();
  const auto append_row = [&](const Law<Rational>& law) {
    if (!keys_mislead) return append_law(out, law, std::ssize(law) == shape.states);
    Law<Rational> full(shape.states);
    for (const auto& outcome : law) full[outcome.state] = outcome;
    append_law(out, full, true);
  };
  const auto append_entries = [&](std::string_view key, const auto& table, const auto& append_entry) {
    const std::array sizes{shape.horizon, shape.states, shape.actions};
    out += fmt::format(R"(,"{}":)", key);
    json::append_table(out, std::span(sizes).last(std::ssize(table) == shape.pairs() ? 2 : 3),
                       [&](int i) { shape.has(i) ? append_entry(table[i]) : void(out += "null"); });
  };
  out += R"(,"initial":)";
  append_row(tables.initial);
  append_entries("rewards", tables.rewards, [&](const Rational& reward) { json::append(out, reward); });
  append_entries("transitions", tables.transitions, append_row);
  append_legend(out, tables.legend, shape);
  return out + '}';
}

}  // namespace fedq
