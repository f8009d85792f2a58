#pragma once

#include <deque>
#include <mutex>

#include "course.hpp"
#include "fedq/report/player.hpp"

namespace fedq::reports {

/// Paths that cost alike: those of a run, or of one point of a sweep.
struct Workload {
  Count paths = 1;
  std::function<Course()> course;  // asked only of a path that lasts
  std::string remedy;              // what would make it cheaper, beside fewer paths and shorter ones
  bool has_episodes = true;
  std::string point;  // of a sweep
};

/// Adds up what the paths of a run have measured, shows its progress, and refuses it once it would pass a limit.
class Forecast {
 public:
  class Meter;

  Forecast(Patience patience, std::vector<Workload> workloads, Progress progress);

  /// A sink that holds its text back while the run may yet be refused. Only one thread at a time may write to those of
  /// a forecast.
  trace::Sink gate(trace::Sink write);
  /// Writes what was held back. From then on, the run is not refused.
  void release();
  /// The refusal, in every thread once there is one.
  void throw_if_refused() const;

 private:
  struct Load {
    Workload workload;
    std::optional<Course> course;
    Mark earlier;  // these two are of the last path that reported
    Mark now;
    Mark each;  // the forecast for a path
    Count finished = 0;
    Mark sum;  // of the finished paths
  };

  void expect(Load& load, const Mark& each);
  void judge(bool is_last_chance);
  [[nodiscard]] std::string advice() const;
  void advance(Count pieces);

  Patience patience_;
  std::vector<Load> loads_;
  Progress progress_;
  Count paths_ = 0;
  std::atomic<Count> pieces_ = 0;  // of progress

  mutable std::mutex mutex_;
  Mark total_;
  double spent_ = 0;
  std::string refusal_;
  std::atomic<bool> is_refused_ = false;
  std::atomic<bool> is_open_;  // to a refusal
  std::deque<trace::Sink> sinks_;
  std::vector<std::pair<const trace::Sink*, std::string>> held_;
  std::size_t held_bytes_ = 0;
};

/// Measures one path. The clock is read at ever longer intervals, and not at all by a path like others that were quick.
class Forecast::Meter {
 public:
  Meter(Forecast& forecast, std::size_t workload);

  /// After each round, or part of one, with the totals so far.
  void reach(double rounds, double episodes) {
    if (rounds >= due_.rounds || episodes >= due_.episodes) read(rounds, episodes);
  }
  void add_bytes(std::size_t bytes) { bytes_ += static_cast<double>(bytes); }
  void write(const trace::Sink& sink, std::string_view text) {
    add_bytes(text.size());
    sink(text);
  }
  /// The path will be played again to write it, which takes most of the time.
  void expect_replay() { has_replay_ = true; }
  /// The first pass is over, so its measures are final.
  void begin_replay();
  /// How much of this pass is done.
  void show(double fraction);
  void finish();

 private:
  void read(double rounds, double episodes);
  void report(const Mark& each, double seconds);

  Forecast& forecast_;
  Load& load_;
  bool has_replay_ = false;
  bool is_replaying_ = false;
  bool is_timed_;
  double start_ = 0;
  double bytes_ = 0;
  Mark due_;
  std::deque<Mark> marks_{Mark()};
  Mark reported_;
  Count shown_ = 0;
};

}  // namespace fedq::reports
