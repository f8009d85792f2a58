#include <bit>

#include "empirical_law.hpp"
#include "fedq/episodic/rivals.hpp"
#include "fedq/mdp/solution.hpp"
#include "weighted_clique.hpp"

// Chen, Zhang, Zhang, Wang and Zhu, "Byzantine-Robust Online and Offline Distributed Reinforcement Learning",
// AISTATS 2023, Algorithm 2. Agents 0 to B - 1 are Byzantine, and the attacks are ours.
namespace fedq {
namespace {

enum class Lie : std::uint8_t { none, huge, flip, edge, sink, spam };
constexpr std::array<std::string_view, 6> lie_names{"none", "huge", "flip", "edge", "sink", "spam"};
constexpr Count huge_mean = 1'000'000;

/// S A H K m, which is 1 / eps.
Rational problem_size(const Parameters& p) { return Rational(p.episodes()) * p.agents * p.shape.triples(); }

std::vector<bool> optimal_triples(const EpisodicMdp& mdp) {
  const Solution solution = solve(mdp);
  std::vector<bool> is_optimal(mdp.shape.triples());
  for (int triple = 0; triple < mdp.shape.triples(); ++triple) is_optimal[triple] = solution.gap(triple) == 0;
  return is_optimal;
}

template <Scalar Number>
class ByzanUcbvi final : public GreedyLearner<Number> {
  using Base = GreedyLearner<Number>;
  using Base::agents_, Base::notes_, Base::shape_, Base::v_;
  using Report = typename WeightedClique<Number>::Report;

 public:
  // For each cell, V and the action go down; for each triple, a count and a mean go up.
  ByzanUcbvi(const EpisodicMdp& mdp, const Parameters& p)
      : Base(mdp, p, p.agents, (2 + Count{2} * p.shape.actions) * p.shape.cells()),
        episodes_(p.episodes()),
        eps_(from_rational<Number>(1 / problem_size(p))),
        // d = delta / (S A H K m)^(3S)
        clique_(agents_, p.number("alpha"), 1 / problem_size(p),
                3 * shape_.states * log(Real(problem_size(p))) - log(Real(p.delta))),
        most_requests_(Count{shape_.triples()} * (static_cast<Count>(std::bit_width<std::uint64_t>(episodes_)) - 1)),
        byzantine_(p.byzantine()),
        lie_(byzantine_ == 0 ? Lie::none
                             : static_cast<Lie>(std::ranges::find(lie_names, p.word("attack")) - lie_names.begin())),
        is_optimal_(lie_ == Lie::edge || lie_ == Lie::sink ? optimal_triples(mdp) : std::vector<bool>()),
        seen_(static_cast<std::size_t>(agents_) * shape_.triples()),
        requests_(agents_),
        episodes_left_(episodes_ * agents_),
        reports_(agents_),
        round_visits_(shape_.cells()) {
    synchronise();
  }

  void learn(const Counts& counts) override {
    notes_.clear();
    for (int agent = 0; agent < std::ssize(counts); ++agent) {
      bool asks = false;
      for (const Move& move : counts[agent]) {
        seen(agent, this->played(move.from)).add(move);
        asks |= (round_visits_[move.from] += move.count) >= this->limit(agent, move.from);
        if (move.from < shape_.states) episodes_left_ -= move.count;
      }
      for (const Move& move : counts[agent]) round_visits_[move.from] = 0;
      if (asks && is_heard(agent)) notes_.push_back({note::request, agent, ++requests_[agent], Number{}});
    }
    synchronise();
  }

  [[nodiscard]] std::unique_ptr<Learner<Number>> clone() const override { return std::make_unique<ByzanUcbvi>(*this); }
  [[nodiscard]] bool is_same_as(const Learner<Number>& other) const override {
    const auto& twin = dynamic_cast<const ByzanUcbvi&>(other);
    return requests_ == twin.requests_ && seen_ == twin.seen_;
  }

 private:
  EmpiricalLaw& seen(int agent, int triple) { return seen_[static_cast<std::size_t>(triple) * agents_ + agent]; }

  /// The server honours S A H floor(log2 K) requests from each agent.
  [[nodiscard]] bool is_heard(int agent) const { return requests_[agent] < most_requests_; }

  /// An agent asks for a synchronisation when one of its counts doubles, or at a first visit.
  void set_limits(int cell) override {
    for (int agent = 0; agent < agents_; ++agent) {
      const bool spams = lie_ == Lie::spam && agent < byzantine_;
      const Count doubling = spams ? 1 : std::max<Count>(1, seen(agent, this->played(cell)).visits());
      this->limit(agent, cell) = is_heard(agent) ? doubling : unheard_limit_;
    }
  }

  void synchronise() {
    // An agent that is no longer heard ends no round. If none is heard, the round takes the episodes that are left.
    const bool any_is_heard = std::ranges::min(requests_) < most_requests_;
    unheard_limit_ = any_is_heard ? limits::steps : std::max<Count>(1, divide_up(episodes_left_, agents_));
    this->plan([&](int triple) { return backup(triple); });
  }

  /// Q = estimate + min(sigma, error + eps), within [0, sigma], for sigma = H - h + 1.
  Number backup(int triple) {
    const Count sigma = shape_.horizon - triple / shape_.pairs();
    auto most = Number(sigma);
    for (int agent = 0; agent < agents_; ++agent) {
      const EmpiricalLaw& law = seen(agent, triple);
      reports_[agent] = {law.visits()};
      if (law.visits() > 0)
        reports_[agent].mean = this->reward(triple) + law.mean<Number>([&](int next) { return v_[next]; });
    }
    forge(triple, sigma);
    const Count cut = clique_.cut(reports_);
    if (cut == 0) return most;  // the estimate is 0, and its error is infinite
    const auto [mean, error] = clique_(reports_, cut, sigma);
    return within(mean + lesser(most, error + eps_), sigma);
  }

  static Number within(const Number& x, Count sigma) { return greater(Number{}, lesser(Number(sigma), x)); }

  /// The Byzantine agents replace their true reports. They see all the others.
  void forge(int triple, Count sigma) {
    const auto forged = std::span(reports_).first(byzantine_);
    if (lie_ == Lie::huge) std::ranges::fill(forged, Report{episodes_, Number(huge_mean)});
    if (lie_ == Lie::flip) {
      for (Report& report : forged) report.mean = Number(sigma) - report.mean;
    }
    if (lie_ != Lie::edge && lie_ != Lie::sink) return;
    Number sum{};
    Count visits = 0;
    for (const auto& [count, mean] : std::span(reports_).subspan(byzantine_)) {
      sum += Number(count) * mean;
      visits += count;
    }
    if (visits == 0) return;
    // Their interval just reaches the good agents' mean: from below for an optimal action, and from above for another.
    for (Report& report : forged) report.count = episodes_;
    const Number reach = clique_.radius(sigma, std::clamp<Count>(clique_.cut(reports_), 1, episodes_));
    const Number mean = sum / Number(visits);
    const Number lie = is_optimal_[triple] ? mean - reach : mean + reach;
    for (Report& report : forged) report.mean = lie_ == Lie::sink ? lie : within(lie, sigma);
  }

  Count episodes_;  // K
  Number eps_;
  WeightedClique<Number> clique_;
  Count most_requests_;
  int byzantine_;
  Lie lie_;
  std::vector<bool> is_optimal_;  // which only the attack reads
  std::vector<EmpiricalLaw> seen_;
  std::vector<Count> requests_;  // by agent: those that were honoured
  Count episodes_left_;          // of all agents
  Count unheard_limit_ = 1;
  std::vector<Report> reports_;
  std::vector<Count> round_visits_;  // of one agent; all 0 between calls
};

void require_good_majority(const Parameters& p) {
  require_room_for_models(p);
  if (p.byzantine() >= p.agents) refuse("`byzantine` = {} leaves no good agent among {}", p.byzantine(), p.agents);
  if (2 * p.number("alpha") >= 1) {
    refuse("the assumed share of Byzantine agents, {}, must be below 1/2; raise `agents`, or give a lower `alpha`",
           to_text(p.number("alpha")));
  }
}

}  // namespace

AlgorithmEntry byzan_ucbvi_entry() {
  return {.name = std::string(Algorithm::byzan_ucbvi),
          .factories = factories_of<ByzanUcbvi>(),
          .properties = {.greedy = true, .model_based = true, .doubling_trigger = true, .byzantine_robust = true},
          .default_c = {},
          .default_iota = {},
          .own = {{.name = "byzantine",
                   .default_value = [](const Parameters&) { return Rational(0); },
                   .most = limits::agents,
                   .is_whole = true},
                  {.name = "attack",
                   .default_value = [](const Parameters&) { return std::string("edge"); },
                   .words = {lie_names.begin(), lie_names.end()}},
                  {.name = "alpha",
                   .default_value = [](const Parameters& p) { return fraction(p.byzantine(), p.agents); }}},
          .reads_t0_and_delta = true,
          .require = require_good_majority};
}

}  // namespace fedq
