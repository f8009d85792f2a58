#include "fedq/robust/simulation.hpp"

#include "fedq/core/error.hpp"
#include "fedq/core/progress.hpp"
#include "fedq/robust/agent.hpp"
#include "fedq/robust/server.hpp"

namespace fedq::robust {
namespace {

template <Ordered Number>
std::vector<Number> converted(const std::vector<Rational>& exact) {
  std::vector<Number> result(exact.size());
  std::ranges::transform(exact, result.begin(), from_rational<Number>);
  return result;
}

}  // namespace

template <Ordered Number>
Simulation<Number>::Simulation(const DiscountedMdp& mdp, const Settings& settings)
    : mdp_(mdp),
      parameters_(resolve(mdp, settings)),
      attack_(settings.attack),
      aggregator_(settings.aggregator),
      solution_(solve(mdp)),
      buckets_(deal_buckets(parameters_.agents, parameters_.buckets)),
      kernel_(mdp),
      rewards_(converted<Number>(mdp.rewards)),
      q_star_(converted<Number>(solution_.q)),
      discount_(from_rational<Number>(mdp.discount)),
      alpha_(from_rational<Number>(parameters_.alpha)) {}

template <Ordered Number>
Totals<Number> Simulation<Number>::play(Random random) const {
  Run run = start(random);
  while (!run.is_over()) run.play_epoch();
  return run.totals();
}

template <Ordered Number>
std::string Simulation<Number>::trace_header(Count epochs) const {
  const Parameters& p = parameters_;
  return trace::to_line({.algorithm = std::string(trace::robust_algorithm),
                         .agents = p.agents,
                         .alpha = p.alpha,
                         .buckets = buckets_,
                         .q0 = p.q0,
                         .mdp = mdp_,
                         .rounds = epochs,
                         .aggregator = p.has_own_aggregator ? aggregator_.name() : ""});
}

template <Ordered Number>
std::string Simulation<Number>::Run::trace_line() const {
  if (diverged_) refuse("in epoch {} the aggregate is not a number, so a trace would have no Q", rounds_);
  return to_line(shared_->parameters_.shape, epoch_);
}

template <Ordered Number>
void Simulation<Number>::write_trace(Random random, const trace::Sink& write, Count most_epochs) const {
  const Count epochs = std::min(parameters_.epochs, most_epochs);
  write(trace_header(epochs));
  Run run = start(random);
  for (Count played = 0; played < epochs; ++played) {
    run.play_epoch(true);
    write(run.trace_line());
  }
}

template <Ordered Number>
std::optional<Real> Simulation<Number>::bound() const {
  return error_bound(parameters_, sup_distance(parameters_.q0, solution_.q));
}

template <Ordered Number>
Simulation<Number>::Run::Run(const Simulation& simulation, Random random)
    : shared_(&simulation),
      random_(random),
      epoch_{.q = converted<Number>(simulation.parameters_.q0)},
      honest_(simulation.parameters_.agents),
      aggregates_(epoch_.q.size()) {
  epoch_.messages.assign(epoch_.q.size(), std::vector<Message<Number>>(honest_.size()));
}

// One multinomial per agent, so the cost does not depend on T.
template <Ordered Number>
void Simulation<Number>::Run::collect_messages(int pair, const std::vector<Number>& values) {
  const Simulation& s = *shared_;
  const Parameters& p = s.parameters_;
  for (int agent = 0; agent < p.agents; ++agent) {
    samples_.clear();
    s.kernel_.draw_many(s.kernel_.row(pair), p.epoch_length, random_,
                        [&](int state, Count n) { samples_.emplace_back(pair, state, n); });
    honest_[agent] = local_message<Number>(s.rewards_[pair], s.discount_, samples_, values);
    epoch_.messages[pair][agent] = {honest_[agent]};
    if (auto& kept = epoch_.counts[agent]) kept->insert(kept->end(), samples_.begin(), samples_.end());
  }
  if (p.byzantine == 0) return;
  s.attack_(View<Number>{s.mdp_, s.buckets_, pair, p.byzantine, honest_, epoch_.q[pair], s.q_star_[pair], s.alpha_},
            std::span(epoch_.messages[pair]).first(p.byzantine));
}

template <Ordered Number>
const trace::Epoch<Number>& Simulation<Number>::Run::play_epoch(bool keep_counts, const Progress& progress) {
  const Parameters& p = shared_->parameters_;
  epoch_.counts.assign(p.agents, std::nullopt);
  if (keep_counts) std::fill(epoch_.counts.begin() + p.byzantine, epoch_.counts.end(), Moves());
  const std::vector<Number> values = greedy_values(p.shape, epoch_.q);  // no local updates within an epoch
  for (int pair = 0; pair < p.shape.pairs(); ++pair) {
    throw_if_cancelled();
    if (progress && pair > 0) progress(pair, p.shape.pairs());
    if (!p.shape.has(pair)) continue;
    collect_messages(pair, values);
    const Message<Number> aggregate =
        shared_->aggregator_(Inbox<Number>{epoch_.messages[pair], shared_->buckets_, p.byzantine});
    diverged_ |= !aggregate.is_finite();
    aggregates_[pair] = aggregate.value;
    epoch_.q[pair] = relax(epoch_.q[pair], aggregate.value, shared_->alpha_);
    scalars_ += std::ssize(epoch_.messages[pair]) + p.agents;
  }
  p.shape.mirror(epoch_.q);
  p.shape.mirror(epoch_.messages);
  p.shape.mirror(aggregates_);
  ++rounds_;
  return epoch_;
}

template <Ordered Number>
Totals<Number> Simulation<Number>::Run::totals() const {
  return {
      rounds_, scalars_, {sup_distance(epoch_.q, shared_->q_star_), diverged_ ? Finiteness::inf : Finiteness::finite}};
}

template class Simulation<double>;
template class Simulation<Rational>;

double forecast_seconds(const DiscountedMdp& mdp, const Parameters& parameters) {
  double draws = 0;
  for (const auto& law : mdp.transitions)
    draws += static_cast<double>(std::min(std::ssize(law), parameters.epoch_length));
  return static_cast<double>(parameters.epochs) * parameters.agents * draws * 3e-8;
}

}  // namespace fedq::robust
