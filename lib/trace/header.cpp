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

Rational number_up_to(Value value, Count most) {
  Rational number = value.rational();
  if (number < 0 || number > most) value.refuse("{} is outside the range 0 to {}", to_text(Real(number)), most);
  return number;
}

void read_episodic_keys(Value line, Header& header) {
  line.allow_only({"format", "algorithm", "agents", "c", "iota", "delta", "t0", "rounds", "mdp", "comment", "extra"});
  if (!header.is_episodic()) line.at("mdp").refuse(R"(an episodic learner needs a model with "horizon")");
  line.at("mdp").blame([&] { require_unit_rewards(std::get<EpisodicMdp>(header.mdp)); });
  header.c = number_up_to(line.at("c"), limits::tuning);
  header.iota = number_up_to(line.at("iota"), limits::tuning);
  if (const auto delta = line.find("delta")) {
    header.delta = delta->rational();
    if (!is_inside_unit_interval(*header.delta)) delta->refuse("delta is not in (0, 1)");
  }
  if (const auto t0 = line.find("t0")) header.t0 = t0->count(1, limits::steps);
}

void read_robust_keys(Value line, Header& header) {
  line.allow_only({"format", "algorithm", "agents", "alpha", "buckets", "q0", "rounds", "mdp", "comment", "extra"});
  if (header.is_episodic()) line.at("mdp").refuse(R"(Robust Fed-Q needs a model with "discount")");
  header.alpha = number_up_to(line.at("alpha"), limits::tuning);
  header.buckets = read_buckets(line.at("buckets"), header.agents);
  const Shape shape = tables_of(header.mdp).shape;
  const auto q0 = line.find("q0");
  if (q0 && q0->kind() == json::Kind::list) {
    q0->for_each_pair(shape.states, shape.actions, [&](Value entry) { header.q0.push_back(entry.rational()); });
  } else {
    header.q0.assign(shape.pairs(), q0 ? q0->rational() : Rational(0));
  }
}

}  // namespace

Header read_header(Value line, std::vector<std::string>& notes) {
  Header header{.algorithm = std::string(line.at("algorithm").string()), .mdp = read_model(line.at("mdp"), notes)};
  const Shape shape = tables_of(header.mdp).shape;
  const Count entries = header.is_episodic() ? shape.cells() : shape.pairs();
  header.agents =
      static_cast<int>(line.at("agents").count(1, std::min<Count>(limits::agents, limits::agent_cells / entries)));
  if (const auto rounds = line.find("rounds")) header.rounds = rounds->count(1, limits::steps);
  (header.algorithm == robust_algorithm || line.find("alpha") ? read_robust_keys : read_episodic_keys)(line, header);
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
