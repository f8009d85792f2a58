#include "empirical_law.hpp"
#include "fedq/episodic/rivals.hpp"
#include "greedy_learner.hpp"

// After the authors' public code for Labbi and others, "Federated UCBVI", AISTATS 2025, and not after that paper.
namespace fedq {
namespace {

/// nu = 182 M (ln(6 S A H / delta) + ln(6e (2T + 1))), rounded up, since only counts are compared with it.
Count pooling_threshold(const Parameters& p) {
  const Real nu =
      182 * p.agents * (log(Real(6 * p.shape.triples() / p.delta)) + 1 + log(6 * Real(2 * p.episodes() + 1)));
  return static_cast<Count>(ceil_of(nu.upper()));
}

template <Scalar Number>
class FedUcbvi final : public GreedyLearner<Number> {
  using Base = GreedyLearner<Number>;
  using Base::agents_, Base::horizon_, Base::shape_, Base::v_;

 public:
  // For each cell, V, the action and its N go down; for each triple, a count and three means go up.
  FedUcbvi(const EpisodicMdp& mdp, const Parameters& parameters)
      : Base(mdp, parameters, parameters.agents, (3 + Count{4} * parameters.shape.actions) * parameters.shape.cells()),
        nu_(pooling_threshold(parameters)),
        pooled_(shape_.triples()),
        own_visits_(static_cast<std::size_t>(agents_) * shape_.triples()) {}

  /// The count-weighted mean of the agents' means is the mean over their pooled moves.
  void learn(const Counts& counts) override {
    for (int agent = 0; agent < std::ssize(counts); ++agent) {
      for (const Move& move : counts[agent]) {
        const int triple = this->played(move.from);
        pooled_[triple].add(move);
        own_visits(agent, triple) += move.count;
      }
    }
    this->plan([&](int triple) { return backup(triple); });
  }

  [[nodiscard]] std::unique_ptr<Learner<Number>> clone() const override { return std::make_unique<FedUcbvi>(*this); }
  [[nodiscard]] bool is_same_as(const Learner<Number>& other) const override {
    const auto& twin = dynamic_cast<const FedUcbvi&>(other);
    return own_visits_ == twin.own_visits_ && pooled_ == twin.pooled_;
  }

 private:
  Count& own_visits(int agent, int triple) { return own_visits_[static_cast<std::size_t>(triple) * agents_ + agent]; }

  /// An agent's own count doubles while N < nu. From then on, its guess at N does.
  void set_limits(int cell) override {
    const int triple = this->played(cell);
    const Count all = pooled_[triple].visits();
    const Count share = divide_up(all, agents_);
    for (int agent = 0; agent < agents_; ++agent)
      this->limit(agent, cell) = all < nu_ ? std::max<Count>(1, own_visits(agent, triple)) : share;
  }

  /// Q = min(H, r + mean + H/N + sqrt(var / N)), or H while N < 2.
  [[nodiscard]] Number backup(int triple) const {
    const EmpiricalLaw& law = pooled_[triple];
    if (law.visits() < 2) return horizon_;
    const auto n = Number(law.visits());
    const auto mean = law.mean<Number>([&](int next) { return v_[next]; });
    const auto variance = law.mean<Number>([&](int next) { return (v_[next] - mean) * (v_[next] - mean); });
    const Number bonus = horizon_ / n + as_bonus<Number>(root_of(rooted<Number>(variance / n)));
    return lesser(horizon_, this->reward(triple) + mean + bonus);
  }

  Count nu_;
  std::vector<EmpiricalLaw> pooled_;
  std::vector<Count> own_visits_;
};

}  // namespace

AlgorithmEntry fed_ucbvi_entry() {
  return {.name = std::string(Algorithm::fed_ucbvi),
          .factories = factories_of<FedUcbvi>(),
          .properties = {.greedy = true, .model_based = true, .doubling_trigger = true, .pooled_trigger = true},
          .default_c = {},
          .default_iota = {},
          .reads_t0_and_delta = true,
          .require = require_room_for_models};
}

}  // namespace fedq
