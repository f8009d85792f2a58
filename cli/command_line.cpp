#include <CLI/CLI.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "arguments.hpp"
#include "commands.hpp"

namespace fedq::cli {
namespace {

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
  using namespace option;
  const Option model_word{"MDP", "", "A file, - for standard input, or a family such as random:H=5,S=3,A=2,seed=1"};
  const Options model(of_models.begin(), of_models.end());
  const Options learner{algorithm, agents,  episodes,  c,      iota,        delta,   numbers, sampler,   paths,
                        path,      samples, byzantine, attack, attack_size, buckets, c1,      aggregator};
  return {
      {"check",
       "Judge the papers' claims",
       {"ID", "", "Claim ids or shell patterns (default: all)"},
       0,
       any_number,
       {{mdp, trace, tolerance, effort, search, case_name, at, strict, save, json, junit, report, seed, jobs, shard,
         allow_long},
        model,
        learner},
       "fedq check 'lemma-e.2*'"},
      {"claims",
       "List and explain the claims",
       {"ID", "", "Claim ids or shell patterns (default: all)"},
       0,
       any_number,
       {{json, markdown}},
       "fedq claims lemma-5.3"},
      {"solve", "Solve a model exactly", model_word, 1, 1, {{json}, model}, "fedq solve forest --discount 0.96"},
      {"export", "Print a model as fedq-mdp/1", model_word, 1, 1, {{json}, model}, "fedq export riverswim:S=6,H=10"},
      {"simulate",
       "Run a learner on a model",
       model_word,
       1,
       1,
       {{trace_out, csv, starts, speeds, max_rounds, json, seed, jobs, shard, allow_long}, model, learner},
       "fedq simulate random:H=5,S=3,A=2,seed=1 --agents 10 --episodes 1e15"},
      {"verify",
       "Judge a trace against the papers' algorithms",
       {"TRACE", "", "A fedq-trace/1 file, or - for standard input"},
       1,
       1,
       {{verify_tolerance, json, junit}},
       "fedq simulate riverswim:S=3,H=4 --episodes 1000 --trace - | fedq verify -"},
      {"vectors", "Write the test vectors", {"DIR", "", "Where to write"}, 1, 1, {}, "fedq vectors vectors"},
      {"reproduce",
       "Rerun the papers' experiments",
       {"DIR", "", "Where to write the figures and index.html"},
       1,
       1,
       {{figure_paths, figure, seed, jobs}},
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
    const std::string words = std::string(command_.word.name) + (command_.most_words > 1 ? "..." : "");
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
    for (const Option& each : group) {
      const std::string name(each.name);
      const std::string help(each.help);
      const auto keep = [&arguments, name](const std::string& value) { arguments.options[name] = value; };
      if (each.value.empty()) {
        sub->add_flag_callback(name, [keep] { keep(""); }, help);
      } else {
        sub->add_option_function<std::string>(name, keep, help)->type_name(std::string(each.value));
      }
    }
  }
}

}  // namespace

std::string with_options_named(std::string message) {
  if (message.find('`') == std::string::npos) return message;
  for (const Command& command : commands()) {
    for (const Options& group : command.groups) {
      for (const Option& each : group)
        boost::replace_all(message, "`" + boost::replace_all_copy(std::string(each.name.substr(2)), "-", "_") + "`",
                           each.name);
    }
  }
  return message;
}

std::optional<Arguments> parse_command_line(int argc, const char* const* argv) {
  CLI::App app(
      "The exact reference for federated Q-learning.\nStatus: 0 every verdict is acceptable, 1 one is not, 2 none was "
      "reached.",
      "fedq");
  app.set_version_flag("--version", fmt::format("fedq {}", version()));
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
