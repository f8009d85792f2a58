#include "fedq/catalogue.hpp"
#include "fedq/catalogue/constants.hpp"
#include "support/common.hpp"

// False versions of the big-O claims, each under the claim's own id and hypotheses, must be outgrown.
namespace fedq::test {
namespace {

using namespace claims;

/// What each true claim reported on a path.
struct Reported {
  explicit Reported(const CommonPath& /*path*/) {}
  mutable std::map<std::string, std::optional<Judgement::Constant>> by_id;
};

/// The claim with its order replaced by `changed(path, the true order)`.
Claim with_other_order(Claim claim, const std::function<double(const CommonPath&, double)>& changed) {
  auto& body = std::get<OnAnyRuns>(claim.body);
  body.check = [changed, id = claim.id, check = body.check](const CommonPath& path, Judge& judge) {
    const auto [entry, is_new] = path.memo.get<Reported>(path).by_id.try_emplace(id);
    if (Judge own; is_new) {
      check(path, own);
      entry->second = own.outcome().constant;
    }
    if (const auto& sides = entry->second)
      judge.constant(Real::around(sides->left, 0), Real::around(changed(path, sides->order), 0));
  };
  return claim;
}

std::map<std::string, double> letters(const CommonPath& path) {
  const CommonFacts& common = *path.common_facts();
  if (const auto* robust = dynamic_cast<const RobustPath*>(&path)) {
    const RobustFacts& f = *robust->facts;
    return {{"M", to_double(f.M)},
            {"T", to_double(f.T)},
            {"B", std::max(1, f.parameters.byzantine)},
            {"1/(1-gamma)", to_double(1 / (1 - f.gamma))}};
  }
  const Facts& f = *static_cast<const Path&>(path).facts;
  return {{"H", common.shape.horizon},
          {"S", common.shape.states},
          {"A", common.shape.actions},
          {"M", to_double(f.M)},
          {"1/gap", to_double(1 / f.min_gap.value())},
          {"T", to_double(f.parameters.t0 / f.M / f.H)},
          {"ln T", to_double(log(f.parameters.t0 / f.M / f.H))}};
}

std::vector<Claim> nine_false_versions() {
  std::vector<Claim> claims;
  const auto add = [&](const std::string& id, const auto& order) {
    claims.push_back(with_other_order(select(catalogue(), {id}).at(0), [order](const CommonPath& any, double stated) {
      const auto& path = static_cast<const Path&>(any);
      return to_double(order(path, *path.facts, Real::around(stated, 0)));
    }));
  };
  const auto iota = [](const Path& path) { return log(path.facts->S * path.facts->A * path.steps()); };
  const auto burn_in = [=](const Path& path, const Facts& f) {
    return f.M * (sqrt(pow(f.H, 7) * iota(path)) + pow(f.H, 5));
  };
  add("thm-3.1", [=](const Path& path, const Facts& f, const Real&) {
    return f.S * f.A * (iota(path) / f.min_gap.value() + burn_in(path, f));
  });
  add("thm-3.1", [=](const Path& path, const Facts& f, const Real&) {
    return f.S * f.A * (pow(f.H, 6) * iota(path) * log(1 / f.min_gap.value()) + burn_in(path, f));
  });
  add("thm-3.1", [=](const Path& path, const Facts& f, const Real&) {
    return f.S * f.A * pow(f.H, 6) * iota(path) / f.min_gap.value();
  });
  add("thm-3.1", [](const Path&, const Facts& f, const Real& stated) { return stated / (f.S * f.A); });
  add("thm-3.1", [=](const Path& path, const Facts& f, const Real&) { return f.S * f.A * pow(f.H, 3) * iota(path); });
  add("thm-3.3", [](const Path& path, const Facts& f, const Real& stated) {
    return stated - pow(f.H, 2) * log_plus(path.steps() / (f.M * f.H * f.S * f.A));
  });
  add("thm-3.3", [](const Path&, const Facts& f, const Real& stated) { return stated / f.H; });
  add("thm-3.3", [](const Path& path, const Facts& f, const Real& stated) {
    const Real iota = log(f.S * f.A * path.steps() / (5 * f.delta));
    return stated - (f.M - 1) * pow(f.H, 3) * f.S * f.A * log(f.M * f.H * f.H * iota);
  });
  add("type-4", [](const Path&, const Facts& f, const Real& stated) { return stated / f.H; });
  return claims;
}

TEST(Orders, AreOutgrownIfFalseOrTightenedByHalfAPowerWhereSharp) {
  CheckRequest request{.claims = nine_false_versions(), .cases = standard_cases()};
  std::erase_if(request.cases, [](const AnyCase& any) { return !any.rung; });
  const std::size_t first_true = request.claims.size();
  const std::array<std::string, 9> scales{"H", "S", "A", "M", "1/gap", "ln T", "T", "B", "1/(1-gamma)"};
  for (const Claim& claim : catalogue()) {
    if (claim.kind != Kind::big_o) continue;
    request.claims.push_back(with_other_order(claim, [](const CommonPath&, double order) { return order; }));
    for (const std::string& scale : scales) {
      request.claims.push_back(with_other_order(claim, [scale](const CommonPath& path, double order) {
        const auto values = letters(path);
        return values.contains(scale) ? order / std::sqrt(values.at(scale)) : order;
      }));
    }
  }
  const std::vector<Result> results = check(request).results;

  for (std::size_t i = 0; i < first_true; ++i) EXPECT_EQ(results[i].verdict, Verdict::outgrown) << i;
  for (std::size_t i = first_true; i < results.size(); i += 1 + scales.size()) {
    SCOPED_TRACE(results[i].claim.id);
    EXPECT_EQ(results[i].verdict == Verdict::outgrown, results[i].claim.expected == Verdict::outgrown);
    int sharp = 0;
    for (const Climb& climb : results[i].ladders) {
      if (!climb.is_sharp()) continue;
      ++sharp;
      const Result& tightened = results[i + 1 + (std::ranges::find(scales, climb.scale()) - scales.begin())];
      EXPECT_EQ(tightened.verdict, Verdict::outgrown) << describe(climb);
      EXPECT_TRUE(std::ranges::any_of(tightened.ladders, [&](const Climb& own) {
        return own.scale() == climb.scale() && own.trend == Trend::growing;
      })) << describe(climb);
    }
    EXPECT_GT(sharp, 0);
  }
}

}  // namespace
}  // namespace fedq::test
