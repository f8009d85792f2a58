#include "fedq/claims/judge.hpp"

#include <fmt/format.h>

namespace fedq::claims {

namespace {

bool is_zero_below(const Real& left, const Real& right) {
  return left.bracket().low <= 0 && left.bracket().high >= 0 && right.bracket().low > 0;
}

std::string relation_text(const Real& left, std::string_view relation, const Real& right) {
  const std::string text = fmt::format("{} {} {} is false", to_text(left), relation, to_text(right));
  const bool look_alike = to_text(left) == to_text(right) && !possibly(equals(left, right));
  return look_alike ? fmt::format("{}, by {:.2g}", text, to_double(abs(left - right))) : text;
}

}  // namespace

std::string describe(const Judgement::Where& where) {
  const std::string place = describe(Place(where));
  return where.part + (where.part.empty() || place.empty() ? "" : ", ") + place;
}

Truth Judgement::truth() const {
  if (failure) return Truth::no;
  return unresolved ? Truth::unknown : Truth::yes;
}

Truth Judge::unless_blurred(Truth truth, const Real& left, const Real& right) const {
  if (blur_ == 0 || left.bracket().high + blur_ < right.bracket().low) return truth;
  const Real distance = abs(left - right);
  return certainly(distance > 0) && certainly(distance < Rational(blur_)) ? Truth::unknown : truth;
}

bool Judge::settle(Truth truth, const Real& left, std::string_view relation, const Real& right) {
  if (truth == Truth::no && !outcome_.failure) {
    const Sides sides = relation == "=" ? Sides() : Sides{std::string(left_name_), std::string(right_name_)};
    outcome_.failure = {place_, relation_text(left, relation, right), sides, std::pair(left, right)};
  }
  return test(truth);
}

void Judge::count_nontrivial(const Real& left, const Real& right) {
  outcome_.nontrivial = true;
  const double top = to_double(left);
  const double bottom = to_double(right);
  const double ratio = top / bottom;
  if (right.bracket().low > 0 && std::isfinite(ratio) && (!outcome_.tightest || ratio > outcome_.tightest->ratio)) {
    Judgement::Tightest& tightest =
        outcome_.tightest ? *outcome_.tightest : outcome_.tightest.emplace(Judgement::Tightest{});
    std::tie(tightest.place, tightest.ratio, tightest.left, tightest.right) = std::tie(place_, ratio, top, bottom);
    if (tightest.sides.left != left_name_ || tightest.sides.right != right_name_)
      tightest.sides = {std::string(left_name_), std::string(right_name_)};
  }
}

/// Returns whether the comparison counts toward `holds`.
bool Judge::settle_at_most(const Real& left, const Real& right) {
  settle(unless_blurred(left <= right, left, right), left, "<=", right);
  if (!is_zero_below(left, right)) return true;
  const double bound = to_double(right);
  return std::exchange(bound_on_zero_, bound).value_or(bound) != bound;
}

void Judge::at_most(const Real& left, const Real& right) {
  if (settle_at_most(left, right)) count_nontrivial(left, right);
}

void Judge::at_most_from(const Real& origin, const Real& left, const Real& right) {
  const bool had_failed = outcome_.failure.has_value();
  if (settle_at_most(left, right)) count_nontrivial(left - origin, right - origin);
  if (outcome_.failure && !had_failed) outcome_.failure->values = {left - origin, right - origin};
}

void Judge::at_most(const Real& left, const Real& right, const Real& trivial) {
  settle(unless_blurred(left <= right, left, right), left, "<=", right);
  if (certainly(right < trivial) && !is_zero_below(left, right)) count_nontrivial(left, right);
}

void Judge::below(const Real& left, const Real& right) {
  settle(unless_blurred(left < right, left, right), left, "<", right);
  count_nontrivial(left, right);
}

void Judge::equal(const Real& left, const Real& right) {
  const Truth truth = equals(left, right);
  if (truth == Truth::unknown) {
    outcome_.screened = true;
  } else {
    outcome_.nontrivial |= settle(truth, left, "=", right);
  }
}

void Judge::at_most_attained(const Real& left, const Real& right) {
  if ((left <= right) != Truth::unknown) return at_most(left, right);
  outcome_.screened = true;
}

void Judge::require(Truth condition, std::string_view statement) {
  if (condition == Truth::no && !outcome_.failure) outcome_.failure = {place_, fmt::format("{} is false", statement)};
  test(condition);
}

bool Judge::test(Truth condition) {
  outcome_.unresolved |= condition == Truth::unknown;
  return certainly(condition);
}

void Judge::mean_at_most(const Real& left, const Real& right, std::optional<Real> range) {
  outcome_.mean = {left, right, false, std::move(range)};
}

void Judge::mean_equal(const Real& left, const Real& right) { outcome_.mean = {left, right, true}; }

void Judge::need(const Judgement::Constant& constant) {
  if (std::isfinite(constant.ratio) && (!outcome_.constant || constant.ratio > outcome_.constant->ratio))
    outcome_.constant = constant;
}

void Judge::constant(const Real& needed) { need({to_double(needed)}); }

void Judge::constant(const Real& left, const Real& order) {
  if (order.bracket().high < 0) require(order >= 0, "the order is not negative");
  need({to_double(left) / to_double(order), to_double(left), to_double(order)});
}

void Judge::mean_constant(const Real& left, const Real& order) {
  constant(left, order);
  if (outcome_.constant) outcome_.constant->is_mean = true;
}

}  // namespace fedq::claims
