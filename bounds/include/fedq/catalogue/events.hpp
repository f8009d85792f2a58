#pragma once

#include "fedq/catalogue.hpp"

/// The good events of the proofs. Each is the body of a claim that streams, and the condition of other claims.
namespace fedq::claims {

void noise_is_small(const Path& path, Judge& judge);
void is_optimistic(const Path& path, Judge& judge);
void deviations_are_seen(const Path& path, Judge& judge);
void total_visits_concentrate(const Path& path, Judge& judge);
void agent_visits_concentrate(const Path& path, Judge& judge);

/// |Z_t| <= `scale` / sqrt(t) at every block end.
void bound_noise(const Path& path, const Real& scale, Judge& judge);

/// Calls `take(round, step, expected, seen)` with the running totals of P(a_h != pi*_h(s_h) | pi^k) and of the visits
/// at which that happened. The judge keeps them between windows.
void for_each_deviation_total(const Path& path, Judge& judge,
                              const std::function<void(const Round&, int, const Real&, Count)>& take);

/// Calls `take(round, cell, expected, seen, seen_optimal)` with the running totals of P(s_h = s | pi^k), of the visits,
/// and of those with an optimal action.
void for_each_visit_total(const Path& path, Judge& judge,
                          const std::function<void(const Round&, int, const Real&, Count, Count)>& take);

template <std::invocable<const Path&, Judge&> auto body>
struct Occurrence {
  explicit Occurrence(const Path& path) : judge_(path.facts->blur) { add(path); }
  void add(const Path& path) {
    goes_on_ = goes_on_ && judge_window([&](Judge& judge) { body(path, judge); }, judge_);
    truth = judge_.outcome().truth();
  }

  Truth truth = Truth::yes;

 private:
  Judge judge_;
  bool goes_on_ = true;
};

template <std::invocable<const Path&, Judge&> auto... bodies>
Truth all_occur(const Path& path) {
  return std::min({path.shared<Occurrence<bodies>>().truth...});
}

/// An event as a constant, which is ready before any static object that uses it.
struct FixedEvent {
  std::string_view name;
  Truth (*occurred)(const Path&);
  int deltas = 0;
  bool (*is_seen)(const Facts&) = nullptr;
  bool streams = false;

  operator Event<Path>() const { return {std::string(name), occurred, deltas, is_seen, streams}; }
};

/// Z_t is made of the paper's weights.
inline bool shows_noise(const Facts& facts) { return facts.learner.paper_rate; }

inline constexpr FixedEvent g1{"the noise bound G1", all_occur<noise_is_small>, 1, shows_noise, true};
inline constexpr FixedEvent optimism{"optimism", all_occur<is_optimistic>, 0, nullptr, true};
inline constexpr FixedEvent e4{"the event E4", all_occur<agent_visits_concentrate>, 1, nullptr, true};
inline constexpr FixedEvent g1_to_e2{"the events G1 and E2", all_occur<noise_is_small, deviations_are_seen>, 3,
                                     shows_noise, true};
inline constexpr FixedEvent g1_to_e3{"the events G1, E2 and E3",
                                     all_occur<noise_is_small, deviations_are_seen, total_visits_concentrate>, 5,
                                     shows_noise, true};
inline constexpr FixedEvent g1_to_e4{
    "the events G1 and E2 to E4",
    all_occur<noise_is_small, deviations_are_seen, total_visits_concentrate, agent_visits_concentrate>, 5, shows_noise,
    true};

}  // namespace fedq::claims
