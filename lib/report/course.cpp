#include "course.hpp"

#include <cmath>

namespace fedq::reports {
namespace {

/// In units of Course::exploring, the episodes after which few actions are still tried.
constexpr double end_of_exploring = 60;

/// The triples that some policy reaches, and their moves.
std::pair<double, double> reachable(const EpisodicMdp& mdp) {
  const Shape shape = mdp.shape;
  std::vector<bool> reached(shape.cells() + shape.states);
  for (const auto& start : mdp.initial) reached[start.state] = true;
  double triples = 0;
  double moves = 0;
  for (int triple = 0; triple < shape.triples(); ++triple) {
    if (!reached[triple / shape.actions] || !shape.has(triple)) continue;
    ++triples;
    moves += static_cast<double>(mdp.next(triple).size());
    const int next_step = shape.cell(triple / shape.pairs() + 1, 0);
    for (const auto& outcome : mdp.next(triple)) reached[next_step + outcome.state] = true;
  }
  return {triples, moves};
}

/// The episodes in a round that the course expects after so many.
double usual_length(const Course& course, double episodes) {
  return 1 + episodes / (episodes < end_of_exploring * course.exploring ? course.exploring : course.exploiting);
}

/// About the seconds that sampling a round takes. It only says how a measured round grows dearer as it lengthens.
double sampling_seconds(const Course& course, double length) {
  return course.agents / (1 / (length * course.steps * 8e-9) + 1 / (course.moves * 6e-8));
}

}  // namespace

// Under the trigger (4), each triple that is tried ends about H (H + 1) rounds while its visits grow by a factor e,
// however many agents there are. Under a doubling trigger it ends about one.
Course course_of(const EpisodicMdp& mdp, const Parameters& parameters, Sampling sampling) {
  const double horizon = mdp.shape.horizon;
  Course course{.episodes = static_cast<double>(parameters.episodes()),
                .agents = static_cast<double>(parameters.agents),
                .steps = horizon};
  const Properties kept = parameters.properties();
  if (kept.one_agent) return course;
  const auto [triples, moves] = reachable(mdp);
  const double span = kept.doubling_trigger ? (kept.byzantine_robust ? 4 : 1) : horizon * (horizon + 1);
  course.exploring = span * triples;
  course.exploiting = span * std::max(1.5, triples / mdp.shape.actions / 10);
  // Fractions stay short while V is at its cap, and then pass from step to step, so the first rounds mislead.
  if (!kept.model_based) course.least_power = std::min(3.0, 1 + horizon / 2);
  if (sampling == Sampling::leap) course.moves = moves / mdp.shape.actions;
  return course;
}

Mark project(const Course& course, const Mark& earlier, const Mark& now, const Mark& most) {
  const double rounds = now.rounds - earlier.rounds;
  const double length = (now.episodes - earlier.episodes) / rounds;
  const double middle = (now.episodes + earlier.episodes) / 2;
  const double seconds = (now.seconds - earlier.seconds) / rounds;
  const double bytes = (now.bytes - earlier.bytes) / rounds;
  // A learner that has had more rounds than its trigger allows has another trigger, and keeps its pace.
  const bool is_steady =
      now.rounds > 4 * course.agents * course.exploring * (1 + std::log1p(now.episodes / course.exploring));
  const double against_usual = length / usual_length(course, middle);
  // The rest of a round's time does not grow with its length. In a long round there is little of it.
  const double sampling = sampling_seconds(course, length);
  const double sampled = course.is_exact ? 0 : std::min(seconds, sampling * (length > 30 ? 3 : 1));
  // Fractions lengthen with every round, so the time so far is a power of the rounds.
  const double power = course.is_exact && earlier.seconds > 0
                           ? std::clamp(std::log(now.seconds / earlier.seconds) / std::log(now.rounds / earlier.rounds),
                                        course.least_power, 4.0)
                           : 1;

  Mark at = now;
  while (at.episodes < course.episodes && at.rounds < course.most_rounds) {
    // Rounds that are shorter than usual catch up slowly.
    const double factor = std::max(against_usual, std::min(1.0, against_usual * std::sqrt(at.episodes / middle)));
    const double later = is_steady ? length : std::max(length, factor * usual_length(course, at.episodes));
    const double episodes = std::min({at.episodes / 8, course.episodes - at.episodes});
    const double more = std::min(episodes / later, course.most_rounds - at.rounds);
    const double growth = course.is_exact ? (at.rounds + more / 2) / (now.rounds - rounds / 2) : 1;
    const double dearer = sampled > 0 ? sampled * (sampling_seconds(course, later) / sampling - 1) : 0;
    const Mark next{at.rounds + more, at.episodes + episodes,
                    at.seconds + more * (seconds + dearer) * std::pow(growth, power - 1),
                    at.bytes + more * bytes * growth};
    if (next.seconds > most.seconds || next.bytes > most.bytes) break;
    at = next;
  }
  return at;
}

}  // namespace fedq::reports
