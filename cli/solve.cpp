#include <iostream>

#include "commands.hpp"
#include "fedq/mdp/solution.hpp"
#include "fedq/report/json.hpp"
#include "io/json_writer.hpp"
#include "output.hpp"

namespace fedq::cli {
namespace {

constexpr int most_rows_shown = 200;

bool has_start_law(const LoadedMdp& loaded) { return !tables_of(loaded.mdp).initial.empty(); }
bool has_steps(const LoadedMdp& loaded) { return std::holds_alternative<EpisodicMdp>(loaded.mdp); }

void print_json(const LoadedMdp& loaded, const Solution& solution, const std::optional<OptimalSupport>& support) {
  using reports::Json;
  const auto exact = [](const std::optional<Rational>& x) { return x ? Json(to_text(*x)) : Json(); };
  const Shape shape = solution.shape;
  Json head{{"version", version},
            {"notes", loaded.notes},
            {"value", exact(solution.value)},
            {"min_gap", exact(solution.min_gap)}};
  if (!has_start_law(loaded)) head.erase("value");
  if (support) {
    head.update({{"g_mdp", support->is_g_mdp()}, {"c_st", exact(support->c_st)}, {"tied", Json()}});
    if (const auto cell = support->tied_cell)
      head["tied"] = {{"step", *cell / shape.states}, {"state", *cell % shape.states}};
  }
  // The tables can be long, so they are printed as they are written out.
  std::string out = head.dump();
  out.pop_back();
  const std::array sizes{shape.horizon, shape.states, shape.actions};
  const auto axes = std::span(sizes).subspan(has_steps(loaded) ? 0 : 1);
  const auto add_table = [&](std::string_view name, std::span<const int> table_axes, const auto& table) {
    out += fmt::format(",\"{}\":", name);
    json::append_table(out, table_axes, [&](int i) {
      json::append(out, table[i]);
      if (out.size() < 1 << 16) return;
      print(out);
      out.clear();
    });
  };
  add_table("policy", axes.first(axes.size() - 1), solution.policy);
  add_table("v", axes.first(axes.size() - 1), solution.v);
  add_table("q", axes, solution.q);
  print(out + "}\n");
}

void print_table(const LoadedMdp& loaded, const Solution& solution, const std::optional<OptimalSupport>& support) {
  const auto both_ways = [](const Rational& x) {
    return denominator(x) == 1 ? to_text(x) : fmt::format("{} = {}", to_text(x), to_double(x));
  };
  const Shape shape = solution.shape;
  for (const std::string& note : loaded.notes) print(note + '\n');
  if (has_start_law(loaded)) print(fmt::format("value    {}\n", both_ways(solution.value)));
  print(
      fmt::format("min gap  {}\n", solution.min_gap ? both_ways(*solution.min_gap) : "none: every action is optimal"));
  if (support && support->tied_cell)
    print(fmt::format("G-MDP    no: optimal actions tie at {}, which is visited\n",
                      describe_cell(shape, *support->tied_cell)));
  if (support && support->c_st) print(fmt::format("G-MDP    yes\nC_st     {}\n", both_ways(*support->c_st)));
  print(fmt::format("\n{}state  action  {:<20}  Q*\n", has_steps(loaded) ? "step  " : "", "V*"));
  for (int cell = 0; cell < std::min(shape.cells(), most_rows_shown); ++cell) {
    std::string row = has_steps(loaded) ? fmt::format("{:>4}  ", cell / shape.states) : "";
    row += fmt::format("{:>5}  {:>6}  {:<20}", cell % shape.states, solution.policy[cell],
                       to_text(Real(solution.v[cell])));
    for (int action = 0; action < shape.actions; ++action)
      row += "  " + to_text(Real(solution.q[shape.triple(cell, action)]));
    print(row + '\n');
  }
  if (shape.cells() > most_rows_shown)
    print(fmt::format("and {} more rows; --json has them all, exactly\n", shape.cells() - most_rows_shown));
}

}  // namespace

bool run_solve(const Arguments& arguments) {
  LoadedMdp loaded = arguments.model(arguments.words.front());
  if (!has_start_law(loaded)) loaded.notes.emplace_back("the table has no start law; --initial gives one");
  const Solution solution = std::visit([](const auto& mdp) { return solve(mdp); }, loaded.mdp);
  std::optional<OptimalSupport> support;
  if (const auto* mdp = std::get_if<EpisodicMdp>(&loaded.mdp); mdp != nullptr && has_start_law(loaded))
    support = optimal_support(*mdp, solution);
  (arguments.has("--json") ? print_json : print_table)(loaded, solution, support);
  return true;
}

bool run_export(const Arguments& arguments) {
  const LoadedMdp loaded = arguments.model(arguments.words.front());
  for (const std::string& note : loaded.notes) std::cerr << note << '\n';
  print(to_json(loaded.mdp) + '\n');
  return true;
}

}  // namespace fedq::cli
