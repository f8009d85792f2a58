#include "fedq/episodic/rivals.hpp"
#include "greedy_learner.hpp"

// Zheng, Zhang and Xue, "Federated Q-Learning with Reference-Advantage Decomposition", arXiv 2405.18795, version 1.
namespace fedq {
namespace {

/// The sums of x and of its square. The variance is taken about the first x: from the plain sums, a variance of 0 would
/// come out as a rounding error, whose root is 1e-8.
template <Scalar Number>
struct Sums {
  Number plain{};
  Number shifted{};
  Number squared{};

  void add(const Number& times, const Number& x, const Number& first) {
    const Number distance = x - first;
    const Number weighted = times * distance;
    plain += times * x;
    shifted += weighted;
    squared += weighted * distance;
  }
  void add(const Sums& more) {
    plain += more.plain;
    shifted += more.shifted;
    squared += more.squared;
  }
  [[nodiscard]] Number variance(const Number& n) const { return squared / n - (shifted / n) * (shifted / n); }
  bool operator==(const Sums&) const = default;
};

/// What the server keeps for one triple.
template <Scalar Number>
struct Stages {
  Count closed = 0;                 // N, the visits in all closed stages
  Count last = 0;                   // n, in the last of them
  Count open = 0;                   // u, in the open one
  Sums<Number> closed_reference{};  // R1 and R2, of Vref(s'), are these two together
  Sums<Number> open_reference{};
  Sums<Number> advantage{};  // A1 and A2, of (V - Vref)(s') in the open stage
  Number values{};           // W, of V(s') in the open stage
  Number first_reference{};
  Number first_advantage{};

  bool operator==(const Stages&) const = default;
};

template <Scalar Number>
class FedQAdvantage final : public GreedyLearner<Number> {
  using Base = GreedyLearner<Number>;
  using Base::agents_, Base::horizon_, Base::notes_, Base::q_, Base::shape_, Base::v_;

 public:
  // For each cell, the action, its limit, V and Vref go down; the reward and six sums go up.
  FedQAdvantage(const EpisodicMdp& mdp, const Parameters& parameters)
      : Base(mdp, parameters, 1, Count{11} * parameters.shape.cells()),
        iota_(from_rational<Rooted<Number>>(parameters.iota)),
        n0_(parameters.count("n0")),
        stages_(shape_.triples()),
        reference_(v_),
        cell_visits_(shape_.cells()),
        is_visited_(shape_.cells()) {}

  void learn(const Counts& counts) override {
    notes_.clear();
    for (const Moves& moves : counts) {
      for (const Move& move : moves) add(move);
    }
    for (const int cell : visited_) {
      is_visited_[cell] = 0;
      if (is_full(stages_[this->played(cell)])) close_stage(cell);
      this->mark_stale(cell);
    }
    visited_.clear();
  }

  [[nodiscard]] std::unique_ptr<Learner<Number>> clone() const override {
    return std::make_unique<FedQAdvantage>(*this);
  }
  [[nodiscard]] bool is_same_as(const Learner<Number>& other) const override {
    if constexpr (Ordered<Number>) {
      const auto& twin = dynamic_cast<const FedQAdvantage&>(other);
      return q_ == twin.q_ && reference_ == twin.reference_ && stages_ == twin.stages_;
    }
    return false;
  }

 private:
  /// floor(n / (M H)) once u > (1 - 1/H) n, and before that max(1, ceil((n - u) / M)).
  void set_limits(int cell) override {
    const Stages<Number>& s = stages_[this->played(cell)];
    const bool is_nearly_full = s.last > 0 && s.last - s.open < divide_up(s.last, shape_.horizon);
    this->limit(0, cell) =
        is_nearly_full ? s.last / shape_.horizon / agents_ : std::max<Count>(1, divide_up(s.last - s.open, agents_));
  }

  /// u >= M H in the first stage, and u >= (1 + 1/H) n after it.
  [[nodiscard]] bool is_full(const Stages<Number>& s) const {
    return s.last == 0 ? s.open >= Count{agents_} * shape_.horizon
                       : s.open - s.last >= divide_up(s.last, shape_.horizon);
  }

  /// The agents' sums, with this round's V and Vref.
  void add(const Move& move) {
    if (std::exchange(is_visited_[move.from], 1) == 0) visited_.push_back(move.from);
    Stages<Number>& s = stages_[this->played(move.from)];
    const auto times = Number(move.count);
    const Number& reference = reference_[move.to];
    const Number advantage = v_[move.to] - reference;
    if (s.open == 0) s.first_advantage = advantage;
    if (s.open + s.closed == 0) s.first_reference = reference;
    s.open += move.count;
    s.open_reference.add(times, reference, s.first_reference);
    s.advantage.add(times, advantage, s.first_advantage);
    s.values += times * v_[move.to];
  }

  void close_stage(int cell) {
    const int triple = this->played(cell);
    Stages<Number>& s = stages_[triple];
    s.last = std::exchange(s.open, 0);
    s.closed += s.last;
    s.closed_reference.add(std::exchange(s.open_reference, {}));
    q_[triple] = lesser(q_[triple], this->reward(triple) + lesser(hoeffding(s), reference_advantage(s)));
    s.advantage = {};
    s.values = s.first_advantage = Number{};
    this->take_greatest(cell);
    notes_.push_back({note::stage, triple, s.last, q_[triple]});

    const bool was_settled = cell_visits_[cell] >= n0_;
    cell_visits_[cell] += s.last;
    if (was_settled || cell_visits_[cell] < n0_) return;
    reference_[cell] = v_[cell];
    notes_.push_back({note::reference, cell, cell_visits_[cell], v_[cell]});
  }

  /// Q1 - r = W/n + sqrt(2 H^2 iota / n).
  [[nodiscard]] Number hoeffding(const Stages<Number>& s) const {
    const auto n = Number(s.last);
    return s.values / n + as_bonus<Number>(rooted(horizon_) * root_of<Rooted<Number>>((iota_ + iota_) / rooted(n)));
  }

  /// Q2 - r. Its two variance terms have no iota, as printed.
  [[nodiscard]] Number reference_advantage(const Stages<Number>& s) const {
    using Root = Rooted<Number>;
    const auto bonus = [&](const Sums<Number>& sums, const Number& visits) {
      const Root share = iota_ / rooted(visits);
      const Root root = root_of(share);
      return Root(Count{2}) * root_of(rooted<Number>(sums.variance(visits) / visits)) +
             Root(Count{10} * shape_.horizon) * (root * root_of(root) + share);
    };
    const auto all = Number(s.closed);
    const auto n = Number(s.last);
    return s.closed_reference.plain / all + s.advantage.plain / n +
           as_bonus<Number>(bonus(s.closed_reference, all) + bonus(s.advantage, n));
  }

  Rooted<Number> iota_;
  Count n0_;
  std::vector<Stages<Number>> stages_;
  std::vector<Number> reference_;   // Vref
  std::vector<Count> cell_visits_;  // N, summed over the actions
  std::vector<char> is_visited_;    // in this round
  std::vector<int> visited_;
};

/// Theorem 1's 5184 S A H^5 iota / beta^2 + 16 M S A H^3 / beta, at beta = 1.
OwnValue proved_n0(const Parameters& p) {
  const Rational h = p.shape.horizon;
  const Rational n0 = p.shape.pairs() * power(h, 3) * (5184 * h * h * p.iota + 16 * p.agents);
  return lesser<Rational>(ceil_of(n0), limits::steps);
}

}  // namespace

AlgorithmEntry fedq_advantage_entry() {
  return {.name = std::string(Algorithm::fedq_advantage),
          .factories = factories_of<FedQAdvantage>(),
          .properties = {.greedy = true, .stages = true, .reference_advantage = true},
          .default_c = {},
          .default_iota = [](const Parameters& p) { return log(Real(2 / p.delta)); },
          .own = {{.name = "n0", .default_value = proved_n0, .least = 1, .most = limits::steps, .is_whole = true}}};
}

}  // namespace fedq
