#include "slips.hpp"

namespace fedq::oracle {
namespace {

/// Nothing is known of an algorithm that has neither the paper's update nor a greedy policy.
unsigned bit_of(const Properties& properties) {
  if (!properties.paper_rate) return properties.greedy ? among::rivals : 0;
  if (properties.bonus == Properties::Bonus::other) return 0;
  return (properties.is_bernstein() ? among::bernsteins : among::hoeffdings) &
         (properties.one_agent ? ~among::federated : among::federated);
}

Rule rule_broken_by(const Slip& slip) {
  if (slip.value != nullptr) return Rule::value;
  if (slip.update != nullptr || slip.start != nullptr || slip.aggregate != nullptr) return Rule::update;
  if (slip.limit != nullptr) return Rule::trigger;
  if (slip.merit != nullptr) return Rule::policy;
  return slip.message != nullptr ? Rule::message : Rule::sampling;
}

}  // namespace

bool Slip::may_change(const Parameters& parameters, const UpdateInputs& inputs) const {
  return changes_updates() && (bites == nullptr || bites(parameters, inputs));
}

void Slip::make(Attempt& attempt) const {
  if (update != nullptr) return update(attempt);
  for (UpdateInputs::Sample& sample : attempt.samples) {
    if (sample.next) sample.value = sample.next->value = value(*sample.next);
  }
}

KnownSlip Slip::known() const {
  return {std::string(id), std::string(name), std::string(remedy), rule_broken_by(*this)};
}

std::span<const Slip> all_slips() {
  static const std::vector<Slip> list = [] {
    std::vector<Slip> all;
    for (const auto topic : {update_slips, bonus_slips, round_slips, robust_slips})
      std::ranges::copy(topic(), std::back_inserter(all));
    return all;
  }();
  return list;
}

const Slip& slip_called(std::string_view id) {
  const std::span<const Slip> all = all_slips();
  const auto found = std::ranges::find(all, id, &Slip::id);
  if (found == all.end()) refuse("no slip is called {}", quote(id));
  return *found;
}

Slips slips_among(unsigned algorithms) {
  Slips slips;
  for (const Slip& slip : all_slips()) {
    if ((slip.algorithms & algorithms) != 0) slips.push_back(&slip);
  }
  return slips;
}

Slips slips_of(const Parameters& parameters, bool has_rewards) {
  using enum Slip::Needs;
  Slips slips = slips_among(bit_of(parameters.algorithm->properties));
  std::erase_if(slips, [&](const Slip* slip) {
    return slip->needs == (has_rewards ? model_rewards : observed_rewards) ||
           (slip->needs == paper_bonus && parameters.variant.has_bonus());
  });
  return slips;
}

std::vector<KnownSlip> known_slips(std::string_view algorithm) {
  const bool is_robust = algorithm == trace::robust_algorithm;
  std::vector<KnownSlip> known;
  std::ranges::transform(slips_among(is_robust ? among::robust_fed_q : bit_of(Algorithm(algorithm)->properties)),
                         std::back_inserter(known), &Slip::known);
  return known;
}

}  // namespace fedq::oracle
