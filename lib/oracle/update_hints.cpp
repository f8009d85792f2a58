#include "update_hints.hpp"

#include <fmt/format.h>

#include "fedq/episodic/bonus.hpp"
#include "fedq/episodic/learning_rate.hpp"

namespace fedq::oracle {
namespace {

constexpr Count most_visits_redone = 1'000'000;

/// An update done visit by visit, with each choice that implementations get wrong as a member.
struct Attempt {
  enum class Grouping : std::uint8_t { each_visit, each_agent, pooled, mean_of_means };

  double horizon;
  Grouping grouping;
  std::vector<UpdateInputs::Sample> samples;
  double shift = 0;  // of the visit count
  std::function<double(double t)> rate;
  std::function<double(double t)> bonus;  // b_t; if empty, the round adds the paper's bonus times `bonus_factor`
  double bonus_factor = 1;
  double cap = std::numeric_limits<double>::infinity();
  bool feeds_forward = true;

  [[nodiscard]] double mean(std::predicate<const UpdateInputs::Sample&> auto chosen) const {
    double sum = 0;
    double count = 0;
    for (const auto& sample : samples) {
      sum += chosen(sample) ? static_cast<double>(sample.count) * sample.value : 0;
      count += chosen(sample) ? static_cast<double>(sample.count) : 0;
    }
    return sum / count;
  }

  [[nodiscard]] double next_value(const UpdateInputs::Sample& sample) const {
    const auto of_agent = [&](int agent) { return mean([&](const auto& other) { return other.agent == agent; }); };
    if (grouping == Grouping::each_visit) return sample.value;
    if (grouping == Grouping::each_agent) return of_agent(sample.agent);
    if (grouping == Grouping::pooled) return mean([](const auto&) { return true; });
    double sum = 0;
    double agents = 0;
    for (int last = -1; const auto& other : samples) {
      if (std::exchange(last, other.agent) == other.agent) continue;
      sum += of_agent(other.agent);
      ++agents;
    }
    return sum / agents;
  }

  [[nodiscard]] double result(const UpdateInputs& in, double added_bonus) const {
    double q = in.before.q;
    double t = static_cast<double>(in.before.visits) + shift;
    // The next value is the same for all of an agent's visits, unless taken singly.
    std::pair<int, double> known{-1, 0};
    for (const auto& sample : samples) {
      const bool is_stale = known.first < 0 || grouping == Grouping::each_visit ||
                            (grouping == Grouping::each_agent && known.first != sample.agent);
      if (is_stale) known = {sample.agent, next_value(sample)};
      for (Count i = 0; i < sample.count; ++i) {
        const double eta = rate(++t);
        q = (1 - eta) * (feeds_forward ? q : in.before.q) + eta * (in.reward + known.second + (bonus ? bonus(t) : 0));
      }
    }
    return std::min(cap, q + (bonus ? 0 : bonus_factor * added_bonus));
  }
};

struct Slip {
  std::string_view name;
  std::function<void(Attempt&)> make;
};

/// Sets b_t = `scale` / sqrt(t).
auto bonus_of(double scale) {
  return [scale](Attempt& a) { a.bonus = [scale](double t) { return scale / std::sqrt(t); }; };
}

std::vector<Slip> known_slips(const Parameters& p, const UpdateInputs& in, double added_bonus) {
  using enum Attempt::Grouping;
  const double h = p.shape.horizon;
  const double c = to_double(p.c);
  const double iota = to_double(p.iota);
  const auto next_values = [](auto value) {
    return [value](Attempt& a) {
      for (auto& sample : a.samples) sample.value = value(sample);
    };
  };
  std::vector<Slip> slips{
      {"eta and 1 - eta swapped", [=](Attempt& a) { a.rate = [=](double t) { return 1 - (h + 1) / (h + t); }; }},
      {"visit counts that start at 1", [](Attempt& a) { a.shift = 1; }},
      {"the learning rate 1 / t", [](Attempt& a) { a.rate = [](double t) { return 1 / t; }; }},
      {"a non-zero value after the last step",
       next_values([=, last = in.step + 1 == p.shape.horizon](const auto& s) { return last ? h : s.value; })},
      {"V capped at H - h + 1",
       next_values([left = h - in.step - 1](const auto& s) { return std::min(s.value, left); })},
      {"V not capped at H", next_values([](const auto& s) { return s.uncapped; })},
      {"Q capped at H", [=](Attempt& a) { a.cap = h; }},
      {"Q capped at H - h + 1", [left = h - in.step](Attempt& a) { a.cap = left; }},
      {"the mean of the agents' means, in place of the mean over their visits",
       [](Attempt& a) { a.grouping = mean_of_means; }},
      {"the pooled update of Case 2 below i0", [](Attempt& a) { a.grouping = pooled; }},
      {"the agent-by-agent update of Case 1 from i0 on", [](Attempt& a) { a.grouping = each_agent; }},
      {"agents taken in reverse order", [](Attempt& a) { std::ranges::reverse(a.samples); }},
      {"each step of Case 1 started from the old Q", [](Attempt& a) { a.feeds_forward = false; }},
      {"no bonus", bonus_of(0)},
      {"a simplified bonus, c sqrt(iota / t)", bonus_of(c * std::sqrt(iota))},
      {"a simplified bonus, c sqrt(H iota / t)", bonus_of(c * std::sqrt(h * iota))},
      {"a simplified bonus, c H sqrt(iota / t)", bonus_of(c * h * std::sqrt(iota))},
  };
  if (!p.properties().is_bernstein()) {
    const double last = c * std::sqrt(h * h * h * iota / static_cast<double>(in.after.visits));
    slips.push_back({"a simplified bonus, b_t of the round's last visit for all",
                     [=](Attempt& a) { a.bonus = [=](double) { return last; }; }});
    return slips;
  }
  const auto with_variance = [=, bonus = make_bonus<double>(p)](double variance) {
    return [&, extra = bonus({0, in.before.visits, in.after.visits, 0, variance}) - in.after.bonus,
            added_bonus](Attempt& a) { a.bonus_factor = 1 + extra / added_bonus; };
  };
  slips.insert(slips.end(),
               {{"beta-tilde in place of half of it", [](Attempt& a) { a.bonus_factor = 2; }},
                {"Hoeffding's bonus", bonus_of(c * std::sqrt(h * h * h * iota))},
                {"only the second branch of (17)", with_variance(1e300)},
                {"a variance of 0, as the printed definition of W gives", with_variance(0)},
                {"a variance with divisor N - 1",
                 with_variance(in.after.variance * (1 + 1 / std::max(1.0, static_cast<double>(in.after.visits) - 1)))},
                {"the variance from before the round", with_variance(in.before.variance)}});
  return slips;
}

}  // namespace

void explain_update(const Parameters& p, const UpdateInputs& in, Divergence& d) {
  const bool case_1 = in.before.visits < p.i0();
  const bool bernstein = p.properties().is_bernstein();
  const double horizon = p.shape.horizon;
  const Count visits = in.after.visits - in.before.visits;
  const auto kept = kept_share<double>(p.shape.horizon, in.before.visits, in.after.visits);
  const double added_bonus = in.after.bonus - kept * in.before.bonus;
  Attempt paper{horizon, case_1 ? Attempt::Grouping::each_visit : Attempt::Grouping::pooled, in.samples};
  paper.rate = [horizon](double t) { return (horizon + 1) / (horizon + t); };
  if (!bernstein) bonus_of(to_double(p.c) * std::sqrt(std::pow(horizon, 3) * to_double(p.iota)))(paper);

  const double plain_mean = paper.mean([](const auto&) { return true; });
  const double mean = case_1 ? (d.expected - added_bonus - kept * in.before.q) / (1 - kept) - in.reward : plain_mean;
  d.equation = fmt::format("({}) Q <- (1 - weight) Q + weight (r + mean next value) + bonus{}",
                           (bernstein ? 18 : 11) + (case_1 ? 0 : 1),
                           case_1 && visits > 1 ? ", where the mean weights visit t by eta_t^N" : "");
  d.inputs = {{"Q", in.before.q},
              {"N", static_cast<double>(in.before.visits)},
              {"visits", static_cast<double>(visits)},
              {"r", in.reward},
              {"mean next value", std::abs(mean - plain_mean) < 1e-12 ? plain_mean : mean},
              {"weight", 1 - kept},
              {"bonus", added_bonus}};
  if (bernstein) d.inputs.emplace_back("variance", in.after.variance);

  std::vector<std::pair<std::string_view, double>> results;
  for (const auto& [name, make] :
       visits <= most_visits_redone ? known_slips(p, in, added_bonus) : std::vector<Slip>()) {
    Attempt attempt = paper;
    make(attempt);
    results.emplace_back(name, attempt.result(in, added_bonus));
  }
  d.hint = hint_for(
      d, results,
      fmt::format("no known slip gives this value; if all else is right, it is a changed or simplified bonus of {:.9g}",
                  added_bonus + d.found - d.expected));
}

}  // namespace fedq::oracle
