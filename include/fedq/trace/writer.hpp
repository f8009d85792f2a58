#pragma once

#include <functional>
#include <span>

#include "fedq/sampling/kernel.hpp"
#include "fedq/trace/record.hpp"

/// The lines of fedq-trace/1, each with its newline. Rationals are written as strings, doubles so that they read back.
namespace fedq::trace {

/// Takes text as it is made.
using Sink = std::function<void(std::string_view)>;

std::string to_line(const Header& header);

template <Ordered Number>
std::string to_line(const Shape& shape, const Epoch<Number>& epoch);

enum class SampleForm : std::uint8_t { episodes, counts };

/// Whether each agent's moves still list its episodes one by one.
bool lists_episodes(const Counts& counts, const Shape& shape);

/// The moves with those of the last step drawn too, which no sampler does. They go to the cells of step H + 1.
Moves with_last_moves(const Kernel& kernel, const Policy& policy, const Moves& moves, Random& random);

/// Writes the rounds of a trace, all in one form. That can be `episodes` only if every round lists them.
class RoundWriter {
 public:
  /// `counts` must say where the last step led, which no sampler draws: `random` draws it. The kernel must outlive
  /// this.
  RoundWriter(const Kernel& kernel, Random random, SampleForm form = SampleForm::counts)
      : kernel_(&kernel), random_(random), form_(form) {}

  template <Ordered Number>
  std::string to_line(const Policy& policy, const Counts& counts, std::span<const Number> q, std::span<const Number> v);

 private:
  void append_samples(std::string& out, const Policy& policy, const Counts& counts);

  const Kernel* kernel_;
  Random random_;
  SampleForm form_;
};

}  // namespace fedq::trace
