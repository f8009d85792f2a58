#include "fedq/number/text.hpp"
#include "fields.hpp"
#include "mdp/reader.hpp"

namespace fedq::trace {
namespace {

using json::Value;

std::vector<std::vector<Payout>> payouts_of(const OutcomeList& table) {
  checked_shape(1, table.states, table.actions);
  std::vector<std::vector<Payout>> payouts(static_cast<std::size_t>(table.states) * table.actions);
  for (const ListedOutcome& o : table.outcomes) {
    if (o.reward && o.probability > 0)
      payouts[o.state * table.actions + o.action].push_back({o.next, o.terminated, *o.reward});
  }
  return payouts;
}

void read_model(Value model, Header& header, std::vector<std::string>& notes) {
  if (is_bare_table(model) || (model.find("P") && !model.find_given("initial_state_distrib")))
    model.refuse(R"(a Gymnasium table goes in "P", beside "initial_state_distrib" and "horizon" or "discount")");
  OutcomeList list = read_any_model(model);
  if (!list.horizon && !list.discount) model.refuse(R"(the model needs "horizon" or "discount")");
  if (model.find("P")) header.payouts = model.blame([&] { return payouts_of(list); });
  LoadedMdp loaded = build_mdp(std::move(list));
  notes = std::move(loaded.notes);
  header.mdp = std::move(loaded.mdp);
}

Rational number_up_to(Value value, Count most) {
  Rational number = value.rational();
  if (number < 0 || number > most) value.refuse("{} is outside the range 0 to {}", to_text(Real(number)), most);
  return number;
}

OwnValue read_own(Value entry) {
  if (entry.is_bare_number()) return entry.rational();
  if (entry.kind() != json::Kind::string)
    entry.refuse("unknown key {}, or one that needs a number or a word{}", quote(entry.key()),
                 did_you_mean(entry.key(), episodic_keys));
  const bool is_number = entry.string().find_first_of(" +-.0123456789") == 0;
  return is_number ? OwnValue(entry.rational()) : std::string(entry.string());
}

Buckets read_partition(Value list, int agents) {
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

void read_episodic_keys(Value line, Header& header) {
  for (const Value entry : line.object()) {
    if (std::ranges::count(episodic_keys, entry.key()) == 0) header.own.emplace(entry.key(), read_own(entry));
  }
  if (!header.is_episodic()) line.at("mdp").refuse(R"(an episodic learner needs a model with "horizon")");
  header.declared = read_declared(line, tables_of(header.mdp));
  if (const auto c = line.find("c")) header.c = number_up_to(*c, limits::tuning);
  if (const auto iota = line.find("iota")) header.iota = number_up_to(*iota, limits::tuning);
  if (const auto delta = line.find("delta")) {
    header.delta = delta->rational();
    if (!is_inside_unit_interval(*header.delta)) delta->refuse("delta is not in (0, 1)");
  }
  if (const auto t0 = line.find("t0")) header.t0 = t0->count(1, limits::steps);
}

void read_robust_keys(Value line, Header& header) {
  line.allow_only({"format", "algorithm", "agents", "alpha", "buckets", "q0", "rounds", "mdp", "comment", "extra",
                   "aggregator", "seed"});
  if (const auto name = line.find("aggregator"); name && name->string() != "median-of-means")
    header.aggregator = name->string();
  if (header.is_episodic()) line.at("mdp").refuse(R"(Robust Fed-Q needs a model with "discount")");
  header.alpha = number_up_to(line.at("alpha"), limits::tuning);
  read_buckets(line.at("buckets"), header, header.buckets, header.pair_buckets);
  const Shape shape = tables_of(header.mdp).shape;
  const auto q0 = line.find("q0");
  if (q0 && q0->kind() == json::Kind::list) {
    q0->for_each_pair(shape.states, shape.actions, [&](Value entry) {
      header.q0.push_back(shape.has(static_cast<int>(header.q0.size())) ? entry.rational() : 0);
    });
    shape.mirror(header.q0);
  } else {
    header.q0.assign(shape.pairs(), q0 ? q0->rational() : Rational(0));
  }
}

}  // namespace

Header read_header(Value line, std::vector<std::string>& notes) {
  Header header{.algorithm = std::string(line.at("algorithm").string())};
  read_model(line.at("mdp"), header, notes);
  const Shape shape = tables_of(header.mdp).shape;
  const Count entries = header.is_episodic() ? shape.cells() : shape.pairs();
  header.agents =
      static_cast<int>(line.at("agents").count(1, std::min<Count>(limits::agents, limits::agent_cells / entries)));
  if (const auto rounds = line.find("rounds")) header.rounds = rounds->count(1, limits::steps);
  header.place = line.place();
  const bool is_robust =
      header.algorithm == robust_algorithm || (line.find("alpha") && (line.find("buckets") || !header.is_episodic()));
  (is_robust ? read_robust_keys : read_episodic_keys)(line, header);
  return header;
}

void read_buckets(Value list, const Header& header, Buckets& fewest, std::vector<Buckets>& by_pair) {
  const auto is_list = [](Value value) { return value.kind() == json::Kind::list; };
  by_pair.clear();
  fewest.clear();
  const Value first = list.filled_list().begin();
  if (!is_list(first) || first.size() == 0 || !(is_list(first.begin()) || first.begin().kind() == json::Kind::null)) {
    fewest = read_partition(list, header.agents);
    return;
  }
  const Shape& shape = tables_of(header.mdp).shape;
  list.for_each_pair(shape.states, shape.actions, [&](Value entry) {
    const bool is_played = shape.has(static_cast<int>(by_pair.size()));
    const Buckets& read = by_pair.emplace_back(is_played ? read_partition(entry, header.agents) : Buckets());
    if (is_played && (fewest.empty() || read.size() < fewest.size())) fewest = read;
  });
  shape.mirror(by_pair);
}

}  // namespace fedq::trace
