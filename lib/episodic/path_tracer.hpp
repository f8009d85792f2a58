#pragma once

#include "fedq/core/progress.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/trace/writer.hpp"

namespace fedq {

/// Writes a path as a trace. It watches the path once and then plays it again, so that the first line can say how many
/// rounds follow, and all can have one form of samples.
template <Ordered Number>
class PathTracer {
 public:
  using Run = typename Simulation<Number>::Run;

  PathTracer(const Simulation<Number>& simulation, std::uint64_t seed, Count path)
      : simulation_(&simulation), seed_(seed), path_(path) {}

  /// After each round of the first pass.
  void watch(const Counts& counts);
  /// The length that the last round's line would have.
  [[nodiscard]] std::size_t line_size(const Run& run, const Counts& counts) const;
  void write(const EpisodicMdp& mdp, const trace::Sink& sink, const Progress& progress = {}) const;

 private:
  const Simulation<Number>* simulation_;
  std::uint64_t seed_;
  Count path_;
  Count rounds_ = 0;
  trace::SampleForm form_ = trace::SampleForm::episodes;
};

}  // namespace fedq
