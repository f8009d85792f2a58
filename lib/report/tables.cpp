#include "fedq/report/tables.hpp"

#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>

#include "fedq/core/version.hpp"
#include "io/json_writer.hpp"
#include "line.hpp"

namespace fedq::reports {
namespace {

constexpr int most_rows_shown = 200;

bool has_start_law(const LoadedMdp& loaded) { return !tables_of(loaded.mdp).initial.empty(); }
bool has_steps(const LoadedMdp& loaded) { return std::holds_alternative<EpisodicMdp>(loaded.mdp); }

void write_json(const LoadedMdp& loaded, const Solution& solution, const std::optional<OptimalSupport>& support,
                const trace::Sink& write) {
  const auto exact = [](const std::optional<Rational>& x) { return x ? Json(to_text(*x)) : Json(); };
  const Shape shape = solution.shape;
  Json head{{"version", version()},
            {"notes", loaded.notes},
            {"value", exact(solution.value)},
            {"min_gap", exact(solution.min_gap)}};
  if (!has_start_law(loaded)) head.erase("value");
  const Legend& legend = tables_of(loaded.mdp).legend;
  if (!legend.states.empty()) head["states"] = legend.states;
  if (!legend.actions.empty()) head["actions"] = legend.actions;
  if (support) {
    head.update({{"g_mdp", support->is_g_mdp()}, {"c_st", exact(support->c_st)}, {"tied", Json()}});
    if (const auto cell = support->tied_cell)
      head["tied"] = {{"step", *cell / shape.states}, {"state", *cell % shape.states}};
  }
  // The tables can be long, so they are printed as they are written out.
  std::string out = to_line(head);
  out.resize(out.size() - 2);
  const std::array sizes{shape.horizon, shape.states, shape.actions};
  const auto axes = std::span(sizes).subspan(has_steps(loaded) ? 0 : 1);
  const auto add_table = [&](std::string_view name, std::span<const int> table_axes, const auto& table) {
    out += fmt::format(",\"{}\":", name);
    json::append_table(out, table_axes, [&](int i) {
      table_axes.size() < axes.size() || shape.has(i) ? json::append(out, table[i]) : void(out += "null");
      if (out.size() < 1 << 16) return;
      write(out);
      out.clear();
    });
  };
  add_table("policy", axes.first(axes.size() - 1), solution.policy);
  add_table("v", axes.first(axes.size() - 1), solution.v);
  add_table("q", axes, solution.q);
  write(out + "}\n");
}

/// A column of states or actions: their names, or else their numbers.
class Labels {
 public:
  Labels(std::string_view heading, const std::vector<std::string>& names) : heading_(heading), width_(heading.size()) {
    for (const std::string& name : names) {
      const std::string quoted = quote(name);
      const bool is_plain = !name.empty() && quoted == '"' + name + '"';
      width_ = std::max(width_, names_.emplace_back(is_plain ? name : quoted).size());
    }
  }

  [[nodiscard]] std::string name(int index) const { return names_.empty() ? std::to_string(index) : names_[index]; }
  [[nodiscard]] std::string heading() const { return fmt::format("{:>{}}", heading_, width_); }
  [[nodiscard]] std::string entry(int index) const { return fmt::format("{:>{}}", name(index), width_); }
  /// " of a, b", if there are names.
  [[nodiscard]] std::string listed() const {
    return names_.empty() ? "" : fmt::format(" of {}", fmt::join(names_, ", "));
  }

 private:
  std::string_view heading_;
  std::size_t width_;
  std::vector<std::string> names_;
};

void write_table(const LoadedMdp& loaded, const Solution& solution, const std::optional<OptimalSupport>& support,
                 const trace::Sink& write) {
  const auto both_ways = [](const Rational& x) {
    return denominator(x) == 1 ? to_text(x) : fmt::format("{} = {}", to_text(x), to_double(x));
  };
  const Shape shape = solution.shape;
  const Labels states("state", tables_of(loaded.mdp).legend.states);
  const Labels actions("action", tables_of(loaded.mdp).legend.actions);
  for (const std::string& note : loaded.notes) write(note + '\n');
  if (has_start_law(loaded)) write(fmt::format("value    {}\n", both_ways(solution.value)));
  write(
      fmt::format("min gap  {}\n", solution.min_gap ? both_ways(*solution.min_gap) : "none: every action is optimal"));
  if (support && support->tied_cell)
    write(fmt::format("G-MDP    no: optimal actions tie at step {}, state {}, which is visited\n",
                      *support->tied_cell / shape.states, states.name(*support->tied_cell % shape.states)));
  if (support && support->c_st) write(fmt::format("G-MDP    yes\nC_st     {}\n", both_ways(*support->c_st)));
  write(fmt::format("\n{}{}  {}  {:<20}  Q*{}\n", has_steps(loaded) ? "step  " : "", states.heading(),
                    actions.heading(), "V*", actions.listed()));
  for (int cell = 0; cell < std::min(shape.cells(), most_rows_shown); ++cell) {
    std::string row = has_steps(loaded) ? fmt::format("{:>4}  ", cell / shape.states) : "";
    row += fmt::format("{}  {}  {:<20}", states.entry(cell % shape.states), actions.entry(solution.policy[cell]),
                       to_text(Real(solution.v[cell])));
    for (int triple = shape.triple(cell, 0); triple < shape.triple(cell + 1, 0); ++triple)
      row += "  " + (shape.has(triple) ? to_text(Real(solution.q[triple])) : "-");
    write(row + '\n');
  }
  if (shape.cells() > most_rows_shown)
    write(fmt::format("and {} more rows; the JSON has them all, exactly\n", shape.cells() - most_rows_shown));
}

std::string markdown_cell(std::string text) {
  for (const char* special : {"|", "*", "_", "<"}) boost::replace_all(text, special, std::string("\\") + special);
  return text;
}

}  // namespace

std::string to_list(const std::vector<claims::Claim>& claims, bool markdown) {
  std::string text;
  if (markdown) text += "| Id | Source | Statement | Kind | Conditions |\n|---|---|---|---|---|\n";
  for (const claims::Claim& claim : claims) {
    const std::string conditions = fmt::format("{}", fmt::join(conditions_of(claim), "; "));
    const std::string kind = fmt::format("{}{}", name_of(claim.kind),
                                         claim.expected == claims::Verdict::refuted ? ", expected to be refuted" : "");
    if (markdown) {
      text += fmt::format("| `{}` | {} | {} | {} | {} |\n", claim.id, claim.source, markdown_cell(claim.statement),
                          kind, markdown_cell(conditions));
    } else {
      text += fmt::format("{} ({}; {})\n  {}\n", claim.id, claim.source, kind, claim.statement);
      text += conditions.empty() ? "\n" : fmt::format("  Conditions: {}.\n\n", conditions);
    }
  }
  return text;
}

void write_solution(const LoadedMdp& loaded, const SolvedModel& solved, bool json, const trace::Sink& write) {
  (json ? write_json : write_table)(loaded, solved.solution, solved.support, write);
}

}  // namespace fedq::reports
