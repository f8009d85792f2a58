#include "budget.hpp"
#include "fedq/claims/case.hpp"
#include "fedq/core/error.hpp"
#include "fedq/core/parallel.hpp"

namespace fedq::claims {
namespace {

/// Past this a learner in rationals takes hundreds of megabytes, and the budget allows it one episode.
constexpr int most_triples_in_rationals = 200'000;

template <std::copyable Value>
void take(const std::optional<Value>& given, auto& target) {
  if (given) target = Value(*given);
}

/// Gives the algorithm its own parameters, and drops those that the case had for another algorithm.
void take_own(const Overrides& overrides, Settings& settings) {
  const Algorithm& algorithm = settings.algorithm;
  if (!algorithm->has("c")) settings.c = overrides.c;
  if (!algorithm->has("iota")) settings.iota = overrides.iota;
  std::erase_if(settings.own, [&](const auto& given) { return overrides.algorithm && !algorithm->has(given.first); });
  for (const auto& [name, value] : overrides.own) settings.own[name] = value;
  if (overrides.attack && algorithm->has("attack")) settings.own["attack"] = *overrides.attack;
  if (!overrides.byzantine || !algorithm->has("byzantine")) return;
  settings.own["byzantine"] = Rational(*overrides.byzantine);
  if (!overrides.agents && overrides.speeds.empty())
    settings.agents = std::max(settings.agents, 3 * *overrides.byzantine + 1);
}

std::vector<Method> methods_for(const Overrides& overrides) {
  if (overrides.method) return {*overrides.method};
  // Without rationals the short case is sampled too, and at a given length it would repeat the other.
  if (overrides.episodes && overrides.algorithm && !std::get<Factory<Rational>>((*overrides.algorithm)->factories))
    return {Method::sampled};
  return {Method::sampled, Method::exact};
}

std::string label(std::string_view learner, int agents, std::string_view length, Method method) {
  constexpr std::array suffixes{"", ", exact", ", exhaustive"};
  return fmt::format("{}, M={}, {}{}", learner, agents, length, suffixes.at(static_cast<std::size_t>(method)));
}

/// An aggregator of the user's own takes each case's buckets as they are.
bool resets_buckets(const Overrides& overrides) { return overrides.aggregator && overrides.aggregator->is_built_in(); }

void check_size(const Mdp& mdp) {
  constexpr std::string_view reason = "the claims keep a model and its solution in exact numbers";
  const Tables<Rational>& tables = tables_of(mdp);
  validate(tables);
  const Count entries = std::max<Count>(tables.shape.triples(), tables.probabilities());
  if (entries > limits::entries_on_trial) {
    refuse("{}, and a table of {} entries is past the limit of {}; use a smaller model or a shorter `horizon`", reason,
           entries, limits::entries_on_trial);
  }
  const auto* episodic = std::get_if<EpisodicMdp>(&mdp);
  if (episodic == nullptr) return;
  require_unit_rewards(*episodic);
  if (const double gigabytes = solution_gigabytes(*episodic); gigabytes > limits::gigabytes_on_trial) {
    refuse("{}, and a solution of about {:.2g} GB is past the limit of {}; use a shorter `horizon`", reason, gigabytes,
           limits::gigabytes_on_trial);
  }
}

AnyCase labelled(Case of, std::optional<bool> only_streaming) {
  of.name =
      label(of.settings.algorithm->name, of.settings.agents,
            fmt::format("N={:g}{}", static_cast<double>(of.settings.episodes), schedule_words(of, ", ")), of.method);
  AnyCase any = std::move(of);
  any.only_streaming = only_streaming;
  return any;
}

/// The case at a length that can be kept whole. If that is shorter, then also at its own for the claims that stream.
std::vector<AnyCase> at_fitting_lengths(Case own, const Overrides& overrides) {
  Case kept = own;
  adapt(overrides, kept);
  apply(overrides, own);
  own.is_long = true;
  kept.is_long = overrides.episodes.has_value();
  if (own.method != Method::sampled || kept.settings.episodes >= own.settings.episodes || !fits_windows(own))
    return {labelled(kept, std::nullopt)};
  return {labelled(own, true), labelled(kept, false)};
}

std::vector<AnyCase> episodic_cases(const EpisodicMdp& mdp, const Overrides& overrides) {
  std::vector<Case> cases;
  const SolvedPointer solution = solved(mdp);
  const auto add = [&](const Algorithm& algorithm, int agents, Method method) {
    const Count episodes = method == Method::sampled ? 100'000 : (method == Method::exact ? 300 : 4);
    cases.emplace_back(Case{.mdp = mdp,
                            .settings = {.algorithm = algorithm, .agents = agents, .episodes = episodes},
                            .method = method,
                            .solved = solution});
  };
  for (const Method method : methods_for(overrides)) {
    if (method == Method::exact && !overrides.method && mdp.shape.triples() > most_triples_in_rationals) continue;
    const Algorithm first = overrides.algorithm.value_or(Algorithm::fedq_hoeffding);
    add(first, first->properties.one_agent ? 1 : 2, method);
    if (!overrides.algorithm) add(Algorithm::fedq_bernstein, 2, method);
    if (!overrides.agents && !overrides.byzantine && overrides.speeds.empty() && !first->properties.one_agent)
      add(first, 1, method);
  }
  std::vector<std::vector<AnyCase>> fitted(cases.size());
  in_parallel(std::ssize(cases), [&](Count i) { fitted[i] = at_fitting_lengths(cases[i], overrides); });
  std::vector<AnyCase> all;
  for (const auto& some : fitted) all.insert(all.end(), some.begin(), some.end());
  return all;
}

std::vector<AnyCase> robust_cases(const DiscountedMdp& mdp, const Overrides& overrides) {
  std::vector<AnyCase> cases;
  for (const Method method : methods_for(overrides)) {
    const int agents =
        overrides.agents.value_or(std::max(method == Method::sampled ? 20 : 5, 4 * overrides.byzantine.value_or(0)));
    for (const int byzantine : {agents / 5, 0}) {
      RobustCase made{.mdp = mdp,
                      .settings = {.agents = agents, .samples = 1'000'000'000, .byzantine = byzantine},
                      .method = method};
      if (byzantine > 0 && !overrides.byzantine && !resets_buckets(overrides)) made.settings.buckets = 4 * byzantine;
      adapt(overrides, made);
      made.name = label(fmt::format("robust-fed-q, B={}", made.settings.byzantine), agents,
                        fmt::format("T={:g}", static_cast<double>(made.settings.samples)), method);
      cases.emplace_back(std::move(made));
      if (overrides.byzantine || byzantine == 0) break;
    }
  }
  return cases;
}

}  // namespace

bool Overrides::fix_the_runs() const {
  return agents || episodes || delta || method || paths || samples || byzantine || buckets || resets_buckets(*this) ||
         starts || !speeds.empty();
}

bool Overrides::is_empty() const {
  return !(fix_the_runs() || algorithm || c || iota || !own.empty() || variant || attack || attack_size || c1 ||
           aggregator || own_attack);
}

void apply(const Overrides& overrides, Case& to) {
  Settings& settings = to.settings;
  take(overrides.algorithm, settings.algorithm);
  if (settings.algorithm->properties.one_agent) settings.agents = 1;
  take(overrides.starts, to.starts);
  if (!overrides.speeds.empty()) {
    to.speeds = overrides.speeds;
    settings.agents = static_cast<int>(to.speeds.size());
    if (const int agents = overrides.agents.value_or(settings.agents); agents != settings.agents)
      refuse("give one positive speed for each of the {} agents", agents);
  }
  take(overrides.agents, settings.agents);
  take(overrides.episodes, settings.episodes);
  take(overrides.c, settings.c);
  take(overrides.iota, settings.iota);
  take(overrides.delta, settings.delta);
  take(overrides.variant, settings.variant);
  take_own(overrides, settings);
  to.tuning_waived |= overrides.c || overrides.iota || !overrides.own.empty();
  const bool is_scheduled = overrides.starts == StartRule::adversarial || !overrides.speeds.empty();
  if (overrides.method == Method::exhaustive && !is_scheduled) {  // which knows no schedule
    to.starts = StartRule::random;
    to.speeds.clear();
  }
  if (overrides.agents || overrides.episodes || overrides.delta || overrides.variant || is_scheduled ||
      !settings.algorithm->properties.paper_rate || settings.algorithm->properties.one_agent) {
    to.paths = 0;  // the case may now be of any size
    if (to.method == Method::exhaustive) to.method = Method::exact;
  }
  take(overrides.method, to.method);
  take(overrides.paths, to.paths);
}

void apply(const Overrides& overrides, RobustCase& to) {
  if (overrides.algorithm && (*overrides.algorithm)->has("byzantine")) {  // the adversary is that algorithm's
    Overrides rest = overrides;
    rest.algorithm.reset();
    rest.byzantine.reset();
    rest.attack.reset();
    return apply(rest, to);
  }
  robust::Settings& settings = to.settings;
  if (overrides.agents || overrides.byzantine || resets_buckets(overrides)) {
    const int agents = overrides.agents.value_or(settings.agents);
    settings.byzantine = static_cast<int>(Count{settings.byzantine} * agents / checked_agents(settings.agents, 1));
    if (agents != settings.agents || overrides.byzantine || resets_buckets(overrides)) settings.buckets.reset();
    settings.agents = agents;
  }
  if (overrides.agents || overrides.byzantine) to.paths = 0;  // the case may now be of any size
  take(overrides.samples, settings.samples);
  take(overrides.byzantine, settings.byzantine);
  take(overrides.buckets, settings.buckets);
  take(overrides.c1, settings.c1);
  take(overrides.aggregator, settings.aggregator);
  take(overrides.delta, settings.delta);

  if (overrides.own_attack) {
    settings.attack = *overrides.own_attack;
  } else if (overrides.attack || overrides.attack_size) {
    settings.attack = robust::make_attack(overrides.attack.value_or(settings.attack.name()),
                                          overrides.attack_size.value_or(settings.attack.size));
  }
  if (overrides.method) to.method = std::min(*overrides.method, Method::exact);
  take(overrides.paths, to.paths);
}

std::vector<AnyCase> cases_on(const Mdp& mdp, const Overrides& overrides) {
  check_size(mdp);
  if (const auto* episodic = std::get_if<EpisodicMdp>(&mdp)) return episodic_cases(*episodic, overrides);
  return robust_cases(std::get<DiscountedMdp>(mdp), overrides);
}

}  // namespace fedq::claims
