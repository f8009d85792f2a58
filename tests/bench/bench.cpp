#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "fedq/catalogue.hpp"
#include "fedq/core/parallel.hpp"
#include "fedq/episodic/exhaustive.hpp"
#include "fedq/episodic/fedq.hpp"
#include "fedq/episodic/simulation.hpp"
#include "fedq/mdp/file.hpp"
#include "fedq/number/interval.hpp"
#include "fedq/oracle/verify.hpp"
#include "fedq/robust/simulation.hpp"

// Each row gives the time for one unit of work, and how many times faster that is than the row's baseline. A command is
// timed by the CPU time of its whole process.
namespace {

using namespace fedq;

/// Prints each row against its baseline, which has run before it.
class Ratios : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override {
    fmt::print("{:<52} {:>11} {:>8}  {}\n", "work", "seconds", "MB", "speed against baseline");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const auto counter = [&](const char* name, double otherwise) {
        return run.counters.contains(name) ? run.counters.at(name).value : otherwise;
      };
      const double seconds = run.real_accumulated_time / static_cast<double>(run.iterations) / counter("units", 1);
      seconds_[run.run_name.function_name] = seconds;
      const auto baseline = seconds_.find(run.report_label);
      fmt::print(
          "{:<52} {:>11.3g} {:>8}  {}\n", run.run_name.function_name, seconds,
          counter("MB", 0) > 0 ? fmt::format("{:.0f}", counter("MB", 0)) : "",
          baseline == seconds_.end() ? "" : fmt::format("{:.3g} x {}", baseline->second / seconds, baseline->first));
      std::fflush(stdout);
    }
  }

 private:
  std::map<std::string, double> seconds_;
};

/// `prepare` returns the work, which returns how many units it did.
void library(const std::string& name, const std::string& baseline, const std::invocable auto& prepare) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    const auto work = prepare();
    double units = 0;
    while (state.KeepRunning()) units += static_cast<double>(work());
    state.counters["units"] = units / static_cast<double>(state.iterations());
    state.SetLabel(baseline);
  })->MinTime(0.15);
}

rusage run_shell(const std::string& line) {
  const pid_t child = fork();
  if (child == 0)
    _exit(execlp("sh", "sh", "-c",
                 fmt::format("fedq() {{ '{}' \"$@\"; }}; ({}) >/dev/null", FEDQ_PROGRAM, line).c_str(), nullptr));
  int status = 1;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  if (status != 0) throw std::runtime_error("this failed: " + line);
  return usage;
}

void command(const std::string& name, const std::string& baseline, const std::string& line, double units = 1,
             const std::string& setup = ":") {
  benchmark::RegisterBenchmark(
      name.c_str(),
      [=](benchmark::State& state) {
        run_shell(setup);
        while (state.KeepRunning()) {
          const rusage usage = run_shell(line);
          state.SetIterationTime(static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                                 1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec));
          state.counters["MB"] = static_cast<double>(usage.ru_maxrss) / 1024;
        }
        state.counters["units"] = units;
        state.SetLabel(baseline);
      })
      ->UseManualTime()
      ->MinTime(0.15);
}

Settings paper(int agents, double episodes, const Algorithm& algorithm = {}) {
  return {.algorithm = algorithm, .agents = agents, .episodes = static_cast<Count>(episodes), .c = 2, .iota = 1};
}

template <Ordered Number>
void paths(const std::string& name, const std::string& baseline, const std::string& model, const Settings& settings,
           Count Totals<Number>::* unit, Sampling sampling = Sampling::leap) {
  library(name, baseline, [=] {
    return [=, simulation = std::make_shared<Simulation<Number>>(episodic(load_mdp(model).mdp), settings, sampling),
            path = std::make_shared<int>()] { return simulation->play(Random(0, ++*path)).*unit; };
  });
}

void add_samplers() {
  struct Work {
    std::string model;
    int agents;
    double episodes;
    double stepped;  // the step sampler's cost per episode does not fall beyond this
  };
  for (const auto& [model, agents, episodes, stepped] : {Work{"random:H=2,S=2,A=2,seed=1", 10, 1e7, 1e6},
                                                         {"random:H=5,S=3,A=2,seed=1", 10, 1e7, 1e6},
                                                         {"random:H=10,S=5,A=5,seed=1", 10, 1e7, 2e6},
                                                         {"random:H=5,S=20,A=4,seed=1", 4, 1e7, 4e6},
                                                         {"riverswim:S=6,H=40", 2, 1e5, 1e5},
                                                         {"random:H=2,S=200,A=2", 2, 1e6, 1e6},
                                                         {"grid:N=12,H=12", 3, 1e5, 1e5},
                                                         {"random:H=3,S=3,A=3", 1000, 1e4, 1e4}}) {
    const std::string name = fmt::format("{} M={}", model, agents);
    paths<double>("episode/step/" + name, "", model, paper(agents, stepped), &Totals<double>::episodes, Sampling::step);
    paths<double>("episode/leap/" + name, "episode/step/" + name, model, paper(agents, episodes),
                  &Totals<double>::episodes);
  }
  paths<double>("episode/ucb/random:H=2,S=2,A=2,seed=1", "episode/step/random:H=2,S=2,A=2,seed=1 M=10",
                "random:H=2,S=2,A=2,seed=1", paper(1, 1e6, Algorithm::ucb_hoeffding), &Totals<double>::episodes);
}

void add_numbers() {
  const std::string model = "random:H=3,S=3,A=2,seed=1";
  paths<double>("round/double", "", model, paper(4, 1e6), &Totals<double>::rounds);
  paths<double>("round/double/bernstein", "round/double", model, paper(4, 1e6, Algorithm::fedq_bernstein),
                &Totals<double>::rounds);
  paths<Rational>("round/rational", "round/double", model, paper(4, 1e6), &Totals<Rational>::rounds);
  library("round/interval", "round/double", [=] {
    return [mdp = episodic(load_mdp(model).mdp)] {
      const Simulation<double> simulation(mdp, paper(4, 1e6));
      FedQ<Interval> replay(mdp, simulation.parameters());
      auto run = simulation.start(Random(0));
      while (!run.is_over()) {
        const Counts& counts = run.play_round();
        replay.server.follow(run.policy());
        replay.learn(counts);
      }
      return run.totals().rounds;
    };
  });
  library("round/all claims", "round/double", [=] {
    const claims::Case on{
        "", episodic(load_mdp(model).mdp), {.agents = 4, .episodes = 1'000'000}, claims::Method::sampled, 1};
    std::vector<claims::Claim> on_paths = catalogue();
    std::erase_if(on_paths, [](const claims::Claim& claim) { return !claim.is_on(claims::Path::kind); });
    return [on, on_paths, rounds = sample_path(on, 0, 0).length()] {
      benchmark::DoNotOptimize(claims::check({.claims = on_paths, .cases = {on}}));
      return rounds;
    };
  });
  library("exact law/12 episodes", "", [] {
    return
        [] { return !exact_law(episodic(load_mdp("random:H=2,S=2,A=2,seed=1").mdp), {.episodes = 12}).rounds.empty(); };
  });
}

void add_rivals() {
  for (const std::string model : {"random:H=5,S=3,A=2,seed=1", "random:H=5,S=20,A=4,seed=1"}) {
    const std::string baseline = "round/fedq-hoeffding/" + model;
    for (const auto name :
         {Algorithm::fedq_hoeffding, Algorithm::fedq_advantage, Algorithm::fed_ucbvi, Algorithm::byzan_ucbvi}) {
      paths<double>(fmt::format("round/{}/{}", name, model), name == Algorithm::fedq_hoeffding ? "" : baseline, model,
                    {.algorithm = name, .agents = 10, .episodes = 1'000'000'000'000}, &Totals<double>::rounds);
    }
  }
}

void add_commands() {
  const std::string deep = "fedq simulate random:H=5,S=3,A=2,seed=1 --agents 10 --c 2 --iota 1";
  command("fedq/start", "", "fedq --version");
  command("fedq/claims", "fedq/start", "fedq claims");
  command("fedq/simulate/(2,2,2) 1e7, of 100 paths", "",
          "fedq simulate random:H=2,S=2,A=2,seed=1 --agents 10 --c 2 --iota 1 --episodes 1e7 --paths 100 --jobs 1",
          100);
  command("fedq/simulate/(5,3,2) 1e7", "", deep + " --episodes 1e7");
  command("fedq/simulate/(5,3,2) 1e15", "fedq/simulate/(5,3,2) 1e7", deep + " --episodes 1e15");
  command("fedq/simulate/(5,3,2) 1e15 --csv", "fedq/simulate/(5,3,2) 1e15", deep + " --episodes 1e15 --csv rounds.csv");
  command("fedq/simulate/(5,3,2) 1e15 --trace", "fedq/simulate/(5,3,2) 1e15",
          deep + " --episodes 1e15 --trace counts.jsonl");
  command("fedq/simulate/ucb, 1e7 rounds", "",
          "fedq simulate random:H=5,S=3,A=2,seed=1 --algorithm ucb-hoeffding --episodes 1e7");
  const std::string robust =
      "fedq simulate random:S=10,A=5 --discount 1/2 --agents 1000 --byzantine 100 --samples 25000";
  command("fedq/simulate/robust c1=1", "", robust);
  command("fedq/simulate/robust c1=10", "fedq/simulate/robust c1=1", robust + " --c1 10");

  for (const auto& [name, run] :
       {std::pair{"counts", deep + " --episodes 1e15"},
        {"episodes", deep + " --episodes 1e4"},
        {"ucb", "fedq simulate random:H=2,S=2,A=2 --algorithm ucb-bernstein --episodes 1e5"},
        {"robust", "fedq simulate random:S=10,A=5 --discount 1/2 --agents 100 --byzantine 10"}}) {
    const std::string file = fmt::format("{}.jsonl", name);
    const std::string setup = fmt::format("{} --trace {}", run, file);
    const std::string loads = fmt::format("json.loads/{}", name);
    command(loads, "", fmt::format(R"(python3 -c 'import json; all(map(json.loads, open("{}"))) ')", file), 1, setup);
    command(fmt::format("fedq/verify/{}", name), loads, "fedq verify " + file, 1, setup);
  }
  command("fedq/check --trace", "fedq/verify/counts",
          "fedq check 'lemma-f*' 'lemma-e.1*' x2-rounds --trace counts.jsonl", 1,
          deep + " --episodes 1e15 --trace counts.jsonl");

  const std::string table =
      "fedq export riverswim:S=500,H=100 > river.json; fedq export random:H=5,S=200,A=2 > dense.json";
  std::ofstream("solve.py") << R"(import json, sys
from fractions import Fraction as F
m = json.load(open(sys.argv[1]))
pairs = lambda row: [(int(s), F(p)) for s, p in (row.items() if isinstance(row, dict) else enumerate(row))]
timed = isinstance(m["rewards"][0][0], list)
tables = [[[(F(r), pairs(p)) for r, p in zip(*s)] for s in zip(*step)]
          for step in (zip(m["rewards"], m["transitions"]) if timed else [(m["rewards"], m["transitions"])])]
v = [0] * len(tables[0])
for h in reversed(range(m["horizon"])):
    q = [[r + sum(p * v[s] for s, p in row) for r, row in state] for state in tables[h if timed else 0]]
    v = [max(row) for row in q]
    gap = min([best - x for best, row in zip(v, q) for x in row if x != best], default=None)
)";
  for (const std::string name : {"river", "dense"}) {
    command("fractions/" + name, "", "python3 solve.py " + name + ".json", 1, table);
    command("fedq/solve/" + name, "fractions/" + name, "fedq solve " + name + ".json", 1, table);
    command("fedq/solve --json/" + name, "fractions/" + name, "fedq solve --json " + name + ".json", 1, table);
  }
  command("fedq/export/dense", "fedq/solve/dense", "fedq export dense.json", 1, table);
  command("fedq/solve/discounted, 100 dense states", "", "fedq solve random:S=100,A=3 --discount 0.99");
  command("fedq/vectors", "", "fedq vectors vectors");
  command("fedq/merge/10,000 paths", "", "fedq merge 1 2", 1,
          "for k in 1 2; do fedq simulate random:H=1,S=1,A=2 --paths 1e4 --shard $k/2 > $k; done");
  command("fedq/check", "", "fedq check");
  command("fedq/reproduce", "", "fedq reproduce figures");
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const std::filesystem::path scratch = std::filesystem::temp_directory_path() / fmt::format("fedq-bench-{}", getpid());
  std::filesystem::create_directory(scratch);
  std::filesystem::current_path(scratch);
  add_commands();  // first, while this process is small: a child starts with its parent's memory
  add_samplers();
  add_numbers();
  add_rivals();
  Ratios ratios;
  with_jobs(1, [&] { benchmark::RunSpecifiedBenchmarks(&ratios); });
  std::filesystem::remove_all(scratch);
}
