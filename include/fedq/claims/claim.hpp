#pragma once

#include <functional>
#include <variant>

#include "fedq/claims/judge.hpp"
#include "fedq/claims/path.hpp"
#include "fedq/claims/robust_path.hpp"

namespace fedq::claims {

/// docs/claims.md says what each means.
enum class Verdict : std::uint8_t { holds, refuted, violated, vacuous, undecided, outgrown };
enum class Kind : std::uint8_t { sure, identity, probable, mean, big_o, observation };

std::string_view name_of(Verdict verdict);
std::string_view name_of(Kind kind);

/// What a hypothesis is about, which says when it is waived.
enum class About : std::uint8_t {
  the_case,  // its model, its agents, or what it shows: never
  learner,   // on request
  tuning,    // on request, and for a user's own tuning, variant or trace
};

/// How much of a path a body needs at once.
enum class Reads : std::uint8_t {
  whole,    // a path that is too long to keep is cut
  windows,  // it is called on each window in turn, with the same judge
  start,    // it is true of any start of a path, and sees only the first window, which its verdict then says
};

/// A condition on a case. `name` reads after "needs".
template <Recorded P>
struct Hypothesis {
  std::string name;
  std::function<bool(const typename P::Facts&)> is_met;
  About about = About::the_case;
};

/// A condition on a path.
template <Recorded P>
struct Event {
  std::string name;
  std::function<Truth(const P&)> occurred;
  int deltas = 0;                                         // if not 0, it fails with at most this many times delta
  std::function<bool(const typename P::Facts&)> is_seen;  // on the paths of a case; always, if this is empty
  bool streams = false;  // `occurred` can be asked in each window, and its last answer is of the whole path
};

/// A claim about runs. With `deltas` = n it may fail with probability n delta, and `given` then names an event of which
/// it is a sure consequence. With `given` alone it is judged only where the event is seen. For a learner that does
/// not show the event, or whose hypotheses are waived, it is judged on all paths, with the event's probability.
template <Recorded P>
struct OnRuns {
  std::vector<Hypothesis<P>> hypotheses;
  Event<P> given;
  int deltas = 0;
  bool once_per_case = false;
  std::function<void(const P&, Judge&)> check;
  Reads reads = Reads::whole;

  [[nodiscard]] bool streams() const { return reads != Reads::whole && (!given.occurred || given.streams); }
};

using OnPaths = OnRuns<Path>;
using OnRobustPaths = OnRuns<RobustPath>;

/// A claim about runs of one kind, with its types put aside.
struct OnAnyRuns : OnRuns<CommonPath> {
  template <Recorded P>
  OnAnyRuns(OnRuns<P> body) : kind(P::kind) {
    for (Hypothesis<P>& hypothesis : body.hypotheses) add(std::move(hypothesis));
    given = {std::move(body.given.name), on_base<CommonPath>(std::move(body.given.occurred)), body.given.deltas,
             on_base<CommonFacts>(std::move(body.given.is_seen)), body.given.streams};
    reads = body.reads;
    deltas = body.deltas;
    once_per_case = body.once_per_case;
    check = on_base<CommonPath>(std::move(body.check));
  }

  template <Recorded P>
  void add(Hypothesis<P> hypothesis) {
    hypotheses.push_back(
        {std::move(hypothesis.name), on_base<CommonFacts>(std::move(hypothesis.is_met)), hypothesis.about});
  }

  RunKind kind;

 private:
  template <class Base, class Result, std::derived_from<Base> Own, class... More>
  static std::function<Result(const Base&, More...)> on_base(std::function<Result(const Own&, More...)> function) {
    if (!function) return {};
    return [function = std::move(function)](const Base& own, More... more) {
      return function(static_cast<const Own&>(own), more...);
    };
  }
};

/// A claim about a model and its solution.
template <Recorded P = Path>
OnRuns<P> on_models(std::vector<Hypothesis<P>> hypotheses,
                    std::function<void(const typename P::Facts&, Judge&)> check) {
  return {.hypotheses = std::move(hypotheses),
          .once_per_case = true,
          .check =
              [check = std::move(check)](const P& path, Judge& judge) {
                if (path.ends_here) check(*path.facts, judge);
              },
          .reads = Reads::windows};
}

struct Range {
  struct Limits {
    Count least = std::numeric_limits<Count>::min();
    Count most = std::numeric_limits<Count>::max();
  };

  std::string name;
  Count least = 0;
  Count most = 0;
  Limits computable;  // how far a point that is asked for may go: past this the body is undefined, overflows or is slow
};

using Point = std::vector<Count>;

/// Pure arithmetic on a box of whole numbers: at every point of a small box, and otherwise at its corners, its small
/// points and seeded ones.
struct OnPoints {
  std::vector<Range> ranges;
  std::function<void(Judge&, const Point&)> check;
  std::vector<Point> examples;  // always tried
  bool only_at_seed = false;
};

/// "H=1,t=3".
std::string describe(const OnPoints& body, const Point& point);

/// `check` takes the judge and one Count for each range.
template <std::size_t size, std::copy_constructible Check>
OnPoints for_all(const Range (&ranges)[size], const Check& check,
                 std::vector<Point> examples = {}) {  // NOLINT(*-c-arrays)
  const auto spread = [check]<std::size_t... i>(Judge& judge, const Point& point, std::index_sequence<i...>) {
    check(judge, point[i]...);
  };
  return {{std::begin(ranges), std::end(ranges)},
          [spread](Judge& judge, const Point& point) { spread(judge, point, std::make_index_sequence<size>()); },
          std::move(examples)};
}

/// A claim that makes its own runs, once, from the seed of the check.
inline OnPoints experiment(const std::function<void(Judge&, Count seed)>& check) {
  OnPoints body = for_all({{"seed", 0, std::numeric_limits<Count>::max(), {.least = 0}}}, check);
  body.only_at_seed = true;
  return body;
}

struct Claim {
  std::string id;
  std::string source;
  std::string statement;
  Kind kind = Kind::sure;
  std::variant<OnPoints, OnAnyRuns> body;
  Verdict expected = Verdict::holds;
  std::string repair;                       // how the statement that is judged differs from the printed one
  std::map<std::string, double> exponents;  // that a big-O claim states, by parameter; only for the table
  std::vector<std::string> rests_on;        // the ids of the claims that its proof uses
  bool is_main = false;                     // a theorem, whose proof is reported even if a corollary rests on it

  /// Each is null for a claim of the other form.
  [[nodiscard]] const OnPoints* on_points() const { return std::get_if<OnPoints>(&body); }
  [[nodiscard]] const OnAnyRuns* on_runs() const { return std::get_if<OnAnyRuns>(&body); }
  [[nodiscard]] bool is_on(const RunKind& run) const { return on_runs() != nullptr && on_runs()->kind == run; }
};

/// A claim on runs whose body `reads` a path in this way.
Claim reading(Reads reads, Claim claim);

/// A claim whose body needs only the window at hand, `Judge::running` and quantities that are `Running`.
inline Claim streamed(Claim claim) { return reading(Reads::windows, std::move(claim)); }

/// A claim whose body reads only the totals of a path and these quantities. It is called on the last window alone.
template <Recorded P, class... Quantities>
Claim at_the_end(Claim claim) {
  auto& check = std::get<OnAnyRuns>(claim.body).check;
  check = [last = check](const CommonPath& path, Judge& judge) {
    if (path.ends_here) return last(path, judge);
    (static_cast<void>(static_cast<const P&>(path).template shared<Quantities>()), ...);
  };
  return streamed(std::move(claim));
}

/// Refuses a claim that cannot be judged.
void validate(const Claim& claim);

/// The hypotheses and the event of a claim, in words.
std::vector<std::string> conditions_of(const Claim& claim);

/// Extends each claim's `rests_on` to all that it rests on through the others.
void close_proofs(std::vector<Claim>& claims);

/// Whether a shell pattern matches the claim's id, in any case.
bool matches(const std::string& pattern, const Claim& claim);

/// The claims whose id matches one of the shell patterns, or all if there is none. Refuses a pattern that matches none.
std::vector<Claim> select(const std::vector<Claim>& claims, const std::vector<std::string>& patterns);

/// Runs a body on the next window of a path. False if a bound was undefined, which settles nothing and ends the
/// judging.
bool judge_window(const std::function<void(Judge&)>& body, Judge& judge);

/// Runs a body once, with no hypotheses and no replay.
Judgement evaluate(const OnPoints& body, const Point& point);
Judgement evaluate(const OnAnyRuns& body, const CommonPath& path);

}  // namespace fedq::claims
