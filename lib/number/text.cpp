#include "fedq/number/text.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <numeric>
#include <optional>
#include <vector>

#include "fedq/core/error.hpp"

namespace fedq {
namespace {

class DecimalReader {
 public:
  explicit DecimalReader(std::string_view text) : whole_text_(text), rest_(text) {}

  Rational number() {
    Rational value = decimal();
    if (skip("/")) {
      const Rational divisor = decimal();
      if (divisor.is_zero()) refuse("{} divides by zero", quote(whole_text_));
      value /= divisor;
    }
    if (!rest_.empty()) reject();
    return value;
  }

 private:
  [[noreturn]] void reject() const {
    refuse("{} is not a number; write it like 3, 0.25, 1e-3 or 1/3", quote(whole_text_));
  }

  bool skip(std::string_view any_of) {
    const bool found = !rest_.empty() && any_of.find(rest_.front()) != std::string_view::npos;
    if (found) rest_.remove_prefix(1);
    return found;
  }

  void skip_spaces() { rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(' '))); }

  int sign() {
    if (skip("-")) return -1;
    skip("+");
    return 1;
  }

  std::string_view digits() {
    const auto* end = std::ranges::find_if(rest_, [](char c) { return c < '0' || c > '9'; });
    const std::string_view run(rest_.begin(), end);
    rest_.remove_prefix(run.size());
    return run;
  }

  int exponent() {
    if (!skip("eE")) return 0;
    const int direction = sign();
    const std::string_view run = digits();
    if (run.empty()) reject();
    int size = 0;
    if (std::from_chars(run.begin(), run.end(), size).ec != std::errc{} || size > limits::exponent) {
      refuse("the exponent of {} is past the limit of {}", quote(whole_text_), limits::exponent);
    }
    return direction * size;
  }

  Rational decimal() {
    skip_spaces();
    const int direction = sign();
    std::string mantissa(digits());
    const std::string_view decimals = skip(".") ? digits() : "";
    mantissa += decimals;
    if (mantissa.empty()) reject();
    const Count shift = exponent() - std::ssize(decimals);
    skip_spaces();
    Rational value;
    auto* top = mpq_numref(value.backend().data());
    auto* scale = mpq_denref(value.backend().data());
    mpz_set_str(top, mantissa.c_str(), 10);  // Boost's own reader takes "010" for octal
    if (direction < 0) mpz_neg(top, top);
    if (shift == 0) return value;
    mpz_ui_pow_ui(scale, 10, std::abs(shift));
    if (shift < 0) {
      mpq_canonicalize(value.backend().data());
    } else {
      mpz_mul(top, top, scale);
      mpz_set_ui(scale, 1);
    }
    return value;
  }

  std::string_view whole_text_;
  std::string_view rest_;
};

/// Nearly every number is a short "a", "a/b" or "a.b", which needs no arithmetic beyond words.
std::optional<Rational> short_number(std::string_view text) {
  constexpr int most_digits = std::numeric_limits<unsigned long>::digits10;
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  const auto read_digits = [&](unsigned long& value) {
    int count = 0;
    for (; !text.empty() && text.front() >= '0' && text.front() <= '9'; ++count, text.remove_prefix(1))
      value = 10 * value + (text.front() - '0');
    return count;
  };
  unsigned long top = 0;
  unsigned long bottom = 1;
  int digits = read_digits(top);
  if (digits == 0) return std::nullopt;
  if (text.starts_with('/')) {
    text.remove_prefix(1);
    bottom = 0;
    digits = std::max(digits, read_digits(bottom));
  } else if (text.starts_with('.')) {
    text.remove_prefix(1);
    for (int places = read_digits(top); places > 0; --places, ++digits) bottom *= 10;
  }
  if (!text.empty() || digits > most_digits || bottom == 0) return std::nullopt;
  const mp_limb_t limb = bottom;
  const unsigned long common = top == 0 ? bottom : mpn_gcd_1(&limb, 1, top);
  Rational value;
  mpq_set_ui(value.backend().data(), top / common, bottom / common);
  if (is_negative) mpq_neg(value.backend().data(), value.backend().data());
  return value;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t swap = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({swap, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

constexpr std::size_t longest_quotation = 60;

}  // namespace

Rational parse_rational(std::string_view text) {
  if (std::ssize(text) > limits::digits) refuse("{} is past the limit of {} digits", quote(text), limits::digits);
  if (auto value = short_number(text)) return std::move(*value);
  return DecimalReader(text).number();
}

Count parse_count(std::string_view text, Count least, Count most) {
  const Rational value = parse_rational(text);
  if (denominator(value) != 1) refuse("{} is not a whole number", quote(text));
  if (value < least || value > most) refuse("{} is outside the range {} to {}", quote(text), least, most);
  return numerator(value).convert_to<Count>();
}

std::string to_text(const Rational& x) {
  const auto* top = mpq_numref(x.backend().data());
  if (mpz_cmp_ui(mpq_denref(x.backend().data()), 1) == 0 && mpz_fits_slong_p(top) != 0)
    return std::to_string(mpz_get_si(top));
  std::string text(bit_length(x) / 3 + 5, '\0');
  mpq_get_str(text.data(), 10, x.backend().data());
  text.resize(std::strlen(text.c_str()));
  return text;
}

std::string quote(std::string_view text) {
  return fmt::format("{:?}{}", text.substr(0, longest_quotation), text.size() > longest_quotation ? "..." : "");
}

std::string did_you_mean(std::string_view unknown, std::span<const std::string_view> known) {
  if (known.empty()) return "";
  const auto distance = [&](std::string_view name) {
    return edit_distance(unknown.substr(0, longest_quotation), name);
  };
  return fmt::format("; the nearest known one is {}", quote(*std::ranges::min_element(known, {}, distance)));
}

}  // namespace fedq
