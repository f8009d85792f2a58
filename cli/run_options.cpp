#include "run_options.hpp"

#include "learner_options.hpp"

namespace fedq::cli {
namespace {

/// The options that would shorten a run.
std::string remedy(const Mdp& mdp, const reports::RunRequest& run) {
  const bool exact = run.overrides.method == claims::Method::exact;
  if (std::holds_alternative<DiscountedMdp>(mdp))
    return exact ? "use --numbers double" : "lower --paths, --agents, --c1 or --discount";
  return fmt::format("lower --episodes or --paths, stop early with --max-rounds{}{}",
                     exact ? ", use --numbers double" : "",
                     run.sampling == Sampling::step ? ", use --sampler leap" : "");
}

}  // namespace

reports::RunRequest read_run(const Mdp& mdp, const Arguments& arguments, Count default_paths) {
  const Count first = arguments.get(option::path).value_or(0);
  reports::RunRequest run{.overrides = read_overrides(arguments),
                          .seed = arguments.seed(),
                          .first = first,
                          .end = first + arguments.get(option::paths).value_or(default_paths),
                          .schedule = {.speeds = arguments.get(option::speeds)},
                          .has_worst_starts = arguments.get(option::starts) == 1,
                          .most_rounds = arguments.get(option::max_rounds).value_or(limits::steps)};
  if (run.overrides.method == claims::Method::exhaustive) {
    arguments.forbid({option::trace, option::path, option::shard}, "to the exhaustive sampler");
  } else if (const auto index = arguments.get(option::sampler)) {
    run.sampling = static_cast<Sampling>(*index);
  }
  for (const Option& each : Options{option::starts, option::speeds, option::max_rounds}) {
    if (const auto value = arguments.text(each)) run.shown.emplace_back(each.name.substr(2), *value);
  }
  run.approve = [&arguments, cure = remedy(mdp, run)](double seconds) { require_affordable(seconds, cure, arguments); };
  return run;
}

}  // namespace fedq::cli
