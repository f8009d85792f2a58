#include <CLI/CLI.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "arguments.hpp"
#include "commands.hpp"

namespace fedq::cli {
namespace {

struct Option {
  std::string name;
  std::string value;  // empty for a flag
  std::string help;
};
using Options = std::vector<Option>;

struct Command {
  std::string name;
  std::string help;
  Option word;
  int least_words;
  int most_words;
  std::vector<Options> groups;
  std::string example;
};

constexpr int any_number = 1 << 20;

std::vector<Command> commands() {
  const Option json{"--json", "", "Print JSON"};
  const Option junit{"--junit", "FILE", "Write JUnit XML"};
  const Option report{"--report", "DIR", "Write DIR/index.html"};
  const Option seed{"--seed", "N", "Seed of all randomness (default 0)"};
  const Option jobs{"--jobs", "N", "Threads (default: all cores); the result does not depend on it"};
  const Option shard{"--shard", "K/N", "Do part K of N, from 1, and print it for `fedq merge`"};
  const Option mdp{"MDP", "", "A file, - for standard input, or a family such as random:H=5,S=3,A=2,seed=1"};
  const Options model{{"--horizon", "H", "Make the model episodic, with H steps"},
                      {"--discount", "G", "Make the model discounted"},
                      {"--initial", "STATES", "Start evenly in these states: 3, 0,4,8 or uniform"},
                      {"--rescale-rewards", "", "Map the rewards onto [0, 1]"}};
  const Options learner{
      {"--algorithm", "NAME", "fedq-hoeffding (default), fedq-bernstein, ucb-hoeffding, ucb-bernstein or robust-fed-q"},
      {"--agents", "M", "Number of agents"},
      {"--episodes", "N", "Episodes per agent; the last round is completed"},
      {"--c", "X", "Bonus constant, c' for Bernstein (default: the proved one)"},
      {"--iota", "X", "Logarithmic factor (default: ln(2 S A H T1 / delta))"},
      {"--delta", "X", "Failure probability (default 0.01)"},
      {"--numbers", "KIND", "double (default) or exact"},
      {"--sampler", "NAME", "leap (default), step or exhaustive"},
      {"--paths", "N", "Number of sample paths"},
      {"--path", "I", "Only path I, from 0"},
      {"--samples", "T", "Robust Fed-Q: samples per agent and pair"},
      {"--byzantine", "B", "Robust Fed-Q: number of Byzantine agents"},
      {"--attack", "NAME", "Robust Fed-Q: worst (default), huge, flip, nan, edge, steer or none"},
      {"--attack-size", "X", "Robust Fed-Q: what `huge` sends, and where `steer` puts the mean (default 1e9)"},
      {"--buckets", "P", "Robust Fed-Q: number of buckets (default: the one of least bound)"},
      {"--c1", "X", "Robust Fed-Q: constant in the number of epochs (default 1)"},
      {"--aggregator", "NAME", "Robust Fed-Q: median-of-means (default) or mean"}};
  const Option allow_long{"--allow-long", "", "Go ahead with a run that would take an hour or more"};
  return {
      {"check",
       "Judge the papers' claims",
       {"ID", "", "Claim ids or shell patterns (default: all)"},
       0,
       any_number,
       {{{"--mdp", "MDP", "Judge on this model, and not on the built-in cases"},
         {"--trace", "FILE", "Judge on this trace's own tables"},
         {"--tolerance", "X", "How far a trace's tables are trusted (default 1e-9)"},
         {"--effort", "LEVEL", "quick (default) or full"},
         {"--search", "", "Also climb toward each claim's greatest ratio"},
         {"--case", "NAME", "Only this built-in case"},
         {"--at", "POINT", "Only this point of an arithmetic claim, such as H=1,t=3,k=16"},
         {"--strict", "", "Also fail on vacuous and undecided claims"},
         {"--save", "DIR", "Write each claim's counterexample, or else its worst case, as a model and a script"},
         json,
         junit,
         report,
         seed,
         jobs,
         shard,
         allow_long},
        model,
        learner},
       "fedq check 'lemma-e.2*'"},
      {"claims",
       "List and explain the claims",
       {"ID", "", "Claim ids or shell patterns (default: all)"},
       0,
       any_number,
       {{json, {"--markdown", "", "Print a Markdown table"}}},
       "fedq claims lemma-5.3"},
      {"solve", "Solve a model exactly", mdp, 1, 1, {{json}, model}, "fedq solve forest --discount 0.96"},
      {"export", "Print a model as fedq-mdp/1", mdp, 1, 1, {{json}, model}, "fedq export riverswim:S=6,H=10"},
      {"simulate",
       "Run a learner on a model",
       mdp,
       1,
       1,
       {{{"--trace", "FILE", "Write the path as a trace; - is standard output"},
         {"--csv", "FILE", "Write a row for each round; - is standard output"},
         {"--starts", "KIND", "random (default) or adversarial"},
         {"--speeds", "LIST", "Episodes that each agent plays in its turn, such as 1,3,2"},
         {"--max-rounds", "K", "Stop a path after K rounds"},
         json,
         seed,
         jobs,
         shard,
         allow_long},
        model,
        learner},
       "fedq simulate random:H=5,S=3,A=2,seed=1 --agents 10 --episodes 1e15"},
      {"verify",
       "Judge a trace against the papers' algorithms",
       {"TRACE", "", "A fedq-trace/1 file, or - for standard input"},
       1,
       1,
       {{{"--tolerance", "X", "Times max(1, |value|) (default 1e-9)"}, json, junit}},
       "fedq simulate riverswim:S=3,H=4 --episodes 1000 --trace - | fedq verify -"},
      {"vectors", "Write the test vectors", {"DIR", "", "Where to write"}, 1, 1, {}, "fedq vectors vectors"},
      {"reproduce",
       "Rerun the papers' experiments",
       {"DIR", "", "Where to write the figures and index.html"},
       1,
       1,
       {{{"--paths", "N", "Paths behind each curve (default 10)"},
         {"--figure", "NAME", "Only this figure, and no verdicts"},
         seed,
         jobs}},
       "fedq reproduce figures --figure figure-3"},
      {"merge",
       "Join the shards of a check or a simulation",
       {"SHARD", "", "The output of each --shard run"},
       1,
       any_number,
       {{json, junit, report, jobs}},
       "for k in 1 2; do fedq check eq-22 eq-75 --shard $k/2 > $k.shard; done; fedq merge 1.shard 2.shard"},
  };
}

/// CLI11's own footer is wrapped, which would break the example.
class Help final : public CLI::Formatter {
 public:
  explicit Help(Command command) : command_(std::move(command)) {}

  std::string make_help(const CLI::App* app, std::string /*name*/, CLI::AppFormatMode mode) const override {
    const std::string words = command_.word.name + (command_.most_words > 1 ? "..." : "");
    return fmt::format("{}\nUsage: fedq {} [OPTIONS] {}\n\n  {}  {}\n{}\nExample:\n  {}\n", command_.help,
                       command_.name, command_.least_words > 0 ? words : "[" + words + "]", command_.word.name,
                       command_.word.help, make_groups(app, mode), command_.example);
  }

 private:
  Command command_;
};

std::vector<std::string> checked_words(const Command& command, std::vector<std::string> words) {
  const auto separator = std::ranges::find(words, "--");
  const auto option = std::find_if(words.begin(), separator,
                                   [](const std::string& word) { return word.size() > 1 && word.front() == '-'; });
  if (option != separator) refuse("{} has no option {}; see --help", command.name, quote(*option));
  if (separator != words.end()) words.erase(separator);
  if (std::ssize(words) < command.least_words) refuse("{} is required; see --help", command.word.name);
  if (std::ssize(words) > command.most_words)
    refuse("the argument {} was not expected; see --help", quote(words[command.most_words]));
  return words;
}

void add_command(CLI::App& app, const Command& command, Arguments& arguments) {
  CLI::App* sub = app.add_subcommand(command.name, command.help);
  sub->formatter(std::make_shared<Help>(command));
  sub->callback([&arguments, sub, command] {
    arguments.command = command.name;
    arguments.words = checked_words(command, sub->remaining());
  });
  // CLI11 would take a shell pattern in square brackets for a list, so the words are read as what it leaves over.
  sub->allow_extras();
  for (const Options& group : command.groups) {
    for (const Option& option : group) {
      const auto keep = [&arguments, name = option.name](const std::string& value) { arguments.options[name] = value; };
      if (option.value.empty()) {
        sub->add_flag_callback(option.name, [keep] { keep(""); }, option.help);
      } else {
        sub->add_option_function<std::string>(option.name, keep, option.help)->type_name(option.value);
      }
    }
  }
}

}  // namespace

std::string with_options_named(std::string message) {
  for (const Command& command : commands()) {
    for (const Options& group : command.groups) {
      for (const Option& option : group)
        boost::replace_all(message, "`" + boost::replace_all_copy(option.name.substr(2), "-", "_") + "`", option.name);
    }
  }
  return message;
}

std::optional<Arguments> parse_command_line(int argc, const char* const* argv) {
  CLI::App app(
      "The exact reference for federated Q-learning.\nStatus: 0 every verdict is acceptable, 1 one is not, 2 none was "
      "reached.",
      "fedq");
  app.set_version_flag("--version", std::string("fedq ") + version);
  app.require_subcommand(0, 1);
  app.footer("Example:\n  fedq check");
  Arguments arguments;
  for (const Command& command : commands()) add_command(app, command, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    refuse("{}; see --help", error.what());
  }
  if (arguments.command.empty()) refuse("give a command; `fedq --help` lists them");
  return arguments;
}

}  // namespace fedq::cli
