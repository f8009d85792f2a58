#include "fedq/number/interval.hpp"
#include "fedq/number/scalar.hpp"
#include "fedq/sampling/random.hpp"
#include "support/common.hpp"

namespace fedq::test {
namespace {

bool encloses(const Real& x, const Rational& value) { return possibly(equals(x, value)); }

TEST(Text, ReadsDecimalsExactly) {
  EXPECT_EQ(q("010"), 10);
  EXPECT_EQ(q("0.08"), fraction(2, 25));
  EXPECT_EQ(q("2/4"), fraction(1, 2));
  EXPECT_EQ(to_text(q("2/4")), "1/2");
  EXPECT_EQ(to_text(q("1/-2")), "-1/2");
  EXPECT_EQ(q("9223372036854775808/9223372036854775808"), 1);
  EXPECT_EQ(q("1e-3"), fraction(1, 1000));
  EXPECT_EQ(q(" +1.5E+2 / 3 "), 50);
  EXPECT_EQ(q("-.5"), fraction(-1, 2));
}

TEST(Text, RefusesWhatIsNoNumber) {
  for (const char* text : {"", ".", "1e", "0x10", "1,5", "1/2/3", "nan", "1 2", "--1"})
    EXPECT_REFUSED(q(text), "is not a number");
  EXPECT_REFUSED(q("1/0"), "divides by zero");
  EXPECT_REFUSED(q("1e999999999"), "exponent");
  EXPECT_REFUSED(q("1e-99999999999999999999"), "exponent");
  EXPECT_REFUSED(q(std::string(limits::digits + 1, '1')), "digits");
  EXPECT_THROW(fraction(1, 0), std::domain_error);
}

TEST(Text, ReadsCounts) {
  EXPECT_EQ(parse_count("1e7", 0, limits::episodes), 10'000'000);
  EXPECT_EQ(parse_count("2.0", 0, 2), 2);
  EXPECT_REFUSED(parse_count("2.5", 0, 9), "not a whole number");
  EXPECT_REFUSED(parse_count("1e30", 0, 9), "outside the range 0 to 9");
  EXPECT_REFUSED(parse_count("-1", 0, 9), "outside the range");
}

TEST(Text, QuotesAndSuggests) {
  EXPECT_EQ(quote("a\n\x1b"), R"("a\n\x1b")");
  EXPECT_EQ(quote(std::string(100, 'x')).size(), 65);
  constexpr std::array<std::string_view, 3> known{"horizon", "rewards", "name"};
  EXPECT_THAT(did_you_mean("reward", known), HasSubstr("\"rewards\""));
}

TEST(Rational, Rounds) {
  EXPECT_EQ(floor_of(q("-1/2")), -1);
  EXPECT_EQ(ceil_of(q("1/2")), 1);
  EXPECT_EQ(round_up(q("2/3"), 10'000), q("0.6667"));
  EXPECT_EQ(power(q("-2/3"), -3), q("-27/8"));
  EXPECT_EQ(choose(10, 3), 120);
  EXPECT_EQ(to_double(q("0.1")), 0.1);
  EXPECT_EQ(simplest_between(q("3.14"), q("3.15")), q("22/7"));
}

TEST(Interval, DoesNotEncloseAThirdInOnePoint) {
  const Interval third = Interval(1) / Interval(3);
  EXPECT_LT(lower_end(third), q("1/3"));
  EXPECT_GT(upper_end(third), q("1/3"));
  EXPECT_LT(upper_end(third) - lower_end(third), q("1e-49"));
  const Bracket rough = Bracket(Count{1}) / Bracket(Count{3});
  EXPECT_LT(Rational(rough.low), q("1/3"));
  EXPECT_GT(Rational(rough.high), q("1/3"));
}

TEST(Real, EnclosuresHoldTheExactResultInEveryPrecision) {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const auto any = [&] {
      return fraction(random.below(Count{1} << (1 + random.below(62))) - random.below(9),
                      1 + random.below(i % 2 == 0 ? 1 : 999));
    };
    const Rational a = any();
    const Rational b = any();
    for (const Real& x : {Real(a), Real(enclose(a)), Real(Real(a).bracket())}) {
      for (const Real& y : {Real(b), Real(enclose(b)), Real(Real(b).bracket())}) {
        ASSERT_TRUE(encloses(x + y, a + b) && encloses(x - y, a - b) && encloses(x * y, a * b)) << a << ' ' << b;
        ASSERT_TRUE(b == 0 || encloses(x / y, a / b)) << a << ' ' << b;
        ASSERT_TRUE(encloses(lesser(x, y), std::min(a, b)) && encloses(greater(x, y), std::max(a, b)));
        ASSERT_NE(x < y, a < b ? Truth::no : Truth::yes);
      }
      ASSERT_TRUE(encloses(sqrt(x * x), abs(a)));
      ASSERT_TRUE(a <= 0 || encloses(exp(log(x)), a)) << a;
    }
  }
}

TEST(Real, StaysExactWhileItCan) {
  const Real big = Count{1} << 53;
  EXPECT_EQ(equals(big + 1 - big, 1), Truth::yes);
  EXPECT_EQ(equals(Real(1) / 3 * 3, 1), Truth::yes);
  EXPECT_EQ(equals(sqrt(Real(9) / 4), Real(3) / 2), Truth::yes);
  EXPECT_EQ(equals(pow(Real(2), -3), Real(1) / 8), Truth::yes);
  EXPECT_EQ(equals(pow(Real(0), Real(1) / 3), 0), Truth::yes);
  EXPECT_EQ(equals(0 * sqrt(Real(2)), 0), Truth::yes);
  EXPECT_EQ(Real(q("1e400")) < Real(q("1e400") + 1), Truth::yes);
  EXPECT_EQ(to_text(Real(1) / 3), "1/3");
  EXPECT_EQ(to_text(sqrt(Real(2))), "1.41421356237");
}

TEST(Real, SaysWhenItCannotTell) {
  const Real root = sqrt(Real(2));
  EXPECT_EQ(equals(root * root, 2), Truth::unknown);
  EXPECT_EQ(root * root < 2 + Real(q("1e-40")), Truth::yes);
  EXPECT_EQ(root * root >= 2 + Real(q("1e-40")), Truth::no);
  EXPECT_EQ(Real::around(1, 1e-9) <= 1, Truth::unknown);
  EXPECT_EQ(1 / Real::around(0, 1e-9) > 0, Truth::unknown);
  EXPECT_EQ(1 / (root - root) > 0, Truth::unknown);
  EXPECT_EQ(Real(Bracket::everything()) * Real::around(0, 0) > 0, Truth::unknown);
  EXPECT_EQ(Real::around(std::nan(""), 0) > 0, Truth::unknown);
  EXPECT_TRUE(encloses(Real(Bracket(limits::steps + 1)), limits::steps + 1));
}

TEST(Real, ThrowsOutsideADomain) {
  EXPECT_THROW(Real(1) / 0, std::domain_error);
  EXPECT_THROW(sqrt(Real(-1)), std::domain_error);
  EXPECT_THROW(log(Real(0)), std::domain_error);
  EXPECT_THROW((void)Real(Bracket::everything()).upper(), std::domain_error);
}

}  // namespace
}  // namespace fedq::test
