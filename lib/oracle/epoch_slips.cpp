#include "epoch_slips.hpp"

#include <numeric>
#include <ranges>

namespace fedq::oracle {
namespace {

std::vector<trace::Message<double>> in_doubles(const std::vector<trace::Message<Real>>& messages) {
  std::vector<trace::Message<double>> plain;
  plain.reserve(messages.size());
  for (const auto& message : messages) plain.push_back({to_double(message.value), message.kind});
  return plain;
}

}  // namespace

EpochSlips::EpochSlips(const DiscountedMdp& mdp, const Rational& alpha, Blindness& blindness)
    : shape_(mdp.shape),
      discount_(to_double(mdp.discount)),
      alpha_(to_double(alpha)),
      blindness_(blindness),
      messages_(blindness.watch([](const Slip& slip) { return slip.message != nullptr; })),
      updates_(blindness.watch([](const Slip& slip) { return slip.aggregate != nullptr; })) {
  std::ranges::transform(mdp.rewards, std::back_inserter(rewards_), from_rational<double>);
}

void EpochSlips::begin_epoch(std::span<const Real> q, std::span<const Real> later_q) {
  q_ = q;
  later_q_ = later_q;
}

MessageInputs EpochSlips::message_inputs(std::span<const Move> samples) const {
  const int pair = samples.front().from;
  MessageInputs inputs{rewards_[pair], discount_, alpha_, to_double(q_[pair])};
  double total = 0;
  for (const Move& sample : samples) total += static_cast<double>(sample.count);
  for (const Move& sample : samples) {
    const auto range_in = [&](std::span<const Real> table) {
      const auto entry = [&](int action) {
        return to_double(table[shape_.stand_in(shape_.triple(sample.to, action))]);
      };
      return std::ranges::minmax(std::views::iota(0, shape_.actions) | std::views::transform(entry));
    };
    const double share = static_cast<double>(sample.count) / total;
    const auto [least, greatest] = range_in(q_);
    inputs.value += share * greatest;
    inputs.least_value += share * least;
    inputs.later_value += share * range_in(later_q_).max;
  }
  return inputs;
}

void EpochSlips::see_message(std::span<const Move> samples, const Real& expected) {
  std::optional<MessageInputs> inputs;
  blindness_.look(messages_, [&](Watch& watch) {
    if (!watch.is_due()) return false;
    if (!inputs) inputs = message_inputs(samples);
    return blindness_.is_beyond(watch.slip->message(*inputs), expected.bracket());
  });
}

void EpochSlips::see_update(const Update& update, const Real& low, const Real& high) {
  std::vector<trace::Message<double>> messages;
  blindness_.look(updates_, [&](Watch& watch) {
    if (!watch.is_due()) return false;
    if (messages.empty()) messages = in_doubles(update.messages);
    const auto slipped = [&](const Real& median) {
      return watch.slip->aggregate({to_double(q_[update.pair]), alpha_, to_double(median), messages, update.buckets});
    };
    // Of the results from the legal medians, the nearest to a legal one.
    const double first = slipped(update.least);
    const double second = slipped(update.most);
    const double nearest = std::min(std::max(first, second), std::max(std::min(first, second), to_double(low)));
    return blindness_.is_beyond(nearest, low.bracket().low, high.bracket().high);
  });
}

void EpochSlips::explain_message(std::span<const Move> samples, Divergence& d) const {
  const MessageInputs inputs = message_inputs(samples);
  d.inputs = {{"R", inputs.reward}, {"gamma", discount_}, {"mean next value", inputs.value}};
  d.hint =
      hint_for(d, blindness_.slips(), &Slip::message, inputs,
               "an agent makes no local update within an epoch; give null as the counts of one that is not honest");
}

void EpochSlips::explain_update(const Update& update, Divergence& d) const {
  const double q = to_double(q_[update.pair]);
  const double least = to_double(update.least);
  const double most = to_double(update.most);
  const auto messages = in_doubles(update.messages);
  d.inputs = {{"Q", q}, {"alpha", alpha_}, {"least median", least}, {"greatest median", most}};
  d.hint = hint_for(d, blindness_.slips(), &Slip::aggregate,
                    AggregateInputs{q, alpha_, std::midpoint(least, most), messages, update.buckets},
                    "the buckets must be those that the trace states, for all pairs or for each, and the median is "
                    "taken for each pair apart");
}

}  // namespace fedq::oracle
