#pragma once

#include <numeric>

#include "fedq/episodic/parameters.hpp"
#include "fedq/number/interval.hpp"

namespace fedq {

/// What roots and logarithms are worked in. Rationals have none, so they borrow enclosures.
template <Scalar Number>
using Rooted = std::conditional_t<std::same_as<Number, Rational>, Interval, Number>;

template <Scalar Number>
Rooted<Number> rooted(const Number& x) {
  if constexpr (std::same_as<Number, Rational>) {
    return enclose(x);
  } else {
    return x;
  }
}

/// In rationals a bonus is rounded up to a multiple of 2^-64, as FedQ's is.
template <Scalar Number>
Number as_bonus(const Rooted<Number>& x) {
  if constexpr (std::same_as<Number, Rational>) {
    return round_up(upper_end(x), Integer(1) << 64);
  } else {
    return x;
  }
}

/// Of a quantity that only rounding can take below 0.
template <Scalar Number>
Number root_of(const Number& x) {
  using std::sqrt;
  return sqrt(greater(x, Number{}));
}

inline Count divide_up(Count top, Count bottom) { return top / bottom + (top % bottom > 0 ? 1 : 0); }

/// A learner with V = max Q and a greedy policy, the lowest action on a tie. Q and V start at H.
template <Scalar Number>
class GreedyLearner : public Learner<Number> {
 public:
  Broadcast broadcast() final {
    if constexpr (Ordered<Number>) {
      int steps = 0;
      for (const int cell : stale_) {
        const auto best = static_cast<int>(std::ranges::max_element(row(cell)) - row(cell).begin());
        if (std::exchange(policy_[cell], best) != best) steps = std::max(steps, cell / shape_.states + 1);
        set_limits(cell);
      }
      stale_.clear();
      return {policy_, limits_, steps};
    } else {
      refuse("enclosures cannot pick an action; give the learner a policy to follow");
    }
  }

  Broadcast follow(const Policy& policy) final {
    validate(policy, shape_);
    policy_ = policy;
    for (int cell = 0; cell < shape_.cells(); ++cell) set_limits(cell);
    stale_.clear();
    return {policy_, limits_};
  }

  [[nodiscard]] const Number& q(int triple) const final { return q_[triple]; }
  [[nodiscard]] const Number& v(int cell) const final { return v_[cell]; }
  [[nodiscard]] Count numbers_sent() const final { return numbers_per_round_; }
  [[nodiscard]] std::span<const Note<Number>> notes() const final { return notes_; }

  void adopt_q(int cell, std::span<const Number> entries) final {
    std::ranges::copy(entries, row(cell).begin());
    take_greatest(cell);
  }
  void adopt_v(int cell, const Number& value) final { v_[cell] = value; }

 protected:
  /// `limit_rows` is 1 if all agents have the same limits, and M otherwise.
  GreedyLearner(const EpisodicMdp& mdp, const Parameters& parameters, int limit_rows, Count numbers_per_agent)
      : shape_(parameters.shape),
        agents_(parameters.agents),
        horizon_(Number(Count{shape_.horizon})),
        q_(shape_.triples(), horizon_),
        v_(shape_.cells(), horizon_),
        limits_(static_cast<std::size_t>(limit_rows) * shape_.cells()),
        rewards_(std::make_shared<const Tables<Number>>(
            convert<Number>({mdp.shape, {}, mdp.rewards, {}}, from_rational<Number>))),
        policy_(shape_.cells()),
        stale_(shape_.cells()),
        numbers_per_round_(agents_ * numbers_per_agent) {
    validate_sizes(mdp);
    if (mdp.shape != shape_) refuse("the parameters are for a model of another shape");
    v_.resize(shape_.cells() + shape_.states);
    std::iota(stale_.begin(), stale_.end(), 0);
  }

  /// For the action that is now played there.
  virtual void set_limits(int cell) = 0;

  [[nodiscard]] int played(int cell) const { return shape_.triple(cell, policy_[cell]); }
  [[nodiscard]] const Number& reward(int triple) const { return rewards_->reward(triple); }
  Count& limit(int agent, int cell) { return limits_[static_cast<std::size_t>(agent) * shape_.cells() + cell]; }

  /// The next broadcast chooses this cell's action and limits afresh.
  void mark_stale(int cell) { stale_.push_back(cell); }
  void take_greatest(int cell) {
    v_[cell] = row(cell).front();
    for (const Number& entry : row(cell).subspan(1)) v_[cell] = greater(v_[cell], entry);
  }

  /// Value iteration: for h = H down to 1, Q_h is what `backup` makes of a triple and V_{h+1}.
  void plan(std::invocable<int> auto backup) {
    for (int cell = shape_.cells() - 1; cell >= 0; --cell) {
      for (int triple = shape_.triple(cell, 0); triple < shape_.triple(cell + 1, 0); ++triple)
        q_[triple] = backup(triple);
      take_greatest(cell);
      mark_stale(cell);
    }
  }

  Shape shape_;
  int agents_;
  Number horizon_;
  std::vector<Number> q_;
  std::vector<Number> v_;  // with a last row of zeros
  std::vector<Note<Number>> notes_;

 private:
  std::span<Number> row(int cell) { return std::span(q_).subspan(shape_.triple(cell, 0), shape_.actions); }

  std::vector<Count> limits_;
  std::shared_ptr<const Tables<Number>> rewards_;
  Policy policy_;
  std::vector<int> stale_;
  Count numbers_per_round_;
};

}  // namespace fedq
