#include <cmath>
#include <unordered_map>

#include "call.hpp"
#include "convert.hpp"
#include "fedq/core/error.hpp"
#include "fedq/io/output.hpp"
#include "fedq/mdp/outcomes.hpp"
#include "fedq/number/text.hpp"

// Where models come from: files, text and arrays.
namespace fedq::python {

namespace {

/// A flat array of a model's numbers, under the rules of a file: floats are its bare numbers, and the rest is exact.
/// It is made with the GIL, and read without.
class ModelNumbers {
 public:
  ModelNumbers(py::handle array, std::string_view name) {
    if (array.is_none()) return;
    const auto type = array.attr("dtype").attr("char").cast<std::string>();
    is_single_ = type == "f";
    if (type != "O") {
      floats_ = to_vector<double>(array);
      return;
    }
    for (const py::handle entry : array) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      const bool is_float = py::isinstance<py::float_>(entry);
      floats_.push_back(is_float ? entry.cast<double>() : 0);
      exact_.push_back(is_float ? std::nullopt : std::optional(to_rational(entry, name)));
    }
  }

  [[nodiscard]] std::size_t size() const { return floats_.size(); }
  [[nodiscard]] bool is_rounded(std::size_t i) const { return exact_.empty() || !exact_[i]; }
  [[nodiscard]] bool is_minus_infinity(std::size_t i) const { return std::isinf(floats_[i]) && floats_[i] < 0; }

  Rational at(std::size_t i) {
    throw_if_cancelled();
    if (!exact_.empty() && exact_[i]) return exact_[i].value_or(0);
    const double x = floats_[i];
    if (const auto found = known_.find(x); found != known_.end()) return found->second;
    Rational value = is_single_ ? read_float(static_cast<float>(x)) : read_float(x);
    // Simple fractions are slow to find, and they repeat.
    if (bit_length(value) < 48 && known_.size() < 100'000) known_.emplace(x, value);
    return value;
  }

 private:
  std::vector<double> floats_;
  std::vector<std::optional<Rational>> exact_;
  std::unordered_map<double, Rational> known_;
  bool is_single_ = false;
};

int model_count(py::handle x, std::string_view name, int least, Count most) {
  const std::string text = to_text(to_rational(x, name));
  try {
    return static_cast<int>(parse_count(text, least, most));
  } catch (const InputError& error) {
    refuse("`{}`: {}", name, error.what());
  }
}

ModelOptions model_options_of(py::handle horizon, py::handle discount, py::handle starts, bool rescale_rewards) {
  ModelOptions options{.rescale_rewards = rescale_rewards, .needs_start_law = false};
  if (!horizon.is_none()) options.horizon = model_count(horizon, "horizon", 1, limits::horizon);
  if (!discount.is_none()) options.discount = to_rational(discount, "discount");
  if (starts.is_none()) return options;
  Starts& initial = options.initial.emplace();
  for (const py::handle state : starts) initial.states.push_back(model_count(state, "initial", 0, limits::triples));
  return options;
}

/// `places` has the step, state, action and next state of each outcome. `table` is OutcomeList::rewards.
Model model_of_arrays(py::handle places, py::handle probabilities, py::handle rewards, py::handle table,
                      py::handle start_law, int states, int actions, std::optional<int> steps, bool by_step,
                      const ModelOptions& options) {
  const std::vector<int> at = to_vector<int>(places);
  ModelNumbers chances(probabilities, "transitions");
  ModelNumbers pay(rewards, "rewards");
  ModelNumbers pay_table(table, "rewards");
  ModelNumbers starts(start_law, "initial");
  const std::size_t size = chances.size();
  if (at.size() != 4 * size || (pay.size() != 0 && pay.size() != size)) refuse("the columns differ in length");
  return call("load", [&] {
    OutcomeList list{.states = states, .actions = actions, .steps = steps, .outcomes_by_step = by_step};
    list.horizon = steps;
    list.name = "the arrays";
    list.outcomes.reserve(size);
    for (std::size_t i = 0; i < size; ++i) {
      list.outcomes.emplace_back(at[size + i], at[2 * size + i], at[3 * size + i], chances.at(i), std::nullopt, false,
                                 chances.is_rounded(i), at[i]);
      if (pay.size() != 0) list.outcomes.back().reward = pay.at(i);
    }
    list.rewards.resize(pay_table.size());
    for (std::size_t i = 0; i < pay_table.size(); ++i) {
      if (!pay_table.is_minus_infinity(i)) list.rewards[i] = pay_table.at(i);
    }
    Law<Rational>& initial = list.initial.emplace(starts.size() == 0 ? uniform_law(states) : Law<Rational>());
    for (int state = 0; state < std::ssize(starts); ++state) {
      initial.emplace_back(state, starts.at(state));
      list.initial_is_rounded |= starts.is_rounded(state);
    }
    return Model(build_mdp(std::move(list), options));
  });
}

/// A model as text that `restore` reads. One with no start law borrows one.
std::string stored_model(const Model& model) {
  return call("save", [&] {
    if (!tables_of(model.mdp()).initial.empty()) return to_json(model.mdp());
    Mdp mdp = model.mdp();
    std::visit([](Tables<Rational>& tables) { tables.initial = {{0, 1}}; }, mdp);
    return to_json(mdp);
  });
}

Model restored_model(const std::string& text, const std::vector<std::string>& notes, bool has_start_law) {
  return call("load", [&] {
    Mdp mdp = parse_mdp(text, "the pickle").mdp;
    if (!has_start_law) std::visit([](Tables<Rational>& tables) { tables.initial.clear(); }, mdp);
    return Model({std::move(mdp), notes});
  });
}

}  // namespace

void bind_sources(py::module_& module) {
  py::class_<ModelOptions>(module, "ModelOptions").def(py::init(&model_options_of));
  module.def("load", [](const std::string& source, const ModelOptions& options) {
    return call("load", [&] { return Model(load_mdp(source, options)); });
  });
  module.def("parse", [](const std::string& text, const std::string& name, const ModelOptions& options,
                         const std::vector<std::string>& notes) {
    return call("load", [&] {
      LoadedMdp loaded = parse_mdp(text, name, options);
      loaded.notes.insert(loaded.notes.end(), notes.begin(), notes.end());
      return Model(std::move(loaded));
    });
  });
  module.def("from_arrays", model_of_arrays);
  module.def("store", stored_model);
  module.def("restore", restored_model);
  module.def("save", [](const Model& model, const std::string& path) {
    call("save", [&] {
      io::Outputs outputs;
      outputs.open(path).write(to_json(model.mdp()) + '\n');
      outputs.commit();
    });
  });
}

}  // namespace fedq::python
