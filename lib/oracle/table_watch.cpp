#include "table_watch.hpp"

namespace fedq::oracle {
namespace {

constexpr Count most_visits_tried_singly = 1000;

}  // namespace

TableWatch::TableWatch(const TableHistory& history, Blindness& blindness)
    : history_(history),
      blindness_(blindness),
      choices_(blindness.watch([&](const Slip& slip) { return slip.merit != nullptr && history.shape.actions > 1; })),
      starts_(blindness.watch([](const Slip& slip) { return slip.start != nullptr; })),
      updates_(blindness.watch([&](const Slip& slip) {
        return slip.changes_updates() && history.tuning.parameters->properties().paper_rate;
      })),
      values_(blindness.watch([](const Slip& slip) { return slip.value != nullptr; })) {}

void TableWatch::see_choice(int cell) {
  if (choices_.empty()) return;
  const Shape& shape = history_.shape;
  const int first = shape.triple(cell, 0);
  const double best = std::ranges::max(std::span(history_.q).subspan(first, shape.actions));
  blindness_.look(choices_, [&](const Watch& watch) {
    const auto rank = [&](int triple) {
      return std::pair(history_.merit(*watch.slip, triple),
                       watch.slip->prefers_least_visited ? -history_.visits[shape.stand_in(triple)] : 0);
    };
    int chosen = first;
    auto highest = rank(first);
    for (int triple = first + 1; triple < first + shape.actions; ++triple) {
      if (const auto own = rank(triple); own > highest) std::tie(chosen, highest) = std::pair(triple, own);
    }
    return history_.q[chosen] < best && blindness_.is_beyond(history_.q[chosen], best, best);
  });
}

void TableWatch::see_start(int triple, const Bracket& expected) {
  const int steps_left = history_.shape.horizon - triple / history_.shape.pairs();
  blindness_.look(starts_,
                  [&](const Watch& watch) { return blindness_.is_beyond(watch.slip->start(steps_left), expected); });
}

void TableWatch::see_update(const trace::Round& round, int cell, UpdateInputs inputs, const Bracket& expected,
                            bool is_first_round) {
  std::optional<Attempt> paper;
  bool is_redone = false;  // an attempt with no slip gives what is expected, so a difference is the slip's
  blindness_.look(updates_, [&](Watch& watch) {
    const Slip& slip = *watch.slip;
    // The first V is set, and not computed, so a slip in computing it need not be there.
    if (is_first_round && slip.part == Slip::Part::v_cap) return false;
    if (!slip.may_change(*history_.tuning.parameters, inputs) || !watch.is_due()) return false;
    if (!paper) {
      history_.complete(inputs, round, cell);
      is_redone = !blindness_.is_beyond(paper.emplace(history_.tuning, inputs).result_nearest(0), expected, 0.5);
    }
    Attempt attempt = *paper;
    slip.make(attempt);
    if (!is_redone || (attempt.goes_visit_by_visit() && inputs.visits() > most_visits_tried_singly)) return false;
    // With no old variance the difference is all that has built up, which only the bound on the drift is sure to see.
    return blindness_.is_beyond(attempt.result_nearest(inputs.after.q), expected,
                                attempt.old_variance ? 2 : 2 * most_drift);
  });
}

void TableWatch::see_value(int cell, const Real& expected) {
  blindness_.look(values_, [&](Watch& watch) {
    return watch.is_due() &&
           blindness_.is_beyond(watch.slip->value(history_.value_after_round(cell, to_double(expected))),
                                expected.bracket());
  });
}

}  // namespace fedq::oracle
