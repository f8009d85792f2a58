#pragma once

#include <cstdint>

namespace fedq {

/// A number of visits, episodes or samples.
using Count = std::int64_t;

/// Input past these is refused. docs/limits.md gives the reasons.
namespace limits {

inline constexpr int digits = 100'000;
inline constexpr int exponent = 1'000;
inline constexpr int nesting = 32;
inline constexpr Count text_bytes = Count{1} << 28;
inline constexpr int horizon = 10'000;
inline constexpr Count triples = 20'000'000;
inline constexpr Count generated_probabilities = 10'000'000;
inline constexpr int solution_gigabytes = 2;
inline constexpr Count entries_on_trial = 1'000'000;
inline constexpr double gigabytes_on_trial = 0.5;
inline constexpr int discounted_states = 3'000;
inline constexpr int agents = 100'000;
inline constexpr Count agent_cells = 100'000'000;
inline constexpr Count episodes = 1'000'000'000'000'000;
inline constexpr Count steps = 4'000'000'000'000'000'000;
inline constexpr Count paths = 1'000'000'000;
inline constexpr int jobs = 4'096;
inline constexpr Count tuning = 1'000'000'000;

}  // namespace limits
}  // namespace fedq
