#include "fedq/episodic/rivals.hpp"
#include "rivals.hpp"

// Zheng, Zhang and Xue, arXiv 2405.18795, version 1, as docs/rivals.md restates it.
namespace fedq::claims {
namespace {

constexpr Needs in_stages{"FedQ-Advantage's stages", [](const Facts& f) { return f.learner.stages; }};
constexpr Needs with_reference{"FedQ-Advantage's update", [](const Facts& f) {
                                 return f.learner.reference_advantage && f.parameters.own.contains("n0");
                               }};
constexpr Needs with_notes{"a simulated run, which shows its stages", [](const Facts& f) { return f.simulated; }};
constexpr Needs iota_covers_the_run{"iota >= ln(2 S A H T1 / delta)",
                                    [](const Facts& f) { return certainly(f.iota >= f.paper_iota); }};
/// Up to n = 40,000 iota the term 10 H (iota/n)^(3/4) alone is above Hoeffding's radius, H sqrt(iota / 2n).
constexpr Needs few_visits{"at most 10,000 iota episodes in all",
                           [](const Facts& f) { return certainly(f.parameters.t0 <= 10'000 * f.iota * f.H); }};

void stages_grow_geometrically(const Path& path, Judge& judge) {
  const Facts& f = *path.facts;
  auto& last = judge.running<std::vector<Count>>("last stage", f.shape.triples());
  auto& open = judge.running<std::vector<Count>>("open stage", f.shape.triples());
  const auto full = [&](Count before) { return before == 0 ? f.M * f.H : before * (1 + 1 / f.H); };
  auto closed = path.notes.begin();
  for (const Round& round : path.rounds) {
    for (const Block& block : path.blocks_of(round)) open[block.triple] += block.visits;
    for (; closed != path.notes.end() && closed->round == round.round; ++closed) {
      if (closed->name != note::stage) continue;
      const Count size = std::exchange(open[closed->index], 0);
      const Count before = std::exchange(last[closed->index], size);
      judge.at(f.shape.place_of_triple(closed->index, round.round))
          .sides("the visits of the stage", "M H + M, or 1 + 2/H times the last")
          .at_most(size, before == 0 ? f.M * (f.H + 1) : before * (1 + 2 / f.H));
      judge.require(full(before) <= size, "a closed stage is full");
      judge.require(equals(Real(closed->count), Real(size)), "the stage has the visits that were played");
    }
    for (const Block& block : path.blocks_of(round))
      judge.at(block).require(open[block.triple] < full(last[block.triple]), "a full stage is closed");
  }
}

void tables_never_rise(const Path& path, Judge& judge) {
  const Facts& f = *path.facts;
  const auto descend = [&](const std::string& name, const std::vector<Revision>& revisions, int entries,
                           std::invocable<int, Count> auto place) {
    auto& table = judge.running<std::vector<Real>>(name, entries, f.H);
    for (const auto& [round, index, value] : revisions) {
      judge.at(place(index, round))
          .sides("the new entry", "the old one")
          .at_most_attained(value, std::exchange(table[index], value));
    }
  };
  descend("Q", path.q_revisions, f.shape.triples(),
          [&](int triple, Count k) { return f.shape.place_of_triple(triple, k); });
  descend("V", path.v_revisions, f.shape.cells(), [&](int cell, Count k) { return f.shape.place_of_cell(cell, k); });
}

void reference_is_set_once(const Path& path, Judge& judge) {
  const Facts& f = *path.facts;
  const Count n0 = f.parameters.count("n0");
  auto& visits = judge.running<std::vector<Count>>("visits", f.shape.cells());
  auto& due = judge.running<std::vector<Count>>("due", f.shape.cells());  // the round in which N reached N0
  auto& times = judge.running<std::vector<Count>>("times", f.shape.cells());
  for (const Noted& noted : path.notes) {
    if (noted.name == note::stage) {
      const int cell = noted.index / f.shape.actions;
      visits[cell] += noted.count;
      if (visits[cell] >= n0 && due[cell] == 0) due[cell] = noted.round;
    } else if (noted.name == note::reference) {
      ++times[noted.index];
      judge.at(f.shape.place_of_cell(noted.index, noted.round))
          .sides("N0", "the cell's N")
          .at_most(n0, visits[noted.index]);
      judge.require(equals(Real(noted.round), Real(due[noted.index])), "this is the first round with N >= N0");
    }
  }
  for (int cell = 0; path.ends_here && cell < f.shape.cells(); ++cell) {
    judge.at(f.shape.place_of_cell(cell, 0))
        .require(equals(Real(times[cell]), Real(due[cell] > 0 ? 1 : 0)), "Vref is set once if N reaches N0");
  }
}

void rounds_obey_theorem_2(const Path& path, Judge& judge) {
  const Facts& f = *path.facts;
  const Real filling = f.parameters.agents == 1 ? Real(0) : log(f.H) / log(f.M / (f.M - 1));
  const Real stages = log(steps_per_agent(path) / (f.S * f.A * pow(f.H, 3)) + 1) / log(1 + 1 / f.H);
  judge.sides("the rounds K", "Theorem 2's bound")
      .at_most(path.length(), f.shape.triples() * (f.M * f.H + (filling + 4 * f.M + 2) * stages), path.reach());
}

}  // namespace

Claims fedq_advantage_claims() {
  const std::string source = "FedQ-Advantage";
  return {streamed(sure_claim(
              "advantage-stages", source,
              "A triple's first stage has M H to M H + M visits, and each later one 1 + 1/H to 1 + 2/H times the last.",
              {in_stages, with_notes}, stages_grow_geometrically)),
          streamed(sure_claim("advantage-descent", source, "Q and V never rise.", {in_stages}, tables_never_rise)),
          streamed(sure_claim("advantage-reference", source,
                              "A cell's Vref changes once, in the round in which its closed stages reach N0 visits.",
                              {with_reference, with_notes}, reference_is_set_once)),
          at_the_end<Path>(
              sure_claim("advantage-rounds", source + ", Theorem 2",
                         "K <= M S A H^2 + S A H (ln H / ln(M/(M-1)) + 4M + 2) ln(T/(S A H^3) + 1) / ln(1 + 1/H).",
                         {in_stages, synchronised}, rounds_obey_theorem_2)),
          probable_claim("advantage-optimism-early", source,
                         "Q >= Q* on a run so short that the term 10 H (iota/n)^(3/4) covers the noise.",
                         {with_reference, iota_covers_the_run, few_visits}, {}, is_optimistic),
          regret_order("advantage", "FedQ-Advantage's regret is O~(sqrt(M H^2 S A T)).", {with_reference},
                       [](const Facts& f) { return pow(f.H, 2); }),
          rounds_order("advantage", "FedQ-Advantage has O(M H^2 S A ln H ln T) rounds, if all agents stop together.",
                       {in_stages}, [](const Facts& f, const Real& log_t) {
                         return f.M * pow(f.H, 2) * f.S * f.A * log(1 + f.H) * log_t;
                       })};
}

}  // namespace fedq::claims
