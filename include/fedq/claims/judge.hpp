#pragma once

#include <any>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "fedq/mdp/model.hpp"

namespace fedq::claims {

/// What the two sides of an inequality are called. Both are empty if the claim did not say.
struct Sides {
  std::string left;
  std::string right;
};

/// What a claim's body found on one path or at one point.
struct Judgement {
  /// Where a comparison arose, and in which part of the statement.
  struct Where : Place {
    std::string part;
  };
  struct Failure {
    Where place;
    std::string text;  // the relation that should have held
    Sides sides;
    std::optional<std::pair<Real, Real>> values;  // none for a side condition
  };
  struct Tightest {
    Where place;
    double ratio = 0;
    double left = 0;
    double right = 0;
    Sides sides;
  };
  struct Mean {
    Real left;
    Real right;
    bool is_identity = false;
    std::optional<Real> range;
  };

  struct Constant {
    double ratio = 0;
    double left = 0;  // these two are 0 if only their ratio was given
    double order = 0;
    bool is_mean = false;
  };

  bool nontrivial = false;  // some comparison held, and beat its trivial bound
  bool unresolved = false;  // enclosures overlapped
  bool screened = false;    // an identity was met only to within the margin
  std::optional<Failure> failure;
  std::optional<Tightest> tightest;
  std::optional<Mean> mean;
  std::optional<Constant> constant;  // the greatest
  std::string skipped;               // why nothing was compared
  std::string partial;               // which part alone was looked at
  std::string note;

  [[nodiscard]] Truth truth() const;
};

std::string describe(const Judgement::Where& where);

/// A claim's body reports its comparisons here.
class Judge {
 public:
  /// An inequality whose sides differ, but by less than `blur`, is left unresolved.
  explicit Judge(double blur = 0) : blur_(blur) {}

  /// Names the place of the comparisons that follow.
  Judge& at(const Place& place) {
    static_cast<Place&>(place_) = place;
    place_.part.clear();
    return *this;
  }
  Judge& part(std::string_view name) {
    place_.part.erase().append(name);  // GCC 12 warns falsely of an overflow in the assignment
    return *this;
  }

  /// Names the sides of the inequalities that follow. The text is not copied, so it must outlast them.
  Judge& sides(std::string_view left, std::string_view right) {
    left_name_ = left;
    right_name_ = right;
    return *this;
  }

  /// 0 against a fixed positive bound does not count toward `holds`: nothing in it came from the run.
  void at_most(const Real& left, const Real& right);
  /// Counts toward `holds` only if `left` is not 0, and the bound is below `trivial`, the most that any learner could
  /// reach.
  void at_most(const Real& left, const Real& right, const Real& trivial);
  /// Judged like `at_most`, but its ratio is (left - origin) / (right - origin), and those are the sides to name. It is
  /// for sides that have a common limit, whose own ratio says nothing.
  void at_most_from(const Real& origin, const Real& left, const Real& right);
  void below(const Real& left, const Real& right);

  /// An identity. Enclosures can break it, but only exact numbers can make it hold.
  void equal(const Real& left, const Real& right);
  /// A bound that can be met with equality. Where enclosures overlap, it is treated like an identity.
  void at_most_attained(const Real& left, const Real& right);

  /// A side condition, which does not count toward `holds` or the tightest ratio.
  void require(Truth condition, std::string_view statement);

  /// For branching on a comparison. An unknown answer leaves the path unresolved.
  bool test(Truth condition);

  /// E left <= E right, at most once per path. It is settled exactly on an exhaustive case, and on a sampled one if
  /// `range`, the width of an interval that surely holds left - right, is given.
  void mean_at_most(const Real& left, const Real& right, std::optional<Real> range = std::nullopt);
  void mean_equal(const Real& left, const Real& right);

  /// For a big-O claim: left = O(order). Ladders judge whether the ratio stays bounded.
  void constant(const Real& left, const Real& order);
  /// The same, by the ratio alone.
  void constant(const Real& needed);
  /// E left = O(order), over all paths, whether or not the claim's event occurred.
  void mean_constant(const Real& left, const Real& order);

  /// A hypothesis that this path does not meet.
  void skip(std::string_view reason) { outcome_.skipped = reason; }

  /// Says that only a part of this path or model is looked at.
  void only(std::string_view part) { outcome_.partial = part; }

  /// What an experiment measured, for its line of output.
  void note(std::string_view text) { outcome_.note = text; }

  /// Takes back all that was reported, when a later window shows that the claim does not speak of this path.
  void withdraw(std::string_view reason) {
    outcome_ = {.skipped = std::string(reason)};
    bound_on_zero_.reset();
  }

  /// What a body carries from one window of a path to the next. It is built from `arguments` when first asked for.
  template <std::copyable State, class... Arguments>
  State& running(const std::string& name, const Arguments&... arguments) {
    std::any& slot = running_[name];
    return slot.has_value() ? std::any_cast<State&>(slot) : slot.emplace<State>(arguments...);
  }

  /// Whether `at_most` would learn nothing from sides that are known this roughly, so that they need not be computed.
  [[nodiscard]] bool is_slack(double left, double right) const {
    return outcome_.tightest && left + blur_ < 0.999 * std::min(1.0, outcome_.tightest->ratio) * right;
  }

  [[nodiscard]] const Judgement& outcome() const { return outcome_; }

 private:
  [[nodiscard]] Truth unless_blurred(Truth truth, const Real& left, const Real& right) const;
  bool settle(Truth truth, const Real& left, std::string_view relation, const Real& right);
  bool settle_at_most(const Real& left, const Real& right);
  void count_nontrivial(const Real& left, const Real& right);
  void need(const Judgement::Constant& constant);

  double blur_;
  Judgement::Where place_;
  std::string_view left_name_;
  std::string_view right_name_;
  std::optional<double> bound_on_zero_;
  Judgement outcome_;
  std::map<std::string, std::any> running_;
};

}  // namespace fedq::claims
