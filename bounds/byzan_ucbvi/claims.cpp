#include <bit>

#include "fedq/episodic/rivals.hpp"
#include "rivals.hpp"

// Chen, Zhang, Zhang, Wang and Zhu, AISTATS 2023, as docs/rivals.md restates it. Its K is our episodes per agent.
namespace fedq::claims {
namespace {

constexpr Needs with_cliques{"Byzan-UCBVI's estimator and budget of requests", [](const Facts& f) {
                               return f.learner.byzantine_robust && f.parameters.own.contains("alpha");
                             }};
constexpr Needs with_requests{"a simulated run, which shows its requests", [](const Facts& f) { return f.simulated; }};
constexpr Needs few_liars{"B/M <= alpha <= (1 - 1/M)/3 and delta < 1/4", [](const Facts& f) {
                            const Parameters& p = f.parameters;
                            if (!with_cliques.is_met(f)) return false;
                            const Rational assumed = p.number("alpha") * p.agents;
                            return p.byzantine() <= assumed && 3 * assumed <= p.agents - 1 && 4 * p.delta < 1;
                          }};
/// Then the estimate is at least 0, so a bonus that is capped at H - h + 1 still lifts Q to its ceiling.
constexpr Needs no_negative_lies{"no reported mean below 0", [](const Facts& f) {
                                   return f.parameters.byzantine() == 0 || f.parameters.word("attack") != "sink";
                                 }};

/// S A H floor(log2 K).
Count request_budget(const Facts& f) {
  return f.shape.triples() * (static_cast<Count>(std::bit_width<std::uint64_t>(f.parameters.episodes())) - 1);
}

void requests_are_rationed(const Path& path, Judge& judge) {
  auto& requests = judge.running<std::vector<Count>>("requests", path.facts->parameters.agents);
  std::vector<bool> was_requested(path.rounds.size());
  for (const Noted& request : path.notes) {
    if (request.name != note::request) continue;
    was_requested[request.round - path.rounds_before - 1] = true;
    judge.at({.round = request.round})
        .sides("an agent's honoured requests", "S A H floor(log2 K)")
        .at_most(++requests[request.index], request_budget(*path.facts));
  }
  for (const Round& round : path.rounds) {
    const bool is_due = path.is_last(round) || was_requested[round.round - path.rounds_before - 1];
    judge.at(round).require(is_due ? Truth::yes : Truth::no, "the round ends at a request");
  }
}

void synchronisations_are_few(const Path& path, Judge& judge) {
  judge.sides("the synchronisations between rounds", "M S A H floor(log2 K)")
      .at_most(path.length() - 1, path.facts->M * request_budget(*path.facts), path.reach() - 1);
}

}  // namespace

Claims byzan_ucbvi_claims() {
  const std::string source = "Byzan-UCBVI";
  const Hypotheses guarded{with_cliques, few_liars, no_negative_lies};
  const std::string how = "if no reported mean is below 0";
  const Claim stays_optimistic =
      repaired({"byzan-optimism", source, "Q >= Q* everywhere and in every round.", Kind::probable,
                OnPaths{.hypotheses = guarded, .deltas = 3, .check = is_optimistic, .reads = Reads::windows}},
               how);
  const Claim regret = repaired(
      regret_order("byzan",
                   "Byzan-UCBVI's good agents have regret O~((1 + alpha sqrt M) sqrt(M H^3 S^2 A T)), which is "
                   "its Theorem 5.2.",
                   guarded,
                   [](const Facts& f) {
                     return pow(1 + Real(f.parameters.number("alpha")) * sqrt(f.M), 2) * pow(f.H, 3) * f.S;
                   }),
      how);
  return {streamed(sure_claim(
              "byzan-requests", source,
              "Every round but the last ends at a request, and an agent is heard at most S A H floor(log2 K) times.",
              {with_cliques, with_requests}, requests_are_rationed)),
          at_the_end<Path>(sure_claim(
              "byzan-rounds", source + ", Remark 5.5",
              "Whatever the Byzantine agents do, at most M S A H floor(log2 K) synchronisations follow the first.",
              {with_cliques, known_t0}, synchronisations_are_few)),
          stays_optimistic,
          unguarded(stays_optimistic, no_negative_lies),
          regret,
          outgrowable(unguarded(regret, no_negative_lies)),
          rounds_order("byzan", "Byzan-UCBVI has O(M H S A ln T) rounds.", {with_cliques},
                       [](const Facts& f, const Real& log_t) { return f.M * f.shape.triples() * log_t; })};
}

}  // namespace fedq::claims
