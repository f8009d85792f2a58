#include <boost/algorithm/string/replace.hpp>

#include "fedq/catalogue.hpp"
#include "support/common.hpp"

// A check that nothing can fail is worthless. Each claim is paired here with a fault that it catches.
namespace fedq::test {
namespace {

using namespace claims;

constexpr std::string_view fedq_hoeffding = Algorithm::fedq_hoeffding, fedq_bernstein = Algorithm::fedq_bernstein;

/// The worse action comes first, so a learner that never explores stays on it.
const std::string bad_start =
    R"({"horizon": 2, "rewards": [[0, 1], [0, 1]], "transitions": [[[0.9, 0.1], [0.5, 0.5]], [[0.9, 0.1], [0.5, 0.5]]]})";
const std::string noisy =
    R"({"horizon": 2, "rewards": [[0, 0.25], [1, 0.5]], "transitions": [[[0.5, 0.5], [0.5, 0.5]], [[0.5, 0.5], [0.5, 0.5]]]})";

Path run(const std::string& name, Settings settings, Method method = Method::sampled, Count most_rounds = 30'000) {
  return sample_path(Case{"partner", model(name), std::move(settings), method, 1, most_rounds}, 0, 0);
}

Path exact_run(std::string_view algorithm = fedq_hoeffding) {
  return run(noisy, {.algorithm = algorithm, .agents = 2, .episodes = 200, .c = q("1/4"), .iota = q("1/64")},
             Method::exact);
}

template <class P>
P tampered(const P& path, auto change) {
  P copy = path;
  auto facts = std::make_shared<typename P::Facts>(*path.facts);
  copy.facts = facts;
  change(copy, *facts);
  return copy;
}

Path with_blocks(const Path& path, auto change) {
  return tampered(path, [&](Path& copy, Facts&) { std::ranges::for_each(copy.blocks, change); });
}

Path with_solution(const std::string& name, auto change) {
  return tampered(run(name, {.episodes = 1}, Method::exact), [&](Path&, Facts& facts) { change(facts); });
}

/// A bonus that never fades, so the first action is played for ever.
Variant lasting_bonus() {
  return {.cumulative_bonus = [](const BonusInput&) { return Real(5); }};
}

Path never_explores() { return run(bad_start, {.episodes = limits::episodes, .variant = lasting_bonus()}); }

Path never_explores_on_a_schedule() {
  return sample_path(Case{.mdp = model(bad_start),
                          .settings = {.agents = 2, .episodes = 500'000, .variant = lasting_bonus()},
                          .paths = 1,
                          .starts = StartRule::adversarial,
                          .speeds = {1, 7}},
                     0, 0);
}

Path with_bonus(std::string_view algorithm, const Rational& c) {
  return run(noisy, {.algorithm = algorithm, .episodes = 100'000, .c = c});
}

Path with_trigger(int agents, Count episodes, Count (*limit)(Count visits), const std::string& name = noisy) {
  return run(name, {.agents = agents, .episodes = episodes, .variant = {.trigger = [limit](const Situation& at) {
                                                              return limit(at.visits);
                                                            }}});
}

Path late_trigger() {
  return with_trigger(2, 100'000, [](Count n) { return 60 + 50 * n; }, bad_start);
}
Path early_trigger() {
  return with_trigger(1, 20'000, [](Count) { return Count{1}; });
}

/// Of 32 agents only one ever plays.
Path lazy_agents() {
  const Path alone = with_trigger(1, limits::episodes, [](Count n) { return std::max<Count>(1, n / (32 * 6)); });
  return tampered(alone, [](Path&, Facts& facts) { facts.M = facts.parameters.agents = 32; });
}

/// The server loses its counts: each round finds them at `visits`.
Path forgetful(Count visits) {
  return with_blocks(run(noisy, {.agents = 4, .episodes = 1'000'000}), [=](Block& block) { block.before = visits; });
}

/// The environment is not the model: it always goes to state 0.
Path wrong_environment() {
  const Path path = run(boost::replace_all_copy(noisy, "0.5, 0.5", "1, 0"), {.episodes = 1'000'000'000});
  return tampered(path, [](Path&, Facts& facts) { facts = Facts(model(noisy), facts.parameters, facts.precision); });
}

Path wrong_update(std::string_view algorithm) {
  return with_blocks(exact_run(algorithm), [](Block& block) { block.q_after += q("1e-30"); });
}

Path uses_more_than_was_sent(std::string_view algorithm) {
  return with_blocks(exact_run(algorithm), [](Block& block) { block.q_after += q("1e-15"); });
}

RobustPath robust_run(robust::Settings settings = {}, Method method = Method::exact) {
  if (settings.agents == 1) settings = {.agents = 8, .samples = 1'000'000, .byzantine = 1, .buckets = 4};
  return sample_path(RobustCase{.mdp = discounted_model("random:S=2,A=2,seed=1", q("1/2")),
                                .settings = settings,
                                .method = method,
                                .paths = 1},
                     0, 0);
}

RobustPath with_epochs(auto change) {
  return tampered(robust_run(), [&](RobustPath& path, RobustFacts&) { std::ranges::for_each(path.epochs, change); });
}

/// Plain averaging that passes for the median.
RobustPath averages() {
  const RobustPath path = robust_run({.agents = 8,
                                      .samples = 1'000'000,
                                      .byzantine = 1,
                                      .attack = robust::make_attack("huge"),
                                      .aggregator = robust::Aggregator::mean});
  return tampered(path, [](RobustPath&, RobustFacts& facts) { facts.parameters.buckets = 4; });
}

struct Partner {
  std::vector<std::string> ids;
  std::function<std::variant<Path, RobustPath, Point>()> make;
};

auto at(Point point) {
  return [point = std::move(point)] { return point; };
}

std::vector<Partner> episodic_partners() {
  const std::string tie =
      R"({"horizon": 2, "initial": [1, 0], "rewards": [[0, 0], [0, 0]], "transitions": [[[1, 0], [0, 1]], [[1, 0], [0, 1]]]})";
  return {
      {{"eq-3"},
       [] {
         return with_solution(noisy, [](Facts& f) {
           auto wrong = std::make_shared<Solved>(*f.solution);
           wrong->q[1] -= 1;
           f.solution = wrong;
         });
       }},
      {{"def-2.1"}, [] { return with_solution(noisy, [](Facts& f) { f.gap[0] = 3; }); }},
      {{"def-3.2", "lemma-g.2", "eq-54"},
       [=] { return with_solution(tie, [](Facts& f) { f.support.tied_cell.reset(); }); }},
      {{"eq-58"}, [] { return with_solution(bad_start, [](Facts& f) { f.mdp.transitions[0][0].probability = 9; }); }},
      {{"eq-11", "eq-12", "q-unrolled", "q-range"}, [] { return wrong_update(fedq_hoeffding); }},
      {{"eq-11", "eq-12"}, [] { return tampered(exact_run(), [](Path&, Facts& f) { f.c += q("1e-15"); }); }},
      {{"eq-18", "eq-19"}, [] { return wrong_update(fedq_bernstein); }},
      {{"eq-17", "eq-19"}, [] { return tampered(exact_run(fedq_bernstein), [](Path&, Facts& f) { f.M = 1; }); }},
      {{"eq-13"}, [] { return tampered(exact_run(), [](Path& p, Facts&) { p.v_revisions.back().value += 1; }); }},
      {{"eq-13"},
       [] { return tampered(exact_run(), [](Path& p, Facts&) { p.policies.assign(p.policies.size(), Policy(4)); }); }},
      {{"eq-16"},
       [] { return tampered(exact_run(fedq_bernstein), [](Path& p, Facts&) { std::ranges::fill(p.variances, 0); }); }},
      {{"comm-round", "regret-gaps"},
       [] { return tampered(exact_run(), [](Path& p, Facts&) { p.regret = ++p.scalars; }); }},
      {{"comm-round"}, [] { return uses_more_than_was_sent(fedq_hoeffding); }},
      {{"comm-round"}, [] { return uses_more_than_was_sent(fedq_bernstein); }},
      {{"eq-43-repaired"}, [] { return with_blocks(exact_run(), [](Block& block) { block.q_before += 4; }); }},
      {{"eq-49"}, [] { return tampered(exact_run(), [](Path&, Facts& f) { f.paper_iota += 4; }); }},
      {{"type-2"},
       [] {
         return tampered(lazy_agents(), [](Path&, Facts& f) {
           std::ranges::fill(f.support.occupancy, 0);
           std::ranges::fill(f.gap, 0);
         });
       }},
      {{"thm-3.1"}, never_explores_on_a_schedule},
      {{"lemma-e.2b", "eq-31"},
       [] {
         return tampered(exact_run(), [](Path& p, Facts&) {
           for (Visits& visits : p.all_visits) visits.count *= 2;
         });
       }},
      {{"lemma-e.1a", "eq-49"},
       [] { return tampered(exact_run(), [](Path&, Facts& f) { f.t1 = f.parameters.t0 *= 10; }); }},
      {{"lemma-e.1b", "lemma-e.1f", "f.4-bad-event"},
       [] { return tampered(exact_run(), [](Path&, Facts& f) { f.t1 = f.parameters.t0 = 2; }); }},
      {{"eq-4", "lemma-e.1c", "lemma-e.1d", "lemma-e.1e", "lemma-e.2c", "eq-23", "eq-24", "lemma-e.3", "eq-32", "eq-34",
        "eq-40", "eq-46", "x2-rounds"},
       late_trigger},
      {{"eq-4", "trigger-growth", "zheng-4.2", "x2-rounds", "thm-3.3"}, early_trigger},
      {{"lemma-5.3", "lemma-5.4b", "type-3", "type-4", "x4-slope"}, lazy_agents},
      {{"cor-3.4"}, [] { return tampered(early_trigger(), [](Path& p, Facts&) { p.switches = p.length() - 1; }); }},
      {{"eq-46", "eq-47", "eq-42"}, [] { return forgetful(0); }},
      {{"type-1"}, [] { return with_blocks(early_trigger(), [](Block& block) { block.before = 0; }); }},
      {{"type-2"}, [] { return tampered(lazy_agents(), [](Path&, Facts& f) { std::ranges::fill(f.gap, 1); }); }},
      {{"eq-20", "eq-48", "lemma-e.3"}, [] { return forgetful(1); }},
      {{"lemma-f.1-lower", "lemma-f.1-upper", "gap-clip"}, [] { return with_bonus(fedq_hoeffding, q("0.001")); }},
      {{"lemma-f.2"}, [] { return with_bonus(fedq_bernstein, q("0.001")); }},
      {{"lemma-4.2"}, [] { return with_blocks(exact_run(), [](Block& block) { block.q_before = 0; }); }},
      {{"x1-optimism", "lemma-g.1c", "lemma-g.1d"}, wrong_environment},
      {{"lemma-g.1b"},
       [] {
         return tampered(never_explores(), [](Path& p, Facts&) {
           for (Block& block : p.blocks) block.action = 1;
         });
       }},
      {{"lemma-f.3", "lemma-4.1-count", "lemma-4.1-clip", "lemma-g.1a", "thm-3.1", "thm-3.1-m1", "x3-regret",
        "x6-regret", "lemma-5.1-count", "lemma-5.1-prob", "eq-59", "eq-62", "lemma-5.2", "lemma-5.4a"},
       never_explores},
  };
}

/// A faulty run that passes for one of a rival.
Path passed_off(const Path& path, std::string_view algorithm) {
  return tampered(path, [&](Path&, Facts& f) {
    const Parameters& old = f.parameters;
    f = Facts(f.mdp, resolve(f.shape, {.algorithm = algorithm, .agents = old.agents, .episodes = old.episodes()}),
              f.precision);
  });
}

/// FedQ-Advantage, with its parameters changed after the run.
Path advantage_but(auto change) {
  const Path path = run(noisy, {.algorithm = Algorithm::fedq_advantage,
                                .agents = 2,
                                .episodes = 100'000,
                                .iota = 1,
                                .own = {{"n0", Rational(200)}}});
  return tampered(path, change);
}

std::vector<Partner> rival_partners() {
  const auto with_n0 = [](int n0) {
    return [=] { return advantage_but([=](Path&, Facts& f) { f.parameters.own["n0"] = Rational(n0); }); };
  };
  const auto with_horizon = [](int h) { return [=] { return advantage_but([=](Path&, Facts& f) { f.H = h; }); }; };
  return {
      {{"advantage-stages"}, with_horizon(1)},  // its stages are too short
      {{"advantage-stages"}, with_horizon(9)},  // or too long
      {{"advantage-stages", "advantage-descent"}, [] { return passed_off(exact_run(), Algorithm::fedq_advantage); }},
      {{"advantage-reference"}, with_n0(20)},
      {{"advantage-reference"}, with_n0(2000)},
      {{"advantage-rounds"}, [] { return passed_off(early_trigger(), Algorithm::fedq_advantage); }},
      {{"advantage-optimism-early"},
       [] { return run(noisy, {.algorithm = Algorithm::fedq_advantage, .episodes = 10'000, .iota = q("1e-6")}); }},
      {{"byzan-requests", "byzan-rounds"}, [] { return passed_off(early_trigger(), Algorithm::byzan_ucbvi); }},
      {{"byzan-requests"},  // a server with no budget
       [] {
         return tampered(run(noisy, {.algorithm = Algorithm::byzan_ucbvi, .episodes = 100'000}),
                         [](Path&, Facts& f) { f.parameters.t0 = 4; });
       }},
      {{"byzan-optimism"},  // a server that expects no liar
       [] {
         return run(noisy, {.algorithm = Algorithm::byzan_ucbvi,
                            .agents = 3,
                            .episodes = 1'000'000,
                            .own = {{"byzantine", Rational(2)}, {"attack", "flip"}, {"alpha", Rational(0)}}});
       }},
      {{"ucbvi-code-doubling"}, late_trigger},
  };
}

std::vector<Partner> robust_partners() {
  const auto biased = [] { return with_epochs([](RobustEpoch& epoch) { epoch.q_after[0] += 1; }); };
  const auto with_facts = [](auto change) {
    return [=] { return tampered(robust_run(), [&](RobustPath&, RobustFacts& facts) { change(facts); }); };
  };
  return {
      {{"rfq-median-range", "rfq-bounded", "rfq-mom-radius", "rfq-main", "rfq-speedup", "x5-error"}, averages},
      {{"rfq-error-split", "rfq-step", "rfq-unrolled", "rfq-transient"}, biased},
      {{"rfq-message", "rfq-contraction"},
       [] { return with_epochs([](RobustEpoch& epoch) { epoch.detail->messages[0][3].value += 1; }); }},
      {{"rfq-alpha", "rfq-rounds"}, with_facts([](RobustFacts& f) { f.K -= 1; })},
      {{"rfq-epochs"}, with_facts([](RobustFacts& f) { f.T *= 2; })},
      {{"rfq-mean-fails"}, with_facts([](RobustFacts& f) { f.steered_to = 7; })},  // the median does not follow
  };
}

/// Arithmetic has no learner to break, so it is tried just outside its hypotheses.
std::vector<Partner> arithmetic_partners() {
  return {{{"lemma-5.3-const"}, at({0, -80})},  {{"lemma-e.2d"}, at({2, 1000, 110})}, {{"lemma-e.2e"}, at({1, 3, 16})},
          {{"eq-22"}, at({1, 1, -4})},          {{"eq-70"}, at({1, 0, -100})},        {{"rfq-buckets"}, at({3, 0, 0})},
          {{"lemma-d.1"}, at({50, 1, 1, 1, 0})}};
}

const std::map<std::string, std::string> without_partner{
    {"eta-closed",
     "an identity between a product and a closed form, which no input breaks; the mutants of the learning rate do"},
    {"lemma-e.2a", "an identity between a sum and a closed form, which no input breaks"},
    {"bern-b", "an identity that holds for every sequence; the mutants of the learning rate break it"},
    {"eq-75", "it holds at every whole H, so there is no point outside its hypothesis"},
    {"lemma-d.2a", "its probability comes from the recursion that refutes lemma-d.2b"},
    {"lemma-d.2b-repaired", "lemma-d.2b is this claim with a tighter bound, and is refuted"},
    {"table-1-*", "an order alone, which no one path breaks; table_1_test.cpp puts faulty learners on ladders"},
    {"emp-*", "an observation that makes its own runs, so no learner can be put in its way"},
    {"rfq-no-floor", "an observation that makes its own runs; plain averaging's floor is tested with the learner"},
};

std::vector<Partner> all_partners() {
  std::vector<Partner> all = episodic_partners();
  for (const auto more : {rival_partners, robust_partners, arithmetic_partners})
    std::ranges::copy(more(), std::back_inserter(all));
  return all;
}

claims::Judgement outcome_of(const Claim& claim, const Point& point) {
  return evaluate(std::get<OnPoints>(claim.body), point);
}

template <Recorded P>
claims::Judgement outcome_of(const Claim& claim, const P& path) {
  return evaluate(std::get<OnAnyRuns>(claim.body), path);
}

TEST(Partners, AreCaught) {
  for (const auto& [ids, make] : all_partners()) {
    const auto faulty = make();
    for (const Claim& claim : select(catalogue(), ids)) {
      EXPECT_TRUE(
          std::visit([&](const auto& subject) { return outcome_of(claim, subject).failure.has_value(); }, faulty))
          << claim.id;
    }
  }
}

// A block that takes N from 100 to 332 breaks the whole chain of (23) at a = 1/4, and not at a = 1/2.
TEST(Partners, AreCaughtAtMoreThanOneExponent) {
  const Path path =
      with_blocks(exact_run(), [](Block& block) { std::tie(block.before, block.visits) = std::pair(100, 232); });
  EXPECT_EQ(outcome_of(select(catalogue(), {"eq-23"}).at(0), path).failure.value().place.part, "a = 1/4");
}

TEST(Partners, OrAReasonExistForEveryClaim) {
  std::vector<std::string> patterns;
  for (const Partner& partner : all_partners()) patterns.insert(patterns.end(), partner.ids.begin(), partner.ids.end());
  for (const auto& [id, reason] : without_partner) patterns.push_back(id);
  const std::vector<Claim> covered = select(catalogue(), patterns);
  for (const Claim& claim : catalogue()) {
    EXPECT_TRUE(claim.expected == Verdict::refuted || std::ranges::count(covered, claim.id, &Claim::id) == 1)
        << claim.id;
  }
}

}  // namespace
}  // namespace fedq::test
