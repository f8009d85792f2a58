#include <numeric>

#include "fedq/number/error.hpp"
#include "fedq/oracle/verify.hpp"
#include "fedq/robust/agent.hpp"
#include "fedq/robust/server.hpp"
#include "sampling_rule.hpp"

namespace fedq::oracle {
namespace {

using Messages = std::vector<trace::Message<Real>>;

double rough(const trace::Message<Real>& message) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  return std::array{to_double(message.value), std::numeric_limits<double>::quiet_NaN(), infinity, -infinity}.at(
      static_cast<std::size_t>(message.kind));
}

/// The least and greatest value that a median of the bucket means can take. None where there is no limit.
std::pair<std::optional<Real>, std::optional<Real>> median_range(const Messages& messages,
                                                                 const trace::Buckets& buckets) {
  std::vector<Real> means;
  for (const auto& bucket : buckets) {
    Real sum;
    for (const int agent : bucket)
      sum += messages[agent].is_finite() ? messages[agent].value : Real(Bracket::everything());
    // A sum past the range of doubles was not finite for the implementation either.
    if (std::isfinite(sum.bracket().low) && std::isfinite(sum.bracket().high))
      means.push_back(sum / std::ssize(bucket));
  }
  std::ranges::sort(means, {}, [](const Real& mean) { return to_double(mean); });
  const auto upper = std::ssize(buckets) / 2;  // if every other bucket is above them all
  if (upper >= std::ssize(means)) return {};
  return {means[means.size() - 1 - upper], means[upper]};
}

}  // namespace

class RobustVerifier::Rules {
 public:
  Rules(const trace::RobustHeader& header, const Rational& tolerance)
      : shape_(header.mdp.shape),
        agents_(header.agents),
        findings_({Rule::sampling, Rule::message, Rule::update}, tolerance),
        sampling_(header.mdp, header.agents, false, findings_),
        draws_(header.agents) {
    const auto quick = [&](const Rational& x) {
      return needs_fine_numbers(tolerance) ? Real(x) : Real(Real(x).bracket());
    };
    alpha_ = quick(header.alpha);
    discount_ = quick(header.mdp.discount);
    std::ranges::transform(header.mdp.rewards, std::back_inserter(rewards_), quick);
    q_.assign(header.q0.begin(), header.q0.end());
    q_.resize(shape_.pairs());
  }

  void add(const trace::Epoch<Real>& epoch, const trace::Buckets& buckets) {
    require_fit(epoch, buckets);
    findings_.begin_round();
    const std::vector<Real> values = robust::greedy_values(shape_, q_);
    for (int agent = 0; agent < agents_; ++agent) {
      draws_[agent].clear();
      if (const auto& counts = epoch.counts[agent]) judge_messages(epoch, agent, *counts, values);
    }
    sampling_.judge(draws_, false);
    for (int pair = 0; pair < shape_.pairs(); ++pair) judge_update(epoch.messages[pair], buckets, pair, epoch.q[pair]);
    q_ = epoch.q;
  }

  [[nodiscard]] Verification result() const { return findings_.result(); }

 private:
  void require_fit(const trace::Epoch<Real>& epoch, const trace::Buckets& buckets) const {
    const auto is_agent = [&](int agent) { return agent >= 0 && agent < agents_; };
    const auto is_move = [&](const Move& m) {
      return m.from >= 0 && m.from < shape_.pairs() && m.to >= 0 && m.to < shape_.states && m.count > 0;
    };
    if (std::ssize(epoch.q) != shape_.pairs() || std::ssize(epoch.messages) != shape_.pairs() ||
        std::ssize(epoch.counts) != agents_ ||
        !std::ranges::all_of(epoch.messages,
                             [&](const Messages& messages) { return std::ssize(messages) == agents_; }) ||
        !std::ranges::all_of(epoch.counts,
                             [&](const auto& moves) { return !moves || std::ranges::all_of(*moves, is_move); }) ||
        !std::ranges::all_of(
            buckets, [&](const auto& bucket) { return !bucket.empty() && std::ranges::all_of(bucket, is_agent); })) {
      refuse("the epoch's messages, counts, buckets or table do not fit the model and the number of agents");
    }
  }

  [[nodiscard]] Divergence at_pair(int pair, std::string quantity, const Real& expected, double found) const {
    return {.state = pair / shape_.actions,
            .action = pair % shape_.actions,
            .quantity = std::move(quantity),
            .expected = to_double(expected),
            .found = found};
  }

  void judge_messages(const trace::Epoch<Real>& epoch, int agent, Moves counts, const std::vector<Real>& values) {
    if (!std::ranges::is_sorted(counts)) sort_and_merge(counts);
    for (const auto& [pair, state, count] : counts) draws_[agent].push_back({pair, state, count});
    for (std::span<const Move> rest = counts; !rest.empty();) {
      const int pair = rest.front().from;
      const auto samples = std::span(rest.begin(), std::ranges::upper_bound(rest, pair, {}, &Move::from));
      rest = rest.subspan(samples.size());
      const auto& message = epoch.messages[pair][agent];
      const Real expected = robust::local_message(rewards_[pair], discount_, samples, values);
      findings_.judge(Rule::message, message.is_finite() ? findings_.agrees(message.value, expected) : Truth::no, [&] {
        Divergence d = at_pair(pair, "message", expected, rough(message));
        const double mean = to_double(robust::local_message<Real>(0, 1, samples, values));
        const double reward = to_double(rewards_[pair]);
        d.agent = agent;
        d.equation = "message = R + gamma (mean of max_a Q(s', a) over the samples)";
        d.inputs = {{"R", reward}, {"gamma", to_double(discount_)}, {"mean next value", mean}};
        d.hint =
            hint(d,
                 {{"no discount", reward + mean},
                  {"the difference from Q, in place of the target", d.expected - to_double(q_[pair])},
                  {"a message already relaxed by alpha", to_double(robust::relax(q_[pair], expected, alpha_))},
                  {"the table from after the epoch",
                   to_double(robust::local_message(rewards_[pair], discount_, samples,
                                                   robust::greedy_values(shape_, epoch.q)))}},
                 "an agent makes no local update within an epoch; give null as the counts of one that is not honest");
        return d;
      });
    }
  }

  void judge_update(const Messages& messages, const trace::Buckets& buckets, int pair, const Real& found) {
    const auto range = median_range(messages, buckets);
    const Real low = range.first ? robust::relax(q_[pair], *range.first, alpha_) : found;
    const Real high = range.second ? robust::relax(q_[pair], *range.second, alpha_) : found;
    findings_.judge(Rule::update, range.first ? findings_.is_between(found, low, high) : Truth::yes, [&] {
      Divergence d = at_pair(pair, "Q", to_double(found) < to_double(low) ? low : high, to_double(found));
      const double q = to_double(q_[pair]);
      const double alpha = to_double(alpha_);
      const double least = to_double(range.first.value());
      const double most = to_double(range.second.value());
      d.equation = "Q <- (1 - alpha) Q + alpha (a median of the bucket means)";
      d.inputs = {{"Q", q}, {"alpha", alpha}, {"least median", least}, {"greatest median", most}};
      std::vector<trace::Message<double>> plain;
      for (const auto& message : messages) plain.push_back({to_double(message.value), message.kind});
      const auto with_buckets = [&](int count) {
        return robust::relax(q, robust::median_of_means<double>(plain, robust::deal_buckets(agents_, count)).value,
                             alpha);
      };
      d.hint = hint(d,
                    {{"plain averaging", with_buckets(1)},
                     {"the median of the messages, with no buckets", with_buckets(agents_)},
                     {"alpha and 1 - alpha swapped", robust::relax(q, (least + most) / 2, 1 - alpha)},
                     {"no relaxation by alpha", (least + most) / 2}},
                    "the buckets must be those that the trace states, and the median is taken for each pair apart");
      return d;
    });
  }

  static std::string hint(const Divergence& divergence,
                          std::initializer_list<std::pair<std::string_view, double>> slips,
                          std::string_view otherwise) {
    std::vector<std::string_view> matches;
    for (const auto& [name, value] : slips) {
      if (explains(value, divergence)) matches.push_back(name);
    }
    return matches.empty() ? std::string(otherwise) : name_slips(matches);
  }

  Shape shape_;
  int agents_;
  Findings findings_;
  SamplingRule sampling_;
  std::vector<SamplingRule::Draws> draws_;
  Real alpha_;
  Real discount_;
  std::vector<Real> rewards_;
  std::vector<Real> q_;
};

RobustVerifier::RobustVerifier(const trace::RobustHeader& header, const Rational& tolerance) {
  if (header.algorithm != trace::robust_algorithm) refuse_algorithm(header.algorithm);
  validate(header.mdp);
  rules_ = std::make_unique<Rules>(header, tolerance);
}

RobustVerifier::~RobustVerifier() = default;

void RobustVerifier::add(const trace::Epoch<Real>& epoch, const trace::Buckets& buckets) {
  rules_->add(epoch, buckets);
}

Verification RobustVerifier::result() const { return rules_->result(); }

}  // namespace fedq::oracle
