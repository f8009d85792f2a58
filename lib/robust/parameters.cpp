#include "fedq/robust/parameters.hpp"

#include <boost/math/special_functions/gamma.hpp>

#include "fedq/core/error.hpp"
#include "fedq/number/text.hpp"

namespace fedq::robust {
namespace {

/// q of X5: this many honest buckets lie on each side of the median.
int sure_buckets(int buckets, int byzantine) { return (buckets + 1) / 2 - byzantine; }

/// ln(M T) / (1 - gamma), which is alpha K.
Real total_step(const Settings& settings, Count samples, const Rational& discount) {
  return log(Real(settings.agents) * samples) / (1 - discount);
}

Integer epochs_for(const Settings& settings, Count samples, const Rational& discount) {
  return ceil_of((settings.c1 * total_step(settings, samples, discount)).upper());
}

void check_population(const Parameters& p, const Settings& settings) {
  checked_agents(p.agents, p.shape.pairs());
  const bool needs_majority = settings.aggregator != Aggregator::mean && !settings.allowed.too_few_buckets;
  const int most = needs_majority ? (p.agents - 1) / 2 : p.agents - 1;
  if (p.byzantine < 0 || p.byzantine > most) {
    refuse("{} Byzantine agents among {} leave no honest {}; the nearest valid number is {}", p.byzantine, p.agents,
           needs_majority ? "majority" : "agent", std::clamp(p.byzantine, 0, most));
  }
}

void set_epochs(Parameters& p, const Settings& settings) {
  if (p.samples < 1 || p.samples > limits::episodes) refuse("the samples must be from 1 to {}", limits::episodes);
  if (settings.c1 <= 0 || settings.c1 > limits::tuning) refuse("c1 must be above 0 and at most {}", limits::tuning);
  Integer enough = std::max<Count>(p.samples, p.agents == 1 ? 2 : 1);  // M T = 1 would give no epoch
  const auto needed = [&] {
    return epochs_for(settings, std::min<Integer>(enough, limits::episodes).convert_to<Count>(), p.discount);
  };
  while (enough < needed()) enough = needed();
  if (enough != p.samples) {
    refuse("{} samples leave an epoch without any (T < K); the nearest valid number is {}", p.samples, enough.str());
  }
  p.epochs = needed().convert_to<Count>();
  p.epoch_length = p.samples / p.epochs;
  p.alpha = round_up((total_step(settings, p.samples, p.discount) / p.epochs).upper(), 1'000'000);
  if (p.alpha > 1 && !settings.allowed.alpha_above_one) {
    const Real total = total_step(settings, p.samples, p.discount);
    refuse(
        "c1 = {} gives alpha = {:.4g} > 1, so the update overshoots; the nearest valid c1 is {:.4f}, and 1 always is",
        to_text(settings.c1), to_double(p.alpha),
        to_double(round_up((floor_of(total.upper()) / total).upper(), 10'000)));
  }
}

int best_bucket_count(const Parameters& p) {
  using boost::math::lgamma;
  const double confidence = to_double(log(2 * p.shape.pairs() * Real(p.epochs) / p.delta));
  const auto squared_radius = [&](int buckets) {
    const double sure = sure_buckets(buckets, p.byzantine);
    const int smallest = p.agents / buckets;
    return (lgamma(buckets + 1.0) - lgamma(sure + 1) - lgamma(buckets - sure + 1) + confidence) / (sure * smallest);
  };
  int best = std::min(p.agents, 2 * p.byzantine + 1);
  for (int buckets = best + 1; buckets <= p.agents; ++buckets) {
    if (squared_radius(buckets) < squared_radius(best)) best = buckets;
  }
  return best;
}

void set_buckets(Parameters& p, const Settings& settings) {
  if (settings.aggregator == Aggregator::mean) {
    if (settings.buckets) refuse("plain averaging has no buckets; leave out `buckets`");
    return;
  }
  p.buckets = settings.buckets ? *settings.buckets : best_bucket_count(p);
  const int least = settings.allowed.too_few_buckets ? 1 : 2 * p.byzantine + 1;
  if (p.buckets < least || p.buckets > p.agents) {
    refuse("{} buckets break 2B < P <= M, so the median could be set at will; the nearest valid number is {}",
           p.buckets, std::clamp(p.buckets, least, p.agents));
  }
}

}  // namespace

bool Parameters::starts_in_range() const {
  return std::ranges::all_of(q0, [&](const Rational& q) { return abs(q) * (1 - discount) <= reward_bound; });
}

Rational reward_bound(const DiscountedMdp& mdp) {
  validate_sizes(mdp);
  const auto [least, most] = std::ranges::minmax(mdp.rewards);
  return greater<Rational>(-least, most);
}

Parameters resolve(const DiscountedMdp& mdp, const Settings& settings) {
  validate(mdp);
  Parameters p{.shape = mdp.shape,
               .agents = settings.agents,
               .samples = settings.samples,
               .byzantine = settings.byzantine,
               .discount = mdp.discount,
               .delta = settings.delta,
               .q0 = settings.q0,
               .has_own_aggregator = !settings.aggregator.is_built_in()};
  if (!is_inside_unit_interval(p.delta)) refuse("delta = {} is not in (0, 1)", to_text(p.delta));
  if (p.q0.empty()) p.q0.resize(mdp.shape.pairs());
  if (std::ssize(p.q0) != mdp.shape.pairs()) refuse("q0 needs one entry for each of {} pairs", mdp.shape.pairs());
  p.shape.mirror(p.q0);
  p.reward_bound = reward_bound(mdp);
  if (p.reward_bound > power(10, 100))
    refuse("a reward is past the limit of 1e100; `rescale_rewards` maps them to [0, 1]");
  check_population(p, settings);
  set_epochs(p, settings);
  set_buckets(p, settings);
  return p;
}

Real median_radius(const Parameters& p, const Real& delta) {
  const int sure = sure_buckets(p.buckets, p.byzantine);
  const int smallest = p.agents / p.buckets;
  return sqrt((log(Real(choose(p.buckets, sure))) + log(2 / delta)) / (2 * Real(sure) * smallest * p.epoch_length));
}

std::optional<Real> error_bound(const Parameters& p, const Real& first_error) {
  if (p.has_own_aggregator || !p.has_honest_majority() || p.alpha > 1 || !p.starts_in_range()) return std::nullopt;
  const Real width = 2 * p.discount * p.reward_bound / (1 - p.discount);
  const Real radius = median_radius(p, p.delta / (p.shape.pairs() * Real(p.epochs)));
  return first_error / (Real(p.agents) * p.samples) + width * radius / (1 - p.discount);
}

}  // namespace fedq::robust
