#include "fedq/request/table.hpp"

#include <map>

namespace fedq::request {

std::vector<Setting> settings_of(std::string_view command) {
  using namespace setting;
  const std::vector<Setting> learner{agents,  episodes,   c,         iota,   delta,       numbers,
                                     sampler, samples,    byzantine, attack, attack_size, buckets,
                                     c1,      aggregator, n0,        alpha,  timeout};
  const std::map<std::string_view, std::vector<std::vector<Setting>>> groups{
      {"check",
       {{mdp,  trace, tolerance, effort, search, case_name, at,    strict, expect, waive,
         save, json,  junit,     report, seed,   jobs,      shard, starts, speeds, allow_long},
        of_models,
        {algorithm, paths, path},
        learner}},
      {"claims", {{json, markdown}}},
      {"solve", {{json}, of_models}},
      {"export", {{json}, of_models}},
      {"simulate",
       {{trace_out, csv, starts, speeds, max_rounds, json, seed, jobs, shard, allow_long},
        of_models,
        {algorithm, paths, path},
        learner}},
      {"sweep",
       {{over, algorithms, sweep_paths, sweep_csv, sweep_report, starts, speeds, max_rounds, json, seed, jobs,
         allow_long},
        of_models,
        learner}},
      {"verify", {{verify_tolerance, verify_strict, json, junit}}},
      {"drive", {{driven_algorithm, mode, max_visits, verify_tolerance, timeout, save_failure, seed, json, junit}}},
      {"vectors", {}},
      {"reproduce", {{figure_paths, figure, seed, jobs}}},
      {"merge", {{expect, json, junit, report, jobs, timeout}}},
  };
  std::vector<Setting> all;
  for (const std::vector<Setting>& group : groups.at(command)) all.insert(all.end(), group.begin(), group.end());
  return all;
}

}  // namespace fedq::request
