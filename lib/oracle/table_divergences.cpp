#include "table_divergences.hpp"

#include <fmt/format.h>

#include <ranges>

namespace fedq::oracle {
namespace {

std::string last_row_hint() {
  return fmt::format("a known slip gives this: {}", slip_called("value-after-last-step").name);
}

}  // namespace

Divergence describe_update(const Scene& scene, int triple, double expected, UpdateInputs inputs) {
  const Shape& shape = scene.parameters.shape;
  const Properties properties = scene.parameters.properties();
  const int cell = triple / shape.actions;
  Divergence d{shape.place_of_triple(triple), Rule::update, "Q", expected, to_double(scene.round.q[triple])};
  if (triple >= shape.triples()) {
    d.equation = "Q is 0 after the last step";
    d.hint = last_row_hint();
    return d;
  }
  if (d.action == scene.round.policy[cell]) scene.history.complete(inputs, scene.round, cell);
  if (!properties.paper_rate) {
    d.equation = fmt::format("the update of {}", scene.parameters.algorithm->name);
    d.inputs = {{"N", static_cast<double>(inputs.after.visits)}};
    d.hint = properties.model_based
                 ? "every Q is planned afresh from all the data, with the new V of the step after"
                 : "check the tuning in the first line, and that the update uses the V of the line before";
  } else if (inputs.samples.empty()) {
    d.equation = "a triple that the round did not visit keeps its Q";
    d.inputs = {{"N", static_cast<double>(inputs.after.visits)}, {"visits", 0}};
    d.hint = inputs.after.visits == 0
                 ? R"(Q starts at H at every step, or at the first line's "q0", and stays there until its first visit)"
                 : "only the action played in a visited state is updated";
    const std::string slips =
        inputs.after.visits > 0 ? "" : hint_for(d, scene.slips, &Slip::start, shape.horizon - d.step, "");
    if (!slips.empty()) d.hint = fmt::format("{}; {}", slips, d.hint);
  } else {
    explain_update(scene.history.tuning, scene.slips, inputs, d);
  }
  return d;
}

Divergence describe_value(const Scene& scene, int cell, double expected) {
  const Shape& shape = scene.parameters.shape;
  const Properties properties = scene.parameters.properties();
  Divergence d{shape.place_of_cell(cell), Rule::value, "V", expected, to_double(scene.round.v[cell])};
  if (cell >= shape.cells()) {
    d.equation = "V is 0 after the last step";
    d.hint = last_row_hint();
    return d;
  }
  d.equation = properties.greedy ? "V = max_a Q" : "V follows from Q";
  if (properties.paper_rate) d.equation = "(13) V = min(H, max_a Q)";
  const auto row = std::span(scene.history.q).subspan(shape.triple(cell, 0), shape.actions);
  d.inputs = {{"H", shape.horizon}, {"max_a Q", std::ranges::max(row)}};
  d.hint = hint_for(d, scene.slips, &Slip::value, scene.history.value_after_round(cell, expected),
                    "V comes from the q of the same line, over all actions");
  return d;
}

Divergence describe_choice(const Scene& scene, int cell, int best) {
  const Shape& shape = scene.parameters.shape;
  const int played = shape.triple(cell, scene.round.policy[cell]);
  Divergence d{shape.place_of_triple(played), Rule::policy, "action", static_cast<double>(best),
               static_cast<double>(scene.round.policy[cell])};
  d.equation = fmt::format("{}the policy plays an action of greatest Q",
                           scene.parameters.properties().paper_rate ? "(13) " : "");
  d.inputs = {{"greatest Q", scene.history.q[shape.triple(cell, best)]},
              {"Q of the action played", scene.history.q[played]}};
  std::vector<std::string_view> matches;
  for (const Slip* slip : scene.slips) {
    if (slip->merit == nullptr) continue;
    const auto is_better = [&](int action) {
      return scene.history.merit(*slip, shape.triple(cell, action)) > scene.history.merit(*slip, played);
    };
    if (std::ranges::none_of(std::views::iota(0, shape.actions), is_better)) matches.push_back(slip->name);
  }
  d.hint = "a line's policy is the one played in its round, greedy for the q of the line before";
  if (!matches.empty()) d.hint += fmt::format("; {}", name_slips(matches, ""));
  return d;
}

}  // namespace fedq::oracle
