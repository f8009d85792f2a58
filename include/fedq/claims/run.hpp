#pragma once

#include <any>
#include <concepts>
#include <functional>
#include <map>
#include <stdexcept>
#include <typeindex>

#include "fedq/mdp/solution.hpp"

namespace fedq::claims {

/// The numbers of a recorded path: doubles with their margin, 50-digit enclosures, or rationals.
enum class Precision : std::uint8_t { screening, interval, exact };

/// x, enclosed no more finely than `precision`, so that arithmetic on it is quick. Zero stays exact.
Real lift(const Real& x, Precision precision);

/// A quantity that is carried through the windows of a path: it is built from the first, and `add` takes each later
/// one.
template <class Quantity, class Owner>
concept Running = requires(Quantity& quantity, const Owner& window) { quantity.add(window); };

/// Quantities that several claims need, each computed once. A quantity is a type that is built from its owner. It is
/// built anew for each window unless it is `Running`, and then it must be asked for in every window.
class Shared {
 public:
  Shared() = default;
  Shared(const Shared& other) : window_(other.window_) {}  // a copy may be changed, so it starts afresh
  Shared(Shared&&) = default;
  Shared& operator=(const Shared&) = delete;
  Shared& operator=(Shared&&) = default;
  ~Shared() = default;

  template <std::copyable Quantity, class Owner>
    requires std::constructible_from<Quantity, const Owner&>
  const Quantity& get(const Owner& owner) const {
    Slot& slot = known_[typeid(Quantity)];
    if (slot.window != window_) {
      if constexpr (Running<Quantity, Owner>) {
        if (slot.window + 1 != window_) throw std::logic_error("a claim left a running quantity out of a window");
        if (window_ > 0) std::any_cast<Quantity&>(slot.value).add(owner);
      }
      if (window_ == 0 || !Running<Quantity, Owner>) slot.value.emplace<Quantity>(owner);
      slot.window = window_;
    }
    return *std::any_cast<Quantity>(&slot.value);
  }

  void next_window() { ++window_; }

 private:
  struct Slot {
    std::any value;
    Count window = -1;
  };
  mutable std::map<std::type_index, Slot> known_;
  Count window_ = 0;
};

/// A solution, and its numbers as claims read them. All facts about one model can share it.
struct Solved : Solution {
  Solved(Tables<Rational> of, Solution solution);

  Tables<Rational> mdp;
  std::vector<Real> exact_q;  // by triple
  std::vector<Real> exact_gaps;
};

using SolvedPointer = std::shared_ptr<const Solved>;

/// `known` if it is of this model.
SolvedPointer solved(const EpisodicMdp& mdp, SolvedPointer known = nullptr);

/// What is known before a run of any kind.
struct CommonFacts {
  CommonFacts(SolvedPointer solved, int agents, const Rational& delta, Precision precision);

  SolvedPointer solution;
  Precision precision;
  Shape shape;
  Real M, delta;
  std::vector<Real> q_star;  // exact, by triple
  Tables<Real> model;

  bool tuning_waived = false;
  bool simulated = true;  // and not read from a trace
  double blur = 0;        // the learner's own rounding: an inequality that is closer than this is left unresolved

  [[nodiscard]] Real lift(const Real& x) const { return claims::lift(x, precision); }
};

/// A kind of run, in words.
struct RunKind {
  std::string_view model;  // reads after "needs"
  std::string_view unit;   // of a run's length

  bool operator==(const RunKind&) const = default;
};

/// One recorded run of any kind, or a window of its rounds. The totals of a window are those of the run so far.
struct CommonPath {
  using Facts = CommonFacts;

  CommonPath() = default;
  CommonPath(const CommonPath&) = default;
  CommonPath(CommonPath&&) = default;
  CommonPath& operator=(CommonPath&&) = default;
  virtual ~CommonPath() = default;

  [[nodiscard]] virtual RunKind run_kind() const = 0;
  /// Null if there are none.
  [[nodiscard]] virtual const CommonFacts* common_facts() const = 0;
  /// In rounds.
  [[nodiscard]] virtual Count length() const = 0;
  /// Per agent, in the unit of its kind, or 0 if that is not known.
  [[nodiscard]] virtual Count reach() const = 0;

  [[nodiscard]] bool starts_here() const { return rounds_before == 0; }
  [[nodiscard]] bool is_whole() const { return starts_here() && ends_here; }
  [[nodiscard]] bool is_last(const Place& round) const { return ends_here && round.round == length(); }

  Count rounds_before = 0;  // in earlier windows
  bool ends_here = true;    // no window follows

  Count scalars = 0;         // on a simulated path
  bool is_complete = false;  // it came to the end that its settings ask for
  bool is_cut = false;       // a simulation was stopped before it ended
  Shared memo;
};

/// How a long path is parted, by the updates of Q in a window. Without `take` it is not parted.
struct Windows {
  Count first = 100'000;                        // most paths fit, and are then replayed once for all claims
  Count later = 4'000;                          // these stay in the processor's cache
  std::function<void(const CommonPath&)> take;  // gets each window but the last

  [[nodiscard]] bool is_full(const CommonPath& window, Count updates) const {
    return take && updates >= (window.starts_here() ? first : later);
  }
  /// Hands a window over. The caller then drops its rounds.
  void close(CommonPath& window) const {
    window.ends_here = false;
    take(window);
    window.ends_here = true;
    window.rounds_before = window.length();
    window.memo.next_window();
  }
};

/// A kind of path that claims can be about.
template <class P>
concept Recorded = std::derived_from<P, CommonPath> && std::derived_from<typename P::Facts, CommonFacts>;

}  // namespace fedq::claims
