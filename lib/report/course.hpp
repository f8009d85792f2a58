#pragma once

#include <limits>

#include "fedq/episodic/simulation.hpp"

namespace fedq::reports {

inline constexpr double endless = std::numeric_limits<double>::infinity();

/// How far a path has come. Episodes are those of one agent, and an epoch counts as a round of one episode.
struct Mark {
  double rounds = 0;
  double episodes = 0;
  double seconds = 0;
  double bytes = 0;
};

/// What is known of a path before it is played: where it ends, and how its rounds are likely to lengthen.
struct Course {
  double episodes = 0;
  double most_rounds = endless;
  bool is_exact = false;
  double least_power = 1;  // of the rounds, that an exact path's time grows as
  /// The rounds in which the episodes grow by a factor e, while every action is tried and then once few are.
  double exploring = endless;
  double exploiting = endless;
  double agents = 1;
  double steps = 0;        // in an episode
  double moves = endless;  // that the leap sampler draws for an agent in a round, however long
};

Course course_of(const EpisodicMdp& mdp, const Parameters& parameters, Sampling sampling);

/// Where a path will end, or else first pass the seconds or the bytes of `most`, from its pace since `earlier`.
Mark project(const Course& course, const Mark& earlier, const Mark& now,
             const Mark& most = {.seconds = endless, .bytes = endless});

}  // namespace fedq::reports
