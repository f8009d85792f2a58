#include "draft.hpp"

#include "fedq/number/text.hpp"
#include "numeric_names.hpp"

namespace fedq {
namespace {

Law<Rational> even_law(const Starts& starts, int states) {
  if (starts.states.empty()) return uniform_law(states);
  Law<Rational> law;
  for (const int state : starts.states) {
    if (state < 0 || state >= states) refuse("`initial` {} is not one of the states 0 to {}", state, states - 1);
    law.push_back({state, fraction(1, starts.states.size())});
  }
  law = merged(std::move(law));
  if (law.size() < starts.states.size()) refuse("`initial` lists a state twice");
  return law;
}

/// Leaves exactly one of the horizon and the discount. Beside a horizon, a discount of 1 says nothing more.
void settle_duration(Draft& draft, const ModelOptions& options) {
  const auto discounts = [](const std::optional<Rational>& discount) { return discount && *discount != 1; };
  if (draft.horizon && discounts(draft.discount)) refuse(R"(give one of "horizon" and "discount", not both)");
  if (options.horizon && discounts(options.discount)) refuse("give one of `horizon` and `discount`, not both");
  if (options.horizon && discounts(draft.discount)) {
    draft.notes.push_back(
        fmt::format("the model's discount {} was replaced by the horizon {}, so nothing is discounted",
                    to_text(*draft.discount), *options.horizon));
  }
  if (draft.horizon && discounts(options.discount)) {
    draft.notes.push_back(fmt::format("the model's horizon {} was replaced by the discount {}", *draft.horizon,
                                      to_text(*options.discount)));
    draft.horizon.reset();
  }
  if (options.horizon) draft.horizon = options.horizon;
  if (options.discount) draft.discount = options.discount;
  if (draft.horizon) draft.discount.reset();
  if (draft.discount == 1) refuse("the discount 1 is not in [0, 1); with no discounting, give `horizon` H");
  if (!draft.horizon && !draft.discount) refuse("the model has no horizon; give `horizon` H or `discount` G");
}

/// Where a name can be taken for a number, says which states are meant.
void note_numeric_names(Draft& draft) {
  constexpr std::size_t most_named = 8;
  const std::vector<std::string>& names = draft.tables.legend.states;
  const auto misleading = first_misleading_name(names);
  if (!misleading) return;
  draft.notes.push_back(fmt::format("states are numbered from 0 whatever their names: the one called {} is state {}",
                                    quote(names[*misleading]), *misleading));
  const Law<Rational>& starts = draft.tables.initial;
  if (starts.empty() || (starts.size() > 1 && starts.size() == names.size())) return;
  std::string note = "episodes start in";
  for (std::size_t i = 0; i < std::min(starts.size(), most_named); ++i)
    note += fmt::format("{} state {}, called {}", i > 0 ? ";" : "", starts[i].state, quote(names[starts[i].state]));
  if (starts.size() > most_named) note += fmt::format("; and {} more", starts.size() - most_named);
  draft.notes.push_back(std::move(note));
}

void rescale(Draft& draft) {
  Tables<Rational>& tables = draft.tables;
  rescale_rewards(tables);
  if (!tables.legend.has_end_state()) return;
  const int end = tables.shape.states - 1;
  draft.notes.push_back(
      fmt::format("after rescaling, the added state {} pays {} at each step, the image of 0, so that "
                  "the optimal policies stay the same",
                  end, to_text(tables.reward(tables.shape.stand_in(end * tables.shape.actions)))));
}

}  // namespace

LoadedMdp finish(Draft draft, const ModelOptions& options) {
  Tables<Rational>& tables = draft.tables;
  Shape& shape = tables.shape;
  settle_duration(draft, options);
  if (draft.has_step_axis && draft.horizon != shape.horizon)
    refuse("the model has a table for each of {0} steps, so its horizon can only be {0}", shape.horizon);
  shape.horizon = checked_shape(draft.horizon.value_or(1), shape.states, shape.actions).horizon;
  if (options.initial)
    tables.initial = even_law(*options.initial, shape.states - (tables.legend.has_end_state() ? 1 : 0));
  if (tables.initial.empty() && options.needs_start_law) {
    refuse(R"(a Gymnasium table has no start law; give `initial` with a state, a list of states or "uniform", or save )"
           R"({{"P": env.unwrapped.P, "initial_state_distrib": env.unwrapped.initial_state_distrib}})");
  }
  note_numeric_names(draft);
  if (options.rescale_rewards) rescale(draft);
  if (!draft.discount) return {EpisodicMdp{std::move(tables)}, std::move(draft.notes)};
  DiscountedMdp mdp{std::move(tables), *draft.discount};
  validate(mdp, StartLaw::optional);
  return {std::move(mdp), std::move(draft.notes)};
}

}  // namespace fedq
