#include "tally.hpp"

#include <fmt/format.h>

#include "fedq/claims/statistics.hpp"

namespace fedq::claims {
namespace {

using enum Verdict;

/// For a claim that nothing broke.
Conclusion unbroken(const Tally& tally, const Terms& terms) {
  if (tally.screened > 0) return {undecided, "no violation beyond the margin, but only exact numbers can confirm it"};
  if (tally.nontrivial > 0) return {holds, tally.partial.empty() ? "" : "only " + tally.partial};
  if (!tally.skipped.empty()) return {vacuous, tally.skipped};
  if (!terms.allowed && tally.event_missed == tally.paths)
    return {vacuous, fmt::format("{} was never seen", terms.event)};
  return {vacuous, "no bound beat the trivial one, or the left side was always 0"};
}

Conclusion overlap(const Tally& tally) {
  return {undecided,
          tally.skipped.empty() ? fmt::format("enclosures overlap on {} of {} paths", tally.unresolved, tally.paths)
                                : tally.skipped,
          true};
}

Conclusion sure(const Tally& tally, const Terms& terms) {
  if (tally.failed > 0) return {refuted, fmt::format("fails on {} of {}", tally.failed, tally.paths)};
  return tally.unresolved > 0 ? overlap(tally) : unbroken(tally, terms);
}

/// For a 1 - delta claim that was met on every path, when those are too few to settle its probability.
Conclusion too_few(const Tally& tally, const Terms& terms) {
  if (tally.nontrivial_on_event > 0 && terms.waived.empty())
    return {holds, fmt::format("only as a sure consequence of {}; too few paths for its probability", terms.event)};
  if (terms.single_path) return {holds, "only on this path, which does not settle its probability"};
  if (terms.is_recorded)
    return {holds,
            fmt::format("only on these {} runs, which do not settle its probability", tally.paths - terms.repeats)};
  return {undecided,
          fmt::format("too few paths ({}) for a probability of {:g}", tally.paths, to_double(terms.allowed.value()))};
}

Conclusion probable(const Tally& tally, const Terms& terms) {
  const double allowed = to_double(*terms.allowed);
  const std::string rate = fmt::format("fails on {} of {} paths", tally.failed, tally.paths);
  if (terms.waived.empty() && tally.failed_on_event > 0) {
    return {refuted, fmt::format("fails on {} paths on which {} was seen", tally.failed_on_event, terms.event)};
  }
  // Runs may coincide by chance, so with repeats neither counting them nor leaving them out gives a failure rate.
  if (terms.repeats > 0 && tally.failed > 0) return {violated, rate + ", which repeat a run and so give no rate"};
  if (terms.single_path && tally.failed > 0) return {violated, "fails on this path"};
  if (allowed >= 1) return {vacuous, "the allowed failure probability is 1 or more"};
  const auto& exact = tally.failure_probability;
  if (exact && *exact > *terms.allowed)
    return {refuted, fmt::format("fails with probability exactly {}, above {:g}", to_text(Real(*exact)), allowed)};
  const double least =
      exact ? 0 : failure_rate_below(tally.failed, tally.paths, terms.share_of_level * level_for_refuted);
  if (least > allowed) {
    return {refuted, fmt::format("{}: failure rate {:.3g}, at least {:.3g}, above {:g}", rate,
                                 static_cast<double>(tally.failed) / static_cast<double>(tally.paths), least, allowed)};
  }
  if (terms.waived.empty() && tally.event_unknown > 0)
    return {undecided, fmt::format("fails on {} paths on which {} may have occurred", tally.event_unknown, terms.event),
            true};
  if (exact) return tally.unresolved > 0 ? overlap(tally) : unbroken(tally, terms);
  const Count doubtful = tally.failed + tally.unresolved;
  const bool is_settled = failure_rate_above(doubtful, std::max(doubtful, tally.paths - terms.repeats),
                                             terms.share_of_level * level_for_holds) <= allowed;
  if (is_settled || doubtful == 0) {
    const Conclusion conclusion = unbroken(tally, terms);
    return is_settled || conclusion.verdict != holds ? conclusion : too_few(tally, terms);
  }
  if (tally.failed == 0) return overlap(tally);
  const std::string open = fmt::format("{}, too few to tell against {:g}", rate, allowed);
  return terms.is_recorded ? Conclusion{violated, open} : Conclusion{undecided, open, true, true};
}

std::optional<Conclusion> mean(const Tally& tally, const Terms& terms) {
  if (tally.exact_mean) {
    if (*tally.exact_mean == Truth::unknown) return Conclusion{undecided, "the enclosures of the means overlap", true};
    return certainly(*tally.exact_mean) ? Conclusion{holds} : Conclusion{refuted, tally.exact_mean_text};
  }
  if (tally.mean_paths == 0) return std::nullopt;
  const auto n = static_cast<double>(tally.mean_paths);
  const double excess = tally.mean_sum / n;
  if (tally.mean_paths == tally.paths && n >= 2 && terms.repeats == 0) {
    const double variance = std::max(0.0, tally.mean_square_sum - n * excess * excess) / (n - 1);
    const double radius =
        mean_radius(variance, tally.mean_range, tally.mean_paths, terms.share_of_level * level_for_means);
    if (excess + radius <= 0) return Conclusion{holds};
    if (excess - radius > 0)
      return Conclusion{refuted, fmt::format("the mean is {:.4g} +- {:.2g} above its bound", excess, radius)};
  }
  return Conclusion{undecided, fmt::format("too few paths ({}) to bound the mean", tally.mean_paths), excess > 0,
                    excess > 0};
}

}  // namespace

std::string describe(const Judgement::Failure& failure) {
  const std::string place = describe(failure.place);
  return failure.text + (place.empty() ? "" : " (" + place + ")");
}

void Ratios::add(const Ratios& other) {
  paths += other.paths;
  for (const auto total : {&Ratios::sum, &Ratios::square_sum, &Ratios::left_sum, &Ratios::order_sum})
    this->*total += other.*total;
  greatest = std::max(greatest, other.greatest);
}

Reading Ratios::reading(double value, bool has_noise) const {
  const auto n = static_cast<double>(paths);
  const double error = paths > 1 && sum > 0 ? std::sqrt(std::max(0.0, n * square_sum / (sum * sum) - 1) / (n - 1))
                                            : (has_noise ? std::numeric_limits<double>::infinity() : 0);
  return {value, paths, sum / n, error, left_sum / n, order_sum / n};
}

void Tally::add(PathOutcome found, Count path, const Rational* weight) {
  Judgement& outcome = found.judgement;
  const std::optional<Truth> on_event = found.on_event;
  if (weight != nullptr) failure_probability = failure_probability.value_or(0) + (outcome.failure ? *weight : 0);
  if (weight != nullptr && outcome.mean) {
    const Real& left = exact_sides.first += *weight * outcome.mean->left;
    const Real& right = exact_sides.second += *weight * outcome.mean->right;
    exact_mean = outcome.mean->is_identity ? equals(left, right) : left <= right;
    exact_mean_text = fmt::format("the exact means are {} and {}", to_text(left), to_text(right));
  }
  const auto count = [](bool condition) { return condition ? 1 : 0; };
  Tally one{.paths = 1,
            .event_missed = count(on_event == Truth::no),
            .cut_short = count(found.is_cut),
            .extent = found.extent};
  if (found.is_cut) {  // only what is placed in a round follows from the start of a path
    outcome.mean.reset();
    if (outcome.failure && outcome.failure->place.round <= 0) outcome.failure.reset();
  }
  if (const auto& c = outcome.constant;
      c && !found.is_cut && (c->is_mean || found.may_fail || on_event.value_or(Truth::yes) == Truth::yes))
    one.ratios = {1, c->ratio, c->ratio * c->ratio, c->left, c->order, c->ratio};
  if (!found.may_fail && on_event == Truth::unknown) {  // the claim may or may not speak of this path
    outcome = {.unresolved = outcome.truth() != Truth::yes,
               .mean = outcome.mean,
               .skipped = "it could not be settled whether its event occurred"};
  }
  one.nonzero_means = count(outcome.mean && certainly(abs(outcome.mean->left) > 0));
  if (outcome.mean && outcome.mean->range) {
    one.mean_paths = 1;
    one.mean_sum = to_double(outcome.mean->left - outcome.mean->right);
    one.mean_square_sum = one.mean_sum * one.mean_sum;
    one.mean_range = to_double(*outcome.mean->range);
  }
  if (found.may_fail || on_event != Truth::no) {
    one.nontrivial = count(outcome.nontrivial);
    one.failed = count(outcome.failure.has_value());
    one.unresolved = count(outcome.truth() == Truth::unknown);
    one.screened = count(outcome.screened);
    one.nontrivial_on_event = one.nontrivial * count(on_event == Truth::yes);
    one.failed_on_event = one.failed * count(on_event == Truth::yes);
    one.event_unknown = one.failed * count(on_event == Truth::unknown);
    one.partial = outcome.partial;
    one.note = outcome.note;

    one.skipped = outcome.skipped;
    if (const auto& best = outcome.tightest; best && (!tightest || best->ratio > tightest->ratio)) {
      one.tightest = {best->ratio, best->left, best->right, describe(best->place), path, best->sides};
    }
    if (outcome.failure) {
      one.failing_path = path;
      one.failing_round = outcome.failure->place.round > 0 ? outcome.failure->place.round : found.extent.rounds;
      one.failure = describe(*outcome.failure);
    }
  }
  add(one);
}

void Tally::add(const Tally& other) {
  const auto rank = [](const Tally& tally) {
    return std::tuple(tally.failing_path < 0, tally.failed_on_event == 0, tally.failing_round);
  };
  if (rank(other) < rank(*this)) {
    failing_path = other.failing_path;
    failing_round = other.failing_round;
    failure = other.failure;
  }
  for (const auto count : {&Tally::paths, &Tally::nontrivial, &Tally::nontrivial_on_event, &Tally::failed,
                           &Tally::failed_on_event, &Tally::unresolved, &Tally::screened, &Tally::event_missed,
                           &Tally::event_unknown, &Tally::cut_short, &Tally::mean_paths, &Tally::nonzero_means}) {
    this->*count += other.*count;
  }
  if (other.tightest && (!tightest || other.tightest->ratio > tightest->ratio)) tightest = other.tightest;
  ratios.add(other.ratios);
  if (skipped.empty()) skipped = other.skipped;
  if (partial.empty()) partial = other.partial;
  if (note.empty()) note = other.note;
  extent.widen(other.extent);
  mean_sum += other.mean_sum;
  mean_square_sum += other.mean_square_sum;
  mean_range = std::max(mean_range, other.mean_range);
  // An exhaustive case is one piece of work.
  if (other.failure_probability) failure_probability = other.failure_probability;
  if (other.exact_mean) {
    exact_mean = other.exact_mean;
    exact_mean_text = other.exact_mean_text;
  }
}

Conclusion conclude(const Tally& tally, const Terms& terms) {
  Conclusion by_paths = terms.allowed ? probable(tally, terms) : sure(tally, terms);
  std::optional<Conclusion> by_mean = terms.order_only ? std::nullopt : mean(tally, terms);
  if (terms.order_only && tally.failed > 0 && by_paths.verdict != holds) {
    by_paths = {undecided,
                fmt::format("the explicit bound fails on {} of {} paths, but its constants are for the paper's "
                            "learner, so only a ladder can judge the order",
                            tally.failed, tally.paths),
                true};
  }
  if (by_mean && by_mean->verdict == holds && tally.nonzero_means == 0) by_mean.reset();
  if (by_paths.verdict == refuted || by_paths.verdict == violated) return by_paths;
  if (by_mean && by_mean->verdict == refuted) return *by_mean;
  if (tally.cut_short > 0) {
    return {undecided,
            fmt::format(
                "the path was cut at the limit of work, after {} rounds and {} {}; a shorter run can be judged whole",
                tally.extent.rounds, tally.extent.reach, terms.unit),
            !terms.is_optional || by_paths.blocks};
  }
  if (by_paths.blocks) return by_paths;
  if (by_mean && (by_mean->blocks || by_paths.verdict == vacuous)) return *by_mean;
  if (by_paths.verdict == holds && (by_mean ? by_mean->verdict != holds : terms.has_mean))
    return {holds, "only its sure part; the mean was not settled"};
  return by_paths;
}

}  // namespace fedq::claims
