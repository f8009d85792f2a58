#include "path_tables.hpp"

#include "column.hpp"
#include "fedq/catalogue/hypotheses.hpp"
#include "fedq/catalogue/reach.hpp"
#include "fedq/catalogue/regret.hpp"
#include "fedq/catalogue/robust.hpp"
#include "fedq/catalogue/weights.hpp"

namespace fedq::python {
namespace {

using namespace claims;
using Row = std::size_t;

/// Rows of an `Owner`, which is a path or its facts. The parts of a row's place are columns too.
template <class Owner>
struct Table {
  Row (*rows)(const Owner&);
  Place (*place)(const Owner&, Row);
  std::vector<std::pair<std::string_view, Real (*)(const Owner&, Row)>> columns;
  std::vector<std::pair<std::string_view, const std::vector<Real>& (*)(const Owner&)>> lists;  // found once, not by row
};
template <class Owner>
using TablesOf = std::vector<std::pair<std::string_view, Table<Owner>>>;

template <class Case, class Hypothesis>
const Case& needing(const Hypothesis& hypothesis, const Case& facts) {
  if (!hypothesis.is_met(facts)) throw Lacking(fmt::format("needs {}", hypothesis.name));
  return facts;  // NOLINT(bugprone-return-const-ref-from-parameter): it is never a temporary
}

template <class P, class... Hypothesis>
const P& with(const P& path, const Hypothesis&... hypotheses) {
  (needing(hypotheses, *path.facts), ...);
  return path;  // NOLINT(bugprone-return-const-ref-from-parameter): likewise
}

/// The block of each entry of visits, and the entry's number within it.
struct VisitIndex : std::vector<std::pair<int, int>> {
  explicit VisitIndex(const Path& path) {
    for (int block = 0; block < std::ssize(path.blocks); ++block) {
      for (int entry = 0; entry < std::ssize(path.visits_of(path.blocks[block])); ++entry) emplace_back(block, entry);
    }
  }
};

int block_of(const Path& path, Row row) { return path.shared<VisitIndex>()[row].first; }

Visits visits_at(const Path& path, Row row) {
  const auto [block, entry] = path.shared<VisitIndex>()[row];
  return path.visits_of(path.blocks[block])[entry];
}

Place place_of_visits(const Path& path, Row row) {
  Place place = path.blocks[block_of(path, row)];
  place.agent = visits_at(path, row).agent;
  return place;
}

Real bonus_of(const Path& path, Row row) {
  if (!is_finite(path.blocks[row].bonus)) throw Lacking("the learner does not show its bonus");
  return with(path, known_bonus).blocks[row].bonus;
}

const Unrolled& unrolled(const Path& path) {
  return with(path, paper_weights, paper_trigger, every_table).shared<Unrolled>();
}

const Round& round_of_cell(const Path& path, Row row) { return path.rounds[row / path.facts->shape.cells()]; }
int cell_of(const Path& path, Row row) { return static_cast<int>(row % path.facts->shape.cells()); }

Place place_of_choice(const Path& path, Row row) {
  const Shape& shape = path.facts->shape;
  const Round& round = round_of_cell(path, row);
  const int cell = cell_of(path, row);
  return shape.place_of_triple(shape.triple(cell, path.policies[round.policy][cell]), round.round);
}

const RobustEpoch& epoch_of(const RobustPath& path, Row row) { return path.epochs[row / path.facts->shape.pairs()]; }
int pair_of(const RobustPath& path, Row row) { return static_cast<int>(row % path.facts->shape.pairs()); }

Real honest(const std::vector<Real>& messages, int pair) {
  if (messages.empty()) throw Lacking("needs a run that says who is honest");
  return messages[pair];
}

Real c_st_of(const Facts& facts) { return needing(g_mdp, facts).support.c_st.value(); }

// A column, as an expression in its owner `x` and its row `i`.
#define COLUMN(name, ...) {#name, [](const auto& x, [[maybe_unused]] Row i) -> Real { return __VA_ARGS__; }}
#define ROWS(...) []([[maybe_unused]] const auto& x) -> Row { return __VA_ARGS__; }
#define PLACE(...) []([[maybe_unused]] const auto& x, [[maybe_unused]] Row i) -> Place { return __VA_ARGS__; }

const TablesOf<Facts> of_facts{
    {"facts",
     {ROWS(1),
      PLACE({}),
      {COLUMN(H, x.H), COLUMN(S, x.S), COLUMN(A, x.A), COLUMN(M, x.M), COLUMN(L, x.L), COLUMN(c, x.c),
       COLUMN(iota, x.iota), COLUMN(delta, x.delta), COLUMN(i0, x.parameters.i0()),
       COLUMN(t0, needing(known_t0, x).parameters.t0), COLUMN(t1, needing(known_t0, x).t1),
       COLUMN(paper_iota, needing(known_t0, x).paper_iota), COLUMN(min_gap, needing(has_gap, x).min_gap.value()),
       COLUMN(c_st, c_st_of(x)), COLUMN(value, x.solution->value)}}},
    {"triples",
     {ROWS(x.shape.triples()),
      PLACE(x.shape.place_of_triple(static_cast<int>(i))),
      {COLUMN(q_star, x.q_star[i]), COLUMN(gap, x.gap[i]), COLUMN(reward, x.mdp.reward(static_cast<int>(i)))}}},
    {"cells",
     {ROWS(x.shape.cells()), PLACE(x.shape.place_of_cell(static_cast<int>(i))), {COLUMN(p_star, x.p_star[i])}}},
    {"cells and the end",
     {ROWS(x.v_star.size()), PLACE(x.shape.place_of_cell(static_cast<int>(i))), {COLUMN(v_star, x.v_star[i])}}}};

const TablesOf<Path> of_paths{
    {"path",
     {ROWS(1),
      PLACE({}),
      {COLUMN(regret, regret_of(x)), COLUMN(worst_regret, x.template shared<Reachable>().gaps),
       COLUMN(episodes, x.episodes()), COLUMN(steps, x.steps()), COLUMN(switches, x.switches),
       COLUMN(numbers_sent, with(x, simulated).scalars)}}},
    {"rounds",
     {ROWS(x.rounds.size()),
      PLACE(x.rounds[i]),
      {COLUMN(policy, x.rounds[i].policy), COLUMN(episodes, x.rounds[i].episodes),
       COLUMN(total_episodes, x.rounds[i].total_episodes)}}},
    {"blocks",
     {ROWS(x.blocks.size()),
      PLACE(x.blocks[i]),
      {COLUMN(cell, x.blocks[i].cell), COLUMN(triple, x.blocks[i].triple), COLUMN(previous, x.blocks[i].previous),
       COLUMN(before, x.blocks[i].before), COLUMN(visits, x.blocks[i].visits), COLUMN(after, x.blocks[i].after()),
       COLUMN(most, x.blocks[i].most), COLUMN(q_before, with(x, every_table).blocks[i].q_before),
       COLUMN(q_after, with(x, every_table).blocks[i].q_after), COLUMN(error, with(x, every_table).error(x.blocks[i])),
       COLUMN(q_star, x.facts->q_star[x.blocks[i].triple]), COLUMN(gap, x.facts->gap[x.blocks[i].triple]),
       COLUMN(bonus, bonus_of(x, i))},
      {{"noise", [](const Path& x) -> const auto& { return unrolled(x).noise; }},
       {"carried", [](const Path& x) -> const auto& { return unrolled(x).carried; }}}}},
    {"visits",
     {ROWS(x.template shared<VisitIndex>().size()),
      place_of_visits,
      {COLUMN(block, block_of(x, i)), COLUMN(triple, x.blocks[block_of(x, i)].triple),
       COLUMN(count, visits_at(x, i).count), COLUMN(next_cell, visits_at(x, i).next_cell),
       COLUMN(next_block, visits_at(x, i).next_block),
       COLUMN(next_value, visits_at(with(x, every_table), i).next_value)}}},
    {"q_revisions",
     {ROWS(x.q_revisions.size()),
      PLACE(x.facts->shape.place_of_triple(x.q_revisions[i].index, x.q_revisions[i].round)),
      {COLUMN(index, x.q_revisions[i].index), COLUMN(value, x.q_revisions[i].value)}}},
    {"v_revisions",
     {ROWS(x.v_revisions.size()),
      PLACE(x.facts->shape.place_of_cell(x.v_revisions[i].index, x.v_revisions[i].round)),
      {COLUMN(index, x.v_revisions[i].index), COLUMN(value, x.v_revisions[i].value)}}},
    {"choices",
     {ROWS(x.rounds.size() * x.facts->shape.cells()),
      place_of_choice,
      {COLUMN(cell, cell_of(x, i)), COLUMN(triple, x.facts->shape.triple(cell_of(x, i), place_of_choice(x, i).action)),
       COLUMN(occupancy, with(x, random_starts).occupancy(round_of_cell(x, i))[cell_of(x, i)])}}}};

const TablesOf<RobustFacts> of_robust_facts{
    {"facts",
     {ROWS(1),
      PLACE({}),
      {COLUMN(S, x.shape.states), COLUMN(A, x.shape.actions), COLUMN(M, x.M), COLUMN(delta, x.delta),
       COLUMN(B, needing(made_here, x).parameters.byzantine), COLUMN(P, x.parameters.buckets),
       COLUMN(T, needing(made_here, x).T), COLUMN(K, x.K), COLUMN(epoch_length, x.parameters.epoch_length),
       COLUMN(gamma, x.gamma), COLUMN(alpha, x.alpha), COLUMN(value_bound, x.value_bound)}}},
    {"triples",
     {ROWS(x.shape.pairs()), PLACE(x.shape.place_of_pair(static_cast<int>(i))), {COLUMN(q_star, x.q_star[i])}}}};

const TablesOf<RobustPath> of_robust_paths{
    {"path",
     {ROWS(1),
      PLACE({}),
      {COLUMN(diverged, x.diverged), COLUMN(first_error, x.template shared<Errors>().e.front()),
       COLUMN(error, x.template shared<Errors>().e.back())}}},
    {"rounds",
     {ROWS(x.epochs.size()),
      PLACE(x.epochs[i]),
      {COLUMN(error_before, x.template shared<Errors>().e[i]), COLUMN(error, x.template shared<Errors>().e[i + 1]),
       COLUMN(xi, x.template shared<Errors>().xi[i])}}},
    {"updates",
     {ROWS(x.epochs.size() * x.facts->shape.pairs()),
      PLACE(x.facts->shape.place_of_pair(pair_of(x, i), epoch_of(x, i).round)),
      {COLUMN(pair, pair_of(x, i)), COLUMN(q_star, x.facts->q_star[pair_of(x, i)]),
       COLUMN(q_before, epoch_of(x, i).q_before[pair_of(x, i)]), COLUMN(q_after, epoch_of(x, i).q_after[pair_of(x, i)]),
       COLUMN(aggregate, epoch_of(x, i).aggregate[pair_of(x, i)]),
       COLUMN(target, x.template shared<Errors>().targets[i / x.facts->shape.pairs()][pair_of(x, i)]),
       COLUMN(least_honest, honest(epoch_of(x, i).least_honest, pair_of(x, i))),
       COLUMN(most_honest, honest(epoch_of(x, i).most_honest, pair_of(x, i)))}}}};

#undef COLUMN
#undef ROWS
#undef PLACE

constexpr std::array<std::pair<std::string_view, int Place::*>, 4> parts_of_places{
    {{"step", &Place::step}, {"state", &Place::state}, {"action", &Place::action}, {"agent", &Place::agent}}};

/// Calls `use(table, owner)`.
template <Recorded P>
auto find_among(const TablesOf<typename P::Facts>& known, const TablesOf<P>& played, const Seen& seen,
                std::string_view name, const auto& use) {
  if (seen.path == nullptr || std::ranges::count(known, name, [](const auto& entry) { return entry.first; }) > 0)
    return use(named(known, name), static_cast<const typename P::Facts&>(*seen.facts));
  return use(named(played, name), static_cast<const P&>(*seen.path));
}

auto on_table(const Seen& seen, std::string_view name, const auto& use) {
  return seen.kind == Path::kind ? find_among(of_facts, of_paths, seen, name, use)
                                 : find_among(of_robust_facts, of_robust_paths, seen, name, use);
}

}  // namespace

std::size_t rows_of(const Seen& seen, std::string_view table) {
  return on_table(seen, table, [](const auto& found, const auto& owner) { return found.rows(owner); });
}

std::function<Place(Row)> places_of(const Seen& seen, std::string_view table) {
  return on_table(seen, table, [](const auto& found, const auto& owner) -> std::function<Place(Row)> {
    return [place = found.place, &owner](Row row) { return place(owner, row); };
  });
}

std::function<Real(Row)> values_of(const Seen& seen, std::string_view table, std::string_view column) {
  if (column == "round") return [place = places_of(seen, table)](Row row) { return Real(place(row).round); };
  for (const auto& [name, part] : parts_of_places) {
    if (column == name) return [place = places_of(seen, table), of = part](Row row) { return Real(place(row).*of); };
  }
  return on_table(seen, table, [&](const auto& found, const auto& owner) -> std::function<Real(Row)> {
    for (const auto& [name, list] : found.lists) {
      if (column == name) return [&values = list(owner)](Row row) { return values[row]; };
    }
    return [value = named(found.columns, column), &owner](Row row) { return value(owner, row); };
  });
}

}  // namespace fedq::python
