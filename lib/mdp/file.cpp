#include "fedq/mdp/file.hpp"

#include <filesystem>

#include "fedq/io/input.hpp"
#include "fedq/number/text.hpp"
#include "io/json_writer.hpp"
#include "reader.hpp"

namespace fedq {
namespace {

void append_law(std::string& out, const Law<Rational>& law, int states) {
  const bool dense = std::ssize(law) == states;
  out += dense ? '[' : '{';
  for (const auto& [state, probability] : law) {
    if (!dense) out += fmt::format("\"{}\":", state);
    json::append(out, probability);
    out += ',';
  }
  out.back() = dense ? ']' : '}';
}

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

}  // namespace

Draft read_any_model(json::Value root) {
  return root.find("0") || root.find("P") ? read_gymnasium_model(root) : read_fedq_model(root);
}

LoadedMdp finish(Draft draft, const ModelOptions& options) {
  Tables<Rational>& tables = draft.tables;
  if (options.horizon && options.discount) refuse("give one of `horizon` and `discount`, not both");
  if (options.horizon || options.discount) {
    draft.horizon = options.horizon;
    draft.discount = options.discount;
  }
  if (!draft.horizon && !draft.discount) refuse("the model has no horizon; give `horizon` H or `discount` G");
  if (draft.has_step_axis && draft.horizon != tables.shape.horizon) {
    refuse("the model has a table for each of {0} steps, so its horizon can only be {0}", tables.shape.horizon);
  }
  tables.shape = checked_shape(draft.horizon.value_or(1), tables.shape.states, tables.shape.actions);
  if (options.initial) tables.initial = even_law(*options.initial, tables.shape.states - draft.added_states);
  if (tables.initial.empty() && options.needs_start_law) {
    refuse(R"(a Gymnasium table has no start law; give `initial` with a state, a list of states or "uniform", or save )"
           R"({{"P": env.unwrapped.P, "initial_state_distrib": env.unwrapped.initial_state_distrib}})");
  }
  if (options.rescale_rewards) rescale_rewards(tables);
  if (!draft.discount) return {EpisodicMdp{std::move(tables)}, std::move(draft.notes)};
  DiscountedMdp mdp{std::move(tables), *draft.discount};
  validate(mdp, StartLaw::optional);
  return {std::move(mdp), std::move(draft.notes)};
}

LoadedMdp parse_mdp(std::string_view text, std::string_view name, const ModelOptions& options) {
  json::Document document;
  Draft draft = read_any_model(document.parse(text, name).object());
  return named(name, [&] { return finish(std::move(draft), options); });
}

LoadedMdp load_mdp(const std::string& source, const ModelOptions& options, std::istream& standard_input) {
  const auto read = [&](std::istream&& stream, std::string_view name) {
    std::string text;
    io::read_text(stream, name, std::nullopt, text);
    return parse_mdp(text, name, options);
  };
  if (source == "-") return read(std::istream(standard_input.rdbuf()), "standard input");
  std::error_code ignored;
  if (std::filesystem::exists(source, ignored)) return read(io::open_input(source), source);
  return {built_in_mdp(source, options)};
}

EpisodicMdp episodic(Mdp mdp) {
  if (mdp.index() != 0) refuse("this needs an episodic model, but the model is discounted; give `horizon` H");
  return std::get<EpisodicMdp>(std::move(mdp));
}

DiscountedMdp discounted(Mdp mdp) {
  if (mdp.index() != 1) refuse("this needs a discounted model, but the model is episodic; give `discount` G");
  return std::get<DiscountedMdp>(std::move(mdp));
}

std::string to_json(const Mdp& mdp) {
  const Tables<Rational>& tables = tables_of(mdp);
  validate_sizes(tables);
  const Shape shape = tables.shape;
  const std::array sizes{shape.horizon, shape.states, shape.actions};
  const auto axes = [&](std::size_t entries) {
    return std::span(sizes).last(std::cmp_equal(entries, shape.pairs()) ? 2 : 3);
  };
  std::string out = R"({"format":"fedq-mdp/1",)";
  if (const auto* with_discount = std::get_if<DiscountedMdp>(&mdp)) {
    out += R"("discount":)";
    json::append(out, with_discount->discount);
  } else {
    out += fmt::format(R"("horizon":{})", shape.horizon);
  }
  out += R"(,"initial":)";
  append_law(out, tables.initial, shape.states);
  out += R"(,"rewards":)";
  json::append_table(out, axes(tables.rewards.size()), [&](int i) { json::append(out, tables.rewards[i]); });
  out += R"(,"transitions":)";
  json::append_table(out, axes(tables.transitions.size()),
                     [&](int i) { append_law(out, tables.transitions[i], shape.states); });
  return out + '}';
}

}  // namespace fedq
