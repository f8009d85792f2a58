#pragma once

#include "fedq/episodic/parameters.hpp"
#include "fedq/oracle/drive.hpp"

/// The runs that `drive` chooses.
namespace fedq::oracle {

enum class Dealing : std::uint8_t {
  in_step,  // all agents play as many episodes
  uneven,   // at different speeds, so that some sit a round out
  aimed,    // on one state and action, so that N lands on a multiple of M H (H + 1), or just below
};

struct Trial {
  Mdp mdp;
  int agents = 1;
  Count rounds = 0;  // at most
  Count visits = 0;  // at most, to any triple; for Robust Fed-Q, the samples of an agent, pair and epoch
  Rational c = 1;    // or alpha
  Rational iota = 1;
  Dealing dealing = Dealing::in_step;
  int buckets = 1;
  std::string_view attack = "none";  // of Byzan-UCBVI; for Robust Fed-Q, "nan" has messages that are not finite

  std::string algorithm;
  std::uint32_t seed = 0;

  [[nodiscard]] bool is_episodic() const { return std::holds_alternative<EpisodicMdp>(mdp); }
  [[nodiscard]] Settings settings() const;
  /// It promises no number of rounds.
  [[nodiscard]] trace::Header header() const;
  [[nodiscard]] std::vector<Trial> simpler() const;
};

/// "H=3, S=2, A=4, M=5, c=0.3, iota=1.7".
std::string describe(const Trial& trial);

/// None for Robust Fed-Q. Refuses a name that is not known.
std::optional<Algorithm> algorithm_called(const std::string& name);

Rational tolerance_of(const DriveRequest& request);

/// Short ones first.
std::vector<Trial> trials_for(const DriveRequest& request);

}  // namespace fedq::oracle
