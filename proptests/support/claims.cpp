#include "fedq/catalogue.hpp"
#include "fedq/claims/ladder.hpp"
#include "generated.hpp"

namespace fedq::test {
namespace {

using namespace claims;

Claim claim_named(const std::string& id) { return select(catalogue(), {id}).front(); }

/// Every property starts from the same seed. Mixing in the claim's id gives each its own cases.
template <std::copyable Value>
Value draw_for(const std::string& id, const rc::Gen<Value>& values) {
  return *rc::Gen<Value>([values, salt = std::hash<std::string>()(id)](rc::Random random, int size) {
    return values(rc::Random(random.next() ^ salt), size);
  });
}

void require_holds(const Claim& claim, CheckRequest request) {
  request.claims = {claim};
  const Report report = check(request);
  const Result& result = report.results.front();
  if (result.verdict == Verdict::refuted || result.verdict == Verdict::violated || result.verdict == Verdict::outgrown)
    RC_FAIL(to_table(report));
  if (result.verdict != Verdict::holds) RC_DISCARD(std::string(name_of(result.verdict)) + ": " + result.reason);
}

template <std::convertible_to<AnyCase> OneCase>
void require_holds_on(const std::string& id, const OneCase& of) {
  require_holds(claim_named(id), {.cases = {of},
                                  .seed = any_random().bits(),
                                  .only_path = of.paths == 1 ? std::optional<Count>(0) : std::nullopt});
}

}  // namespace

void require_holds(const std::string& id, const Runs& runs) { require_holds_on(id, draw_for(id, cases_of(runs))); }

void require_holds(const std::string& id, const RobustRuns& runs) {
  require_holds_on(id, draw_for(id, cases_of(runs)));
}

void require_holds(const std::string& id, const rc::Gen<Case>& cases) { require_holds_on(id, draw_for(id, cases)); }

void require_holds(const std::string& id, const Lengths& lengths) {
  const auto run_for = [made = draw_for(id, lengths.cases)](Count episodes) {
    Case rung = made;
    rung.settings.episodes = episodes;
    rung.paths = 4;
    return rung;
  };
  require_holds(claim_named(id), {.cases = ladder({.name = "length", .parameter = "T", .is_logarithmic = true},
                                                  {1'000'000'000, 1'000'000'000'000, limits::episodes}, run_for),
                                  .seed = any_random().bits()});
}

void require_holds(const std::string& id, Points /*points*/) {
  const Claim claim = claim_named(id);
  require_holds(claim, {.only_point = draw_for(id, testing::points(claim.on_points()->ranges))});
}

std::multiset<std::string>& claims_with_a_property() {
  static std::multiset<std::string> ids;
  return ids;
}

}  // namespace fedq::test
