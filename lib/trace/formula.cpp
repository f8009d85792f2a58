#include "fedq/trace/formula.hpp"

#include <fmt/ranges.h>

#include "fedq/core/error.hpp"
#include "fedq/number/text.hpp"

namespace fedq::trace {
namespace {

constexpr std::size_t longest_formula = 400;  // which also bounds the depth of the recursion

Formula applied(std::invocable<Real> auto function, Formula x) {
  return [function, x = std::move(x)](std::span<const Real> values) { return function(x(values)); };
}

Formula joined(std::invocable<Real, Real> auto function, Formula a, Formula b) {
  return [function, a = std::move(a), b = std::move(b)](std::span<const Real> values) {
    return function(a(values), b(values));
  };
}

Real quotient(const Real& a, const Real& b) {
  if (possibly(equals(b, 0))) refuse("the formula divides by 0");
  return a / b;
}

Real root(const Real& x) {
  if (certainly(x < 0)) refuse("the formula takes the root of a negative number");
  return sqrt(greater(x, 0));
}

Real logarithm(const Real& x) {
  if (possibly(x <= 0)) refuse("the formula takes the logarithm of a number that is not positive");
  return log(x);
}

/// In enclosures, since a tower of exact powers could fill the memory.
Real power(const Real& base, const Real& exponent) {
  constexpr int greatest_exponent = 64;
  if (!certainly(abs(exponent) <= greatest_exponent)) refuse("the formula has an exponent past {}", greatest_exponent);
  const double rough = to_double(exponent);
  const auto whole = static_cast<int>(rough);
  if (!exponent.is_exact() || !certainly(equals(exponent, whole)))
    return certainly(base >= 0) && certainly(base <= 0) && rough > 0 ? Real() : exp(exponent * logarithm(base));
  Real product = 1;
  for (int i = 0; i < std::abs(whole); ++i) product *= base;
  if (!is_finite(product) || (product.is_exact() && to_text(product.upper()).size() > longest_formula))
    refuse("the formula has a power that is too large");
  return whole < 0 ? quotient(1, product) : product;
}

// NOLINTBEGIN(misc-no-recursion): a descent no deeper than the text is long
class FormulaParser {
 public:
  FormulaParser(std::string_view text, std::span<const std::string_view> variables)
      : rest_(text), variables_(variables) {}

  Formula whole() {
    Formula result = sum();
    if (!rest_.empty()) expected("an operator");
    return result;
  }

 private:
  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string_view take_all(std::string_view letters) {
    const std::string_view word = rest_.substr(0, rest_.find_first_not_of(letters));
    rest_.remove_prefix(word.size());
    return word;
  }

  [[noreturn]] void expected(std::string_view what) const {
    refuse("the formula needs {} {}", what, rest_.empty() ? "at its end" : "before " + quote(rest_));
  }

  void need(std::string_view token) {
    if (!take(token)) expected(quote(token));
  }

  Formula sum() {
    for (Formula left = product();;) {
      if (take("+")) {
        left = joined(std::plus(), std::move(left), product());
      } else if (take("-")) {
        left = joined(std::minus(), std::move(left), product());
      } else {
        return left;
      }
    }
  }

  Formula product() {
    for (Formula left = factor();;) {
      if (take("*")) {
        left = joined(std::multiplies(), std::move(left), factor());
      } else if (take("/")) {
        left = joined(quotient, std::move(left), factor());
      } else {
        return left;
      }
    }
  }

  Formula factor() {
    if (take("-")) return applied(std::negate(), factor());
    Formula base = atom();
    if (take("^") || take("**")) return joined(power, std::move(base), factor());
    return base;
  }

  Formula closed() {
    Formula inside = sum();
    need(")");
    return inside;
  }

  Formula number() {
    const std::string_view start = rest_;
    take_all("0123456789.");
    if (!take_all("eE").empty()) {
      take_all("+-");
      take_all("0123456789");
    }
    const Real value = parse_rational(start.substr(0, start.size() - rest_.size()));
    return [value](std::span<const Real>) { return Real(value); };
  }

  Formula atom() {
    if (take("(")) return closed();
    if (rest_.find_first_of("0123456789.") == 0) return number();
    const std::string_view name = take_all("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    if (name.empty()) expected("a number or a name");
    if (const auto found = std::ranges::find(variables_, name); found != variables_.end())
      return [index = found - variables_.begin()](std::span<const Real> values) { return values[index]; };
    if (name != "sqrt" && name != "log" && name != "min" && name != "max") {
      refuse("the formula names {}, but may use only {}, sqrt, log, min and max", quote(name),
             fmt::format("{}", fmt::join(variables_, ", ")));
    }
    need("(");
    if (name == "sqrt" || name == "log") return applied(name == "sqrt" ? root : logarithm, closed());
    Formula first = sum();
    need(",");
    return joined(
        [least = name == "min"](const Real& a, const Real& b) { return least ? lesser(a, b) : greater(a, b); },
        std::move(first), closed());
  }

  std::string_view rest_;
  std::span<const std::string_view> variables_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Formula parse_formula(std::string_view text, std::span<const std::string_view> variables) {
  if (text.size() > longest_formula) refuse("the formula is longer than {} characters", longest_formula);
  return FormulaParser(text, variables).whole();
}

}  // namespace fedq::trace
