#include "convert.hpp"
#include "fedq/catalogue/events.hpp"
#include "fedq/catalogue/hypotheses.hpp"
#include "fedq/catalogue/robust.hpp"
#include "fedq/number/text.hpp"
#include "fedq/report/json.hpp"
#include "fedq/report/tables.hpp"
#include "trial.hpp"

namespace fedq::python {
namespace {

using namespace claims;

/// The name of a ready-made hypothesis or event, or that of a user's with its function.
using Condition = std::pair<std::string, py::object>;

template <class Entry>
using Menu = std::vector<std::pair<std::string_view, Entry>>;

template <Recorded P>
struct ReadyMade {
  Menu<std::vector<Hypothesis<P>>> hypotheses;
  Menu<Event<P>> events;
};

#define HYPOTHESIS(name) \
  {                      \
    #name, { name }      \
  }
#define EVENT(name) {#name, name}

ReadyMade<Path> for_episodic_runs() {
  return {{HYPOTHESIS(hoeffding),
           HYPOTHESIS(bernstein),
           HYPOTHESIS(paper_bonus),
           HYPOTHESIS(paper_trigger),
           HYPOTHESIS(paper_rate),
           HYPOTHESIS(greedy),
           HYPOTHESIS(simulated),
           HYPOTHESIS(exact),
           HYPOTHESIS(every_table),
           HYPOTHESIS(synchronised),
           HYPOTHESIS(in_turns),
           HYPOTHESIS(random_starts),
           HYPOTHESIS(has_gap),
           HYPOTHESIS(g_mdp),
           HYPOTHESIS(one_agent),
           HYPOTHESIS(several_agents),
           HYPOTHESIS(tuned),
           {"regret_setting", regret_setting()}},
          {EVENT(g1), EVENT(optimism), EVENT(e4), EVENT(g1_to_e2), EVENT(g1_to_e3), EVENT(g1_to_e4)}};
}

ReadyMade<RobustPath> for_discounted_runs() {
  return {{{"simulated", {made_here}},
           {"exact", {in_rationals}},
           HYPOTHESIS(by_median),
           HYPOTHESIS(honest_majority),
           HYPOTHESIS(alpha_at_most_one),
           HYPOTHESIS(start_in_range)},
          {}};
}

#undef HYPOTHESIS
#undef EVENT

template <class Entry>
const Entry& pick(const Menu<Entry>& menu, std::string_view argument, const std::string& name) {
  std::vector<std::string_view> known;
  known.reserve(menu.size());
  for (const auto& [own, entry] : menu) {
    if (own == name) return entry;
    known.push_back(own);
  }
  refuse("`{}`: {} is not known for such a claim{}", argument, quote(name), did_you_mean(name, known));
}

template <class Enum>
Enum pick_enum(std::string_view argument, const std::string& name, std::initializer_list<Enum> choices) {
  Menu<Enum> menu;
  menu.reserve(choices.size());
  for (const Enum choice : choices) menu.emplace_back(name_of(choice), choice);
  return pick(menu, argument, name);
}

template <Recorded P>
OnAnyRuns body_on(const ReadyMade<P>& ready, const Held& check, const std::vector<Condition>& hypotheses,
                  const std::optional<Condition>& given, int deltas) {
  const auto seen = [](const P& path) { return Seen{P::kind, path.facts.get(), &path}; };
  OnRuns<P> body{.deltas = deltas,
                 .check = [=](const P& path, Judge& judge) { Trial::run(check, seen(path), &judge); }};
  for (const auto& [name, function] : hypotheses) {
    if (function.is_none()) {
      std::ranges::copy(pick(ready.hypotheses, "hypotheses", name), std::back_inserter(body.hypotheses));
    } else {
      body.hypotheses.push_back({name, [test = Held(function)](const typename P::Facts& facts) {
                                   return certainly(Trial::run(test, {P::kind, &facts}));
                                 }});
    }
  }
  if (given && given->second.is_none()) {
    body.given = pick(ready.events, "given", given->first);
  } else if (given) {
    body.given = {given->first,
                  [=, test = Held(given->second)](const P& path) { return Trial::run(test, seen(path)); }};
  }
  return body;
}

Claim claim_on_runs(const py::object& check, bool discounted, const std::vector<Condition>& hypotheses,
                    const std::optional<Condition>& given, int deltas) {
  return {.body = discounted ? body_on(for_discounted_runs(), Held(check), hypotheses, given, deltas)
                             : body_on(for_episodic_runs(), Held(check), hypotheses, given, deltas)};
}

/// `check(point)` returns the function of the trial.
Claim claim_on_points(const py::object& check, const std::vector<std::tuple<std::string, Count, Count>>& ranges,
                      const std::vector<Point>& examples) {
  OnPoints body{.examples = examples};
  for (const auto& [name, least, most] : ranges) body.ranges.push_back({name, least, most});
  body.check = [at = Held(check)](Judge& judge, const Point& point) {
    Trial::run(with_gil([&] { return Held(at.get()(point)); }), {}, &judge);
  };
  return {.body = std::move(body)};
}

Claim stated(Claim claim, const std::string& id, const std::string& source, const std::string& statement,
             const std::string& kind, const std::string& expected, const std::map<std::string, double>& exponents,
             const std::vector<std::string>& rests_on) {
  using enum Kind;
  std::tie(claim.id, claim.source, claim.statement) = std::tie(id, source, statement);
  claim.kind = pick_enum("kind", kind, {sure, identity, probable, mean, big_o, observation});
  claim.expected = pick_enum("expected", expected, {Verdict::holds, Verdict::refuted, Verdict::outgrown});
  claim.exponents = exponents;
  claim.rests_on = rests_on;
  validate(claim);
  return claim;
}

}  // namespace

void bind_claim(py::module_& module) {
  py::class_<Claim>(module, "Claim")  // NOLINT(bugprone-unused-raii)
      .def("json", [](const Claim& claim) { return reports::to_json(std::vector{claim}); });
  module.def("claim_on_runs", claim_on_runs);
  module.def("claim_on_points", claim_on_points);
  module.def("stated", stated);
  module.def("catalogue", [](const std::vector<std::string>& patterns) { return select(catalogue(), patterns); });
  module.def("list_claims", [](const std::vector<Claim>& claims) { return reports::to_list(claims); });
}

}  // namespace fedq::python
