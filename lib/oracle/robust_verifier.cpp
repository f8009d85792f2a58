#include <ranges>

#include "epoch_slips.hpp"
#include "fedq/core/error.hpp"
#include "fedq/number/interval.hpp"
#include "fedq/number/text.hpp"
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

bool is_partition(const trace::Buckets& buckets, int agents) {
  std::vector<int> listed;
  for (const auto& bucket : buckets) listed.insert(listed.end(), bucket.begin(), bucket.end());
  std::ranges::sort(listed);
  return std::ranges::equal(listed, std::views::iota(0, agents)) && std::ranges::none_of(buckets, std::ranges::empty);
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

class RobustRules final : public Rules<trace::Epoch<Real>> {
 public:
  RobustRules(const trace::Header& header, const DiscountedMdp& mdp, const Rational& tolerance)
      : shape_(mdp.shape),
        agents_(header.agents),
        buckets_(header.pair_buckets.empty() ? std::vector(1, header.buckets) : header.pair_buckets),
        aggregator_(header.aggregator),
        findings_({Rule::sampling, Rule::message, Rule::update}, tolerance, slips_among(among::robust_fed_q)),
        slips_(mdp, header.alpha, findings_.blindness()),
        sampling_(mdp, header.agents, false, findings_),
        draws_(header.agents) {
    const auto quick = [&](const Rational& x) {
      return needs_fine_numbers(tolerance) ? Real(x) : Real(Real(x).bracket());
    };
    alpha_ = quick(header.alpha);
    discount_ = quick(mdp.discount);
    std::ranges::transform(mdp.rewards, std::back_inserter(rewards_), quick);
    q_.assign(header.q0.begin(), header.q0.end());
    q_.resize(shape_.pairs());
    shape_.mirror(q_);
    own_ = q_;
  }

  void add(const trace::Epoch<Real>& epoch) override {
    if (!epoch.buckets.empty()) buckets_.assign(1, epoch.buckets);
    if (!epoch.pair_buckets.empty()) buckets_ = epoch.pair_buckets;
    require_fit(epoch);
    findings_.begin_round();
    slips_.begin_epoch(q_, epoch.q);
    const std::vector<Real> values = robust::greedy_values(shape_, q_);
    const std::vector<Real> own_values = robust::greedy_values(shape_, own_);
    own_messages_ = epoch.messages;
    epochs_with_counts_ += std::count(epoch.counts.begin(), epoch.counts.end(), std::nullopt) < agents_ ? 1 : 0;
    for (int agent = 0; agent < agents_; ++agent) {
      draws_[agent].clear();
      if (const auto& counts = epoch.counts[agent]) judge_messages(epoch, agent, *counts, values, own_values);
    }
    sampling_.judge(draws_, false);
    for (int pair = 0; pair < shape_.pairs(); ++pair) {
      if (!shape_.has(pair)) continue;
      judge_update(epoch.messages[pair], pair, epoch.q[pair]);
      follow_own(pair, epoch.q[pair]);
    }
    q_ = epoch.q;
    shape_.mirror(q_);
    shape_.mirror(own_);
  }

  [[nodiscard]] Verification result() const override {
    Verification result = findings_.result(findings_.round() * shape_.available_triples() - unjudged_, unjudged_);
    if (epochs_with_counts_ > 0 && 2 * epochs_with_counts_ < result.rounds && result.verdict == Verdict::conforms) {
      result.verdict = Verdict::incomplete;
      result.rules[Rule::message] = result.rules[Rule::sampling] = Status::unchecked;
      result.reason = fmt::format("only {} epochs have counts; log them in all or in none", epochs_with_counts_);
    }
    if (result.verdict == Verdict::incomplete && unjudged_ > 0)
      result.reason =
          fmt::format("in {} updates half the buckets or more were not finite, so any Q would do", unjudged_);
    if (result.verdict == Verdict::incomplete && !aggregator_.empty())
      result.reason = fmt::format("the aggregator {} is not the paper's, so only samples and messages can be judged",
                                  quote(aggregator_));
    return result;
  }

 private:
  [[nodiscard]] std::pair<std::optional<Real>, std::optional<Real>> legal_aggregates(const Messages& messages,
                                                                                     int pair) const {
    if (!aggregator_.empty()) return {};
    return median_range(messages, buckets_[pair % buckets_.size()]);
  }

  void require_fit(const trace::Epoch<Real>& epoch) const {
    const auto is_move = [&](const Move& m) {
      return m.from >= 0 && m.from < shape_.pairs() && shape_.has(m.from) && m.to >= 0 && m.to < shape_.states &&
             m.count > 0;
    };
    if (std::ssize(epoch.q) != shape_.pairs() || std::ssize(epoch.messages) != shape_.pairs() ||
        std::ssize(epoch.counts) != agents_ ||
        !std::ranges::all_of(epoch.messages,
                             [&](const Messages& messages) { return std::ssize(messages) == agents_; }) ||
        !std::ranges::all_of(epoch.counts,
                             [&](const auto& moves) { return !moves || std::ranges::all_of(*moves, is_move); }) ||
        (buckets_.size() != 1 && std::ssize(buckets_) != shape_.pairs()) ||
        !std::ranges::all_of(buckets_, [&](const auto& buckets) { return is_partition(buckets, agents_); })) {
      refuse("the epoch's messages, counts, buckets or table do not fit the model and the number of agents");
    }
  }

  [[nodiscard]] Divergence at_pair(int pair, std::string quantity, const Real& expected, double found) const {
    return {shape_.place_of_pair(pair), Rule::update, std::move(quantity), to_double(expected), found};
  }

  void judge_messages(const trace::Epoch<Real>& epoch, int agent, Moves counts, const std::vector<Real>& values,
                      const std::vector<Real>& own_values) {
    if (!std::ranges::is_sorted(counts)) sort_and_merge(counts);
    for (const auto& [pair, state, count] : counts) draws_[agent].push_back({pair, state, count});
    for (std::span<const Move> rest = counts; !rest.empty();) {
      const int pair = rest.front().from;
      const auto samples = std::span(rest.begin(), std::ranges::upper_bound(rest, pair, {}, &Move::from));
      rest = rest.subspan(samples.size());
      const auto& message = epoch.messages[pair][agent];
      const Real expected = robust::local_message(rewards_[pair], discount_, samples, values);
      slips_.see_message(samples, expected);
      own_messages_[pair][agent] = {robust::local_message(rewards_[pair], discount_, samples, own_values)};
      findings_.judge(Rule::message, message.is_finite() ? findings_.agrees(message.value, expected) : Truth::no, [&] {
        Divergence d = at_pair(pair, "message", expected, rough(message));
        d.agent = agent;
        d.equation = "message = R + gamma (mean of max_a Q(s', a) over the samples)";
        slips_.explain_message(samples, d);
        return d;
      });
    }
  }

  void judge_update(const Messages& messages, int pair, const Real& found) {
    const auto range = legal_aggregates(messages, pair);
    if (!range.first) {
      ++unjudged_;
      return findings_.judge(Rule::update, is_finite(found) ? Truth::unknown : Truth::no, [&] {
        Divergence d = at_pair(pair, "Q", q_[pair], to_double(found));
        d.equation = "Q stays finite";
        return d;
      });
    }
    const Real low = robust::relax(q_[pair], *range.first, alpha_);
    const Real high = robust::relax(q_[pair], *range.second, alpha_);
    const EpochSlips::Update update{pair, messages, buckets_[pair % buckets_.size()], *range.first, *range.second};
    slips_.see_update(update, low, high);
    findings_.judge(Rule::update, findings_.is_between(found, low, high), [&] {
      Divergence d = at_pair(pair, "Q", to_double(found) < to_double(low) ? low : high, to_double(found));
      d.equation = "Q <- (1 - alpha) Q + alpha (a median of the bucket means)";
      slips_.explain_update(update, d);
      return d;
    });
  }

  /// Of the legal tables, the paper's own is taken to be the one nearest to the logged.
  void follow_own(int pair, const Real& found) {
    const auto [least, most] = legal_aggregates(own_messages_[pair], pair);
    Real& own = own_[pair];
    own = least ? lesser(greater(found, robust::relax(own, *least, alpha_)), robust::relax(own, *most, alpha_)) : found;
    if (own.is_exact()) own = Real(own.interval());  // fractions would lengthen with every epoch
    findings_.judge_drift(found, own, shape_.place_of_pair(pair));
  }

  Shape shape_;
  int agents_;
  std::vector<trace::Buckets> buckets_;  // one for all pairs, or one for each
  std::string aggregator_;
  Findings findings_;
  EpochSlips slips_;
  SamplingRule sampling_;
  std::vector<SamplingRule::Draws> draws_;
  Real alpha_;
  Real discount_;
  std::vector<Real> rewards_;
  std::vector<Real> q_;
  std::vector<Real> own_;  // the table that adopts no logged one
  std::vector<Messages> own_messages_;
  Count unjudged_ = 0;
  Count epochs_with_counts_ = 0;
};

}  // namespace

template <>
auto Rules<trace::Epoch<Real>>::of(const trace::Header& header, const Rational& tolerance) -> std::unique_ptr<Rules> {
  if (header.algorithm != trace::robust_algorithm || header.is_episodic()) refuse_algorithm(header.algorithm);
  const auto& mdp = std::get<DiscountedMdp>(header.mdp);
  validate(mdp);
  checked_agents(header.agents, mdp.shape.pairs());
  if (header.alpha < 0) refuse("alpha is negative");
  if (!header.q0.empty() && std::ssize(header.q0) != mdp.shape.pairs()) refuse("q0 needs one entry for each pair");
  return std::make_unique<RobustRules>(header, mdp, tolerance);
}

}  // namespace fedq::oracle
