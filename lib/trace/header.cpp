#include "fedq/number/text.hpp"
#include "fields.hpp"
#include "mdp/reader.hpp"

namespace fedq::trace {
namespace {

using json::Value;

Mdp read_model(Value model, std::vector<std::string>& notes) {
  if (model.find("0") || (model.find("P") && !model.find_given("initial_state_distrib")))
    model.refuse(R"(a Gymnasium table goes in "P", beside "initial_state_distrib" and "horizon" or "discount")");
  Draft draft = read_any_model(model);
  if (!draft.horizon && !draft.discount) model.refuse(R"(the model needs "horizon" or "discount")");
  LoadedMdp loaded = model.blame([&] { return finish(std::move(draft), {}); });
  notes = std::move(loaded.notes);
  return std::move(loaded.mdp);
}

int read_agents(Value line, int entries_per_agent) {
  return static_cast<int>(
      line.at("agents").count(1, std::min<Count>(limits::agents, limits::agent_cells / entries_per_agent)));
}

Rational number_up_to(Value value, Count most) {
  Rational number = value.rational();
  if (number < 0 || number > most) value.refuse("{} is outside the range 0 to {}", to_text(Real(number)), most);
  return number;
}

}  // namespace

EpisodicHeader read_episodic_header(Value line, std::vector<std::string>& notes) {
  line.allow_only({"format", "algorithm", "agents", "c", "iota", "delta", "t0", "rounds", "mdp", "comment", "extra"});
  const Value model = line.at("mdp");
  Mdp mdp = read_model(model, notes);
  if (!std::holds_alternative<EpisodicMdp>(mdp)) model.refuse(R"(an episodic learner needs a model with "horizon")");
  EpisodicHeader header{.algorithm = std::string(line.at("algorithm").string()),
                        .agents = read_agents(line, tables_of(mdp).shape.cells()),
                        .c = number_up_to(line.at("c"), limits::tuning),
                        .iota = number_up_to(line.at("iota"), limits::tuning),
                        .mdp = std::get<EpisodicMdp>(std::move(mdp))};
  model.blame([&] { require_unit_rewards(header.mdp); });
  if (header.algorithm.starts_with("ucb-") && header.agents != 1)
    line.at("agents").refuse("a UCB learner has one agent");
  if (const auto delta = line.find("delta")) {
    header.delta = delta->rational();
    if (!is_inside_unit_interval(*header.delta)) delta->refuse("delta is not in (0, 1)");
  }
  if (const auto t0 = line.find("t0")) header.t0 = t0->count(1, limits::steps);
  return header;
}

RobustHeader read_robust_header(Value line, std::vector<std::string>& notes) {
  line.allow_only({"format", "algorithm", "agents", "alpha", "buckets", "q0", "rounds", "mdp", "comment", "extra"});
  const Value model = line.at("mdp");
  Mdp mdp = read_model(model, notes);
  if (!std::holds_alternative<DiscountedMdp>(mdp)) model.refuse(R"(Robust Fed-Q needs a model with "discount")");
  const Shape shape = tables_of(mdp).shape;
  const int agents = read_agents(line, shape.pairs());
  RobustHeader header{.algorithm = std::string(line.at("algorithm").string()),
                      .agents = agents,
                      .alpha = number_up_to(line.at("alpha"), limits::tuning),
                      .buckets = read_buckets(line.at("buckets"), agents),
                      .mdp = std::get<DiscountedMdp>(std::move(mdp))};
  const auto q0 = line.find("q0");
  if (q0 && q0->kind() == json::Kind::list) {
    for (const Value state : q0->list(shape.states, "state")) {
      for (const Value entry : state.list(shape.actions, "action")) header.q0.push_back(entry.rational());
    }
  } else {
    header.q0.assign(shape.pairs(), q0 ? q0->rational() : Rational(0));
  }
  return header;
}

Buckets read_buckets(Value list, int agents) {
  Buckets buckets;
  std::vector<bool> placed(agents);
  for (const Value bucket : list.list()) {
    buckets.emplace_back();
    for (const Value entry : bucket.filled_list()) {
      const int agent = entry.index(agents);
      if (placed[agent]) entry.refuse("agent {} is listed twice", agent);
      placed[agent] = true;
      buckets.back().push_back(agent);
    }
  }
  const auto missing = std::find(placed.begin(), placed.end(), false);
  if (missing != placed.end()) list.refuse("agent {} is in no bucket", missing - placed.begin());
  return buckets;
}

}  // namespace fedq::trace
