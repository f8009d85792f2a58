#include "call.hpp"
#include "convert.hpp"
#include "fedq/mdp/solved.hpp"
#include "fedq/number/real.hpp"

// What a model holds, and its solution.
namespace fedq::python {

namespace {

const Tables<Rational>& tables_in(const Model& model) { return tables_of(model.mdp()); }

/// The row, the state and the probability of each outcome, as three arrays.
py::tuple outcomes_of(std::span<const Law<Rational>> laws) {
  std::vector<int> rows;
  std::vector<int> states;
  std::vector<Rational> probabilities;
  for (int row = 0; row < std::ssize(laws); ++row) {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    for (const auto& [state, probability] : laws[row]) {
      rows.push_back(row);
      states.push_back(state);
      probabilities.push_back(probability);
    }
  }
  return py::make_tuple(to_array(rows), to_array(states), to_array(probabilities));
}

py::dict summary_of(const Model& model) {
  const Tables<Rational>& tables = tables_in(model);
  const auto* const discounted = std::get_if<DiscountedMdp>(&model.mdp());
  py::dict summary;
  summary["states"] = tables.shape.states;
  summary["actions"] = tables.shape.actions;
  summary["horizon"] = discounted != nullptr ? py::none() : py::cast(tables.shape.horizon);
  summary["discount"] = discounted != nullptr ? to_fraction(discounted->discount) : py::none();
  summary["state_names"] = tables.legend.states;
  summary["action_names"] = tables.legend.actions;
  summary["has_end_state"] = tables.legend.has_end_state();
  summary["has_start_law"] = !tables.initial.empty();
  summary["rows"] = tables.transitions.size();
  summary["notes"] = model.loaded->notes;
  return summary;
}

/// By pair, or by triple if it changes with the step.
py::object availability_of(const Model& model) {
  const Shape& shape = tables_in(model).shape;
  std::vector<bool> available(shape.stand_ins ? shape.stand_ins->size() : shape.pairs());
  for (int i = 0; i < std::ssize(available); ++i) available[i] = shape.has(i);
  return to_array(available);
}

SolvedModel solved_model(const Model& model) {
  return call("solve", [&](const Progress& progress) { return solve_whole(model.mdp(), progress); });
}

py::object gaps_of(const SolvedModel& solved) {
  return to_array(call("gaps", [&] {
    std::vector<Rational> gaps(solved.solution.q.size());
    for (int triple = 0; triple < std::ssize(gaps); ++triple) {
      throw_if_cancelled();
      gaps[triple] = solved.solution.gap(triple);
    }
    return gaps;
  }));
}

}  // namespace

void bind_models(py::module_& module) {
  py::class_<Model>(module, "Model")
      .def("summary", summary_of)
      .def("available", availability_of)
      .def("rewards", [](const Model& model) { return to_array(tables_in(model).rewards); })
      .def("outcomes", [](const Model& model) { return outcomes_of(tables_in(model).transitions); })
      .def("starts", [](const Model& model) { return outcomes_of({&tables_in(model).initial, 1}); })
      .def("to_json", [](const Model& model) { return call("save", [&] { return to_json(model.mdp()); }); })
      .def("solve", solved_model);

  using Solved = const SolvedModel&;
  py::class_<SolvedModel>(module, "Solution")
      .def("value", [](Solved s) { return s.solution.value; })
      .def("min_gap", [](Solved s) { return s.solution.min_gap; })
      .def("policy", [](Solved s) { return to_array(s.solution.policy); })
      .def("v", [](Solved s) { return to_array(std::span(s.solution.v).first(s.solution.shape.cells())); })
      .def("q", [](Solved s) { return to_array(s.solution.q); })
      .def("gaps", gaps_of)
      .def("is_g_mdp", [](Solved s) { return s.support ? std::optional(s.support->is_g_mdp()) : std::nullopt; })
      .def("c_st", [](Solved s) { return s.support ? s.support->c_st : std::nullopt; })
      .def("occupancy", [](Solved s) { return s.support ? to_array(s.support->occupancy) : py::none(); })
      .def("row", [](Solved s, int cell) {
        const Shape& shape = s.solution.shape;
        std::vector<std::string> row{to_text(Real(s.solution.v.at(cell)))};
        for (int triple = shape.triple(cell, 0); triple < shape.triple(cell + 1, 0); ++triple)
          row.push_back(shape.has(triple) ? to_text(Real(s.solution.q.at(triple))) : "-");
        return row;
      });

  module.def("brief", [](const Rational& x) { return to_text(Real(x)); });
}

}  // namespace fedq::python
