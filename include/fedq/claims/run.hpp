#pragma once

#include <any>
#include <concepts>
#include <map>
#include <typeindex>

#include "fedq/mdp/solution.hpp"

namespace fedq::claims {

/// The numbers of a recorded path: doubles with their margin, 50-digit enclosures, or rationals.
enum class Precision : std::uint8_t { screening, interval, exact };

/// x, enclosed no more finely than `precision`, so that arithmetic on it is quick. Zero stays exact.
Real lift(const Real& x, Precision precision);

/// Quantities that several claims need, each computed once. A quantity is a type that is built from its owner.
class Shared {
 public:
  Shared() = default;
  Shared(const Shared& /*other*/) {}  // a copy may be changed, so it starts afresh
  Shared(Shared&&) = default;
  Shared& operator=(const Shared&) = delete;
  Shared& operator=(Shared&&) = default;
  ~Shared() = default;

  template <std::copyable Quantity, class Owner>
    requires std::constructible_from<Quantity, const Owner&>
  const Quantity& get(const Owner& owner) const {
    std::any& slot = known_[typeid(Quantity)];
    return slot.has_value() ? *std::any_cast<Quantity>(&slot) : slot.emplace<Quantity>(owner);
  }

 private:
  mutable std::map<std::type_index, std::any> known_;
};

/// What is known before a run of any kind.
struct CommonFacts {
  CommonFacts(const Tables<Rational>& mdp, Solution solved, int agents, const Rational& delta, Precision precision);

  Solution solution;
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

/// One recorded run of any kind.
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

  Count scalars = 0;         // on a simulated path
  bool is_complete = false;  // it came to the end that its settings ask for
  bool is_cut = false;       // a simulation was stopped before it ended
  Shared memo;
};

/// A kind of path that claims can be about.
template <class P>
concept Recorded = std::derived_from<P, CommonPath> && std::derived_from<typename P::Facts, CommonFacts>;

}  // namespace fedq::claims
