#include "table_divergences.hpp"

#include <fmt/format.h>

namespace fedq::oracle {
namespace {

constexpr std::string_view last_row_hint = "a known slip gives this: a non-zero value after the last step";

void add_samples(const Scene& scene, int cell, UpdateInputs& inputs) {
  const Shape& shape = scene.parameters.shape;
  inputs.saw_rewards = !scene.round.observed.empty();
  for (int agent = 0; agent < std::ssize(scene.round.counts); ++agent) {
    const Moves& moves = scene.round.counts[agent];
    std::size_t episode = 0;
    for (std::size_t i = 0; i < moves.size(); episode += moves[i++].to == shape.cells() ? 1 : 0) {
      const auto& [from, to, count] = moves[i];
      if (from != cell) continue;
      const bool is_unvisited = scene.first_round[to] == 0 || scene.first_round[to] == scene.number;
      inputs.samples.push_back({agent, count, scene.values[to], scene.greatest_q[to], inputs.reward, is_unvisited});
      if (!inputs.saw_rewards) continue;
      const trace::Observed& observed = scene.round.observed[agent];
      inputs.samples.back().reward = to_double(observed.rewards[i]);
      if (to == shape.cells() && inputs.step + 1 < shape.horizon && observed.last_states[episode] >= 0)
        inputs.samples.back().after_end = scene.values[shape.cell(inputs.step + 1, observed.last_states[episode])];
    }
  }
}

}  // namespace

Divergence describe_update(const Scene& scene, int triple, double expected, UpdateInputs inputs) {
  const Shape& shape = scene.parameters.shape;
  const Properties properties = scene.parameters.properties();
  const int cell = triple / shape.actions;
  Divergence d{shape.place_of_triple(triple), Rule::update, "Q", expected, to_double(scene.round.q[triple])};
  if (triple >= shape.triples()) {
    d.equation = "Q is 0 after the last step";
    d.hint = last_row_hint;
    return d;
  }
  if (d.action == scene.round.policy[cell]) add_samples(scene, cell, inputs);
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
  } else {
    explain_update(scene.parameters, inputs, d);
  }
  return d;
}

Divergence describe_value(const Scene& scene, int cell, double expected, double greatest_q) {
  const Shape& shape = scene.parameters.shape;
  const Properties properties = scene.parameters.properties();
  Divergence d{shape.place_of_cell(cell), Rule::value, "V", expected, to_double(scene.round.v[cell])};
  if (cell >= shape.cells()) {
    d.equation = "V is 0 after the last step";
    d.hint = last_row_hint;
    return d;
  }
  d.equation = properties.greedy ? "V = max_a Q" : "V follows from Q";
  d.inputs = {{"H", shape.horizon}, {"max_a Q", greatest_q}};
  d.hint = "V comes from the q of the same line, over all actions";
  if (!properties.paper_rate) return d;
  d.equation = "(13) V = min(H, max_a Q)";
  std::vector<std::pair<std::string_view, double>> slips{
      {"V not capped at H", greatest_q},
      {"V capped at H - h + 1", std::min<double>(greatest_q, shape.horizon - d.step)},
      {"V from before the update", scene.values[cell]}};
  if (scene.first_round[cell] == 0) slips.emplace_back(R"(V that starts at 0 (the first line can declare "v0"))", 0);
  d.hint = hint_for(d, slips, d.hint);
  return d;
}

}  // namespace fedq::oracle
