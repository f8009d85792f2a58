#pragma once

#include "fedq/io/child.hpp"
#include "fedq/report/player.hpp"
#include "fedq/request/settings.hpp"

/// One call for each command, so that all front ends take the same settings and refuse the same ones.
namespace fedq::request {

/// A check that judges one witness again. It needs the same objects as the check that found it, and its `program`.
struct Replay {
  std::string claim;
  std::string model;                    // fedq-mdp/1; if there is one, `mdp` is "-"
  reports::Given settings;              // in the order to show them; a flag has an empty value
  std::vector<std::string> as_written;  // those of them that hold a user's own text
  bool runs_the_learner = false;
};

/// A learner that is an object of the front end's. As for a program, `algorithm` is only its label.
struct OwnLearner {
  std::string description;  // reads after "the learner is"
  std::function<Algorithm(const std::string& label)> labelled;
};

struct Request {
  Settings settings;
  /// For `check`, ids or shell patterns of claims. For the others, the one model or trace, as a file or a family.
  std::vector<std::string> words;

  // What cannot be text.
  std::optional<LoadedMdp> model;     // in place of the word, or of `mdp`; `horizon` and the like still apply
  std::vector<claims::Claim> claims;  // judged first; with these, no words choose none of the papers' claims
  std::optional<OwnLearner> learner;
  std::optional<robust::Attack> attack;
  std::optional<robust::Aggregator> aggregator;

  // The front end's part.
  Progress progress;
  std::vector<std::string> notes;
  /// Gives the settings in backquotes their names, in reasons and notes.
  std::function<std::string(std::string)> word = std::identity();
  std::function<std::string(const Replay&)> word_replay;  // for each witness's `command`
  std::string replay_ending = ".sh";                      // of the file that it is saved in
  bool has_shards = false;                                // so that a long check may be told to use them

  [[nodiscard]] bool has_own_learner() const { return learner || !settings.program.empty(); }
};

/// What the calls need of the catalogue, which comes after them. fedq/catalogue/papers.hpp has it.
struct Papers {
  std::span<const claims::Claim> claims;
  std::vector<std::string> on_optimism;  // the ids of the claims on which a search also measures the least c
  std::function<Rational(const EpisodicMdp&, const fedq::Settings&, std::uint64_t seed)> least_c;
  std::function<Count(const Rational& delta)> paths_for_least_c;
  std::function<Real(int horizon, const Algorithm&)> proved_c;
  std::function<TriggerType(const EpisodicMdp&, const Parameters&)> trigger_types;
};

/// Part `index` of `count`, from 0.
struct Shard {
  int index = 0;
  int count = 1;
};

/// Refuses a setting that the command does not take or that does not go with the learner, and gives a user's own
/// learner its default label. Every call below starts with it.
Request settled(Request request, std::string_view command);

/// The request's own model, or else `source`, under `horizon`, `discount`, `initial` and `rescale_rewards`.
LoadedMdp model_of(const Request& request, const std::string& source, bool needs_start_law = true);

/// `program` with its `timeout`.
io::Command command_of(const Settings& settings);

}  // namespace fedq::request
