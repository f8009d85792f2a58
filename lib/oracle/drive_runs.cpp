#include "drive_runs.hpp"

#include <sstream>

#include "drive_dealer.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/oracle/verify.hpp"
#include "fedq/robust/agent.hpp"
#include "findings.hpp"

namespace fedq::oracle {
namespace {

constexpr Count most_random_steps = 12'000;  // of a learner that plays a run on a random model

/// A trace that is judged as it grows, by the reader and the rules of `verify`.
template <std::copyable Line>
class Transcript {
 public:
  Transcript(const std::string& first_line, const Rational& tolerance, Reach& reach, Tested& tested)
      : stream_(first_line),
        reader_(stream_, "its trace"),
        verifier_(reader_.header(), tolerance),
        reach_(reach),
        tested_(tested) {
    if (needs_fine_numbers(tolerance)) reader_.keep_decimals_exact();
    reach.begin(reader_.header());
    tested.trace = first_line;
  }

  /// Returns whether all is well so far.
  bool add(const std::string& text) {
    stream_.str(text);
    if (!reader_.next(line_)) refuse("a round is missing");
    verifier_.add(line_);
    reach_.add(line_);
    tested_.trace += text;
    tested_.verification = verifier_.result();
    return tested_.verification.verdict != Verdict::diverges;
  }

  [[nodiscard]] const Line& last() const { return line_; }

 private:
  std::istringstream stream_;
  trace::Reader reader_;
  Verifier<Line> verifier_;
  Reach& reach_;
  Tested& tested_;
  Line line_;
};

Count steps_of(const Counts& counts) {
  Count steps = 0;
  for (const Moves& moves : counts) {
    for (const Move& move : moves) steps += move.count;
  }
  return steps;
}

/// Hands over a round, and keeps what would have the learner fail again.
struct Server {
  trace::Served& learner;
  const trace::Header& header;
  Tested& tested;
  std::string& sent;

  trace::Answer learn(const Counts& counts, const trace::Forged& forged = {}) const {
    throw_if_cancelled();
    ++tested.rounds;
    tested.work += steps_of(counts);
    sent += trace::counts_line(header, counts, forged);
    return learner.learn(counts, forged);
  }
};

void serve_rounds(const Trial& trial, const Server& server, trace::Answer answer, Transcript<trace::Round> transcript) {
  Dealer dealer(trial);
  while (server.tested.rounds < trial.rounds) {
    const std::optional<Counts> counts = dealer.round(answer);
    if (!counts) break;
    trace::Answer next = server.learn(*counts);
    if (!transcript.add(trace::round_line(server.header, *counts, {}, answer, next))) return;
    answer = std::move(next);
  }
  // A last round may end at once, so the last policy and limits are judged too.
  transcript.add(trace::round_line(server.header, Counts(trial.agents), {}, answer, {}));
}

/// What the agents must have sent, for a learner that does not show it.
std::vector<double> right_messages(const DiscountedMdp& mdp, const Counts& counts, const std::vector<double>& q) {
  const std::vector<double> values = robust::greedy_values(mdp.shape, q);
  std::vector<double> messages;
  for (const Moves& moves : counts) {
    for (int pair = 0; pair < mdp.shape.pairs(); ++pair) {
      const std::span<const Move> samples = std::ranges::equal_range(moves, pair, {}, &Move::from);
      messages.push_back(robust::local_message(to_double(mdp.reward(pair)), to_double(mdp.discount), samples, values));
    }
  }
  return messages;
}

void serve_epochs(const Trial& trial, const Server& server, Transcript<trace::Epoch<Real>> transcript) {
  const auto& mdp = std::get<DiscountedMdp>(trial.mdp);
  Dealer dealer(trial);
  std::vector<double> q(mdp.shape.pairs());
  bool shows_messages = true;
  for (bool is_well = true; is_well && server.tested.rounds < trial.rounds;) {
    const auto [counts, forged] = dealer.epoch();
    trace::Answer answer = server.learn(counts, forged);
    shows_messages &= !answer.messages.empty();
    if (answer.messages.empty()) answer.messages = right_messages(mdp, counts, q);
    is_well = transcript.add(trace::round_line(server.header, counts, forged, {}, answer));
    q = std::move(answer.q);
  }
  Status& messages = server.tested.verification.rules[Rule::message];
  if (!shows_messages && messages == Status::conforms) messages = Status::unchecked;
}

/// As many as our own learner needs for the trial's visits. Another path may take somewhat more steps.
Count rounds_to_play(const Trial& trial) {
  if (!trial.is_episodic()) return trial.rounds;
  const auto& mdp = std::get<EpisodicMdp>(trial.mdp);
  const Count episodes =
      is_deterministic(mdp) ? trial.visits : std::min(trial.visits / 2, most_random_steps / mdp.shape.horizon);
  const Simulation<double> ours(mdp, trial.settings());
  auto run = ours.start(Random(trial.seed));
  while (run.totals().rounds <= trial.rounds && run.totals().episodes <= episodes) run.play_round();
  return std::max<Count>(1, run.totals().rounds - 1);
}

template <std::copyable Line>
void follow(trace::Playing& learner, std::predicate auto goes_on, Tested& tested, Transcript<Line> transcript) {
  while (goes_on()) {
    const std::string text = learner.next();
    const bool is_first_line = tested.rounds == 0 && text.find(R"("mdp")") != std::string::npos;
    if (is_first_line || text.find_first_not_of(" \t\r\n") == std::string::npos) continue;
    ++tested.rounds;
    try {
      if (!transcript.add(text.ends_with('\n') ? text : text + '\n')) return;
    } catch (const InputError& error) {
      learner.fail(fmt::format("answered wrongly: {}", error.what()));
    }
    if constexpr (std::same_as<Line, trace::Round>) tested.work += steps_of(transcript.last().counts);
  }
}

void require_every_agent(const Reach& reach, Verification& verification) {
  const auto agent = reach.idle_agent();
  if (!agent || verification.verdict == Verdict::diverges) return;
  Divergence& d = verification.divergences.emplace_back(Divergence{
      {.round = verification.rounds, .agent = *agent}, Rule::trigger, "least episodes of this agent so far", 1, 0});
  d.equation = "every agent plays until it is told to stop";
  d.hint = "this agent never plays; look at the bounds of the loop over the agents";
  verification.rules[Rule::trigger] = Status::diverges;
  verification.verdict = Verdict::diverges;
}

/// `sent` is read after a failure.
void catch_failure(Tested& tested, const std::string& sent, std::invocable auto work) {
  try {
    work();
  } catch (const io::ProgramFailure& failure) {
    tested.failure = failure.what();
    tested.has_timed_out = dynamic_cast<const io::ProgramTimeout*>(&failure) != nullptr;
    tested.trace = sent;
  }
}

}  // namespace

Tested run_trial(const Trial& trial, trace::Served& learner, const Rational& tolerance, Reach& reach) {
  const trace::Header header = trial.header();
  const std::string first_line = trace::first_line(header, trial.seed);
  std::string sent = first_line;
  Tested tested;
  catch_failure(tested, sent, [&] {
    const Server server{learner, header, tested, sent};
    trace::Answer answer = learner.start(header, trial.seed);
    if (!trial.is_episodic()) return serve_epochs(trial, server, {first_line, tolerance, reach, tested});
    const std::string untrained = trace::round_line(header, Counts(trial.agents), {}, answer, answer);
    if (!Transcript<trace::Round>(first_line, tolerance, reach, tested).add(untrained)) return;
    serve_rounds(trial, server, std::move(answer), {first_line, tolerance, reach, tested});
  });
  Status& sampling = tested.verification.rules[Rule::sampling];
  if (sampling == Status::conforms) sampling = Status::unchecked;  // the samples were ours
  return tested;
}

Tested run_trial(const Trial& trial, trace::Playing& learner, const Rational& tolerance, Reach& reach) {
  trace::Header header = trial.header();
  const std::string first_line =
      trace::first_line(header, trial.seed);  // a trace that is cut short must promise nothing
  const Count rounds = rounds_to_play(trial);
  header.rounds = rounds;
  const std::string sent = trace::first_line(header, trial.seed);
  Tested tested;
  catch_failure(tested, sent, [&] {
    learner.start(sent);
    // With start states of its own, a learner can need far more steps for these rounds than ours does.
    const auto goes_on = [&] {
      return tested.rounds < rounds && (!trial.is_episodic() || reach.visits() <= trial.visits / 3 * 2);
    };
    if (!trial.is_episodic())
      return follow<trace::Epoch<Real>>(learner, goes_on, tested, {first_line, tolerance, reach, tested});
    follow<trace::Round>(learner, goes_on, tested, {first_line, tolerance, reach, tested});
    require_every_agent(reach, tested.verification);
  });
  tested.is_still_playing = tested.rounds < rounds;
  return tested;
}

}  // namespace fedq::oracle
