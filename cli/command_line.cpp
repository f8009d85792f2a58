#include <CLI/CLI.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "commands.hpp"

namespace fedq::cli {
namespace {

constexpr int any_number = 1 << 20;

/// What a command takes besides its options.
struct Words {
  std::string_view name;
  std::string_view help;
  int least = 1;
  int most = 1;
};

struct Command {
  std::string name;
  std::string help;
  bool (*run)(const Arguments&);
  Words words;
  std::string example;
};

std::vector<Command> commands() {
  const Words ids{"ID", "Claim ids or shell patterns (default: all)", 0, any_number};
  const Words model{"MDP", "A file, - for standard input, or a family such as random:H=5,S=3,A=2,seed=1"};
  return {
      {"check", "Judge the papers' claims", run_check, ids, "fedq check 'lemma-e.2*'"},
      {"claims", "List and explain the claims", run_claims, ids, "fedq claims lemma-5.3"},
      {"solve", "Solve a model exactly", run_solve, model, "fedq solve forest --discount 0.96"},
      {"export", "Print a model as fedq-mdp/1", run_export, model, "fedq export riverswim:S=6,H=10"},
      {"simulate", "Run a learner on a model", run_simulate, model,
       "fedq simulate random:H=5,S=3,A=2,seed=1 --agents 10 --episodes 1e15"},
      {"sweep",
       "Measure how results grow with one parameter",
       run_sweep,
       {"FAMILY", "A family such as trap:S=2,A=2,gap=1/100, a model file, or - for standard input"},
       "fedq sweep trap:S=2,A=2,gap=1/100 --over H=2,4,8 --episodes 1e15"},
      {"drive",
       "Test your implementation of an algorithm",
       run_drive,
       {"", "", 0, 0},
       "fedq drive --algorithm fedq-hoeffding -- python3 docs/examples/adapter.py"},
      {"verify",
       "Judge a trace against the papers' algorithms",
       run_verify,
       {"TRACE", "A fedq-trace/1 file, or - for standard input"},
       "fedq simulate riverswim:S=3,H=4 --episodes 1000 --trace - | fedq verify -"},
      {"vectors", "Write the test vectors", run_vectors, {"DIR", "Where to write"}, "fedq vectors vectors"},
      {"reproduce",
       "Rerun the papers' experiments",
       run_reproduce,
       {"DIR", "Where to write the figures and index.html"},
       "fedq reproduce figures --figure figure-3"},
      {"merge",
       "Join the shards of a check or a simulation",
       run_merge,
       {"SHARD", "The output of each --shard run", 1, any_number},
       "for k in 1 2; do fedq check eq-22 eq-75 --shard $k/2 > $k.shard; done; fedq merge 1.shard 2.shard"},
  };
}

bool takes_a_program(std::string_view command) {
  return command == "drive" || command == "check" || command == "simulate" || command == "sweep" || command == "merge";
}

/// CLI11's own footer is wrapped, which would break the example.
class Help final : public CLI::Formatter {
 public:
  explicit Help(Command command) : command_(std::move(command)) {}

  std::string make_help(const CLI::App* app, std::string /*name*/, CLI::AppFormatMode mode) const override {
    const auto& [name, help, least, most] = command_.words;
    std::string usage;
    std::string described;
    if (most > 0) {
      const std::string words = std::string(name) + (most > 1 ? "..." : "");
      usage = least > 0 ? fmt::format(" {}", words) : fmt::format(" [{}]", words);
      described = fmt::format("  {}  {}\n", name, help);
    }
    if (takes_a_program(command_.name)) {
      usage += most > 0 ? " [-- COMMAND...]" : " -- COMMAND...";
      described += fmt::format("  COMMAND  Your own learner, as a program; see docs/{}.md\n",
                               most > 0 ? "own-learner" : "verifying");
    }
    return fmt::format("{}\nUsage: fedq {} [OPTIONS]{}\n\n{}{}\nExample:\n  {}\n", command_.help, command_.name, usage,
                       described, make_groups(app, mode), command_.example);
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
  if (std::ssize(words) < command.words.least) refuse("{} is required; see --help", command.words.name);
  if (std::ssize(words) > command.words.most)
    refuse("the argument {} was not expected; see --help", quote(words[command.words.most]));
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
  for (const request::Setting& each : request::settings_of(command.name)) {
    const auto keep = [&arguments, each](const std::string& value) {
      arguments.set(each, value);
      if (each.repeats) arguments.traces.push_back(value);
    };
    if (each.value.empty()) {
      sub->add_flag_callback(option_name(each.name), [keep] { keep(""); }, std::string(each.help));
    } else {
      sub->add_option_function<std::string>(option_name(each.name), keep, std::string(each.help))
          ->trigger_on_parse(each.repeats)
          ->type_name(std::string(each.value));
    }
  }
}

}  // namespace

std::string with_options_named(std::string message) {
  if (message.find('`') == std::string::npos) return message;
  for (const Command& command : commands()) {
    for (const request::Setting& each : request::settings_of(command.name))
      boost::replace_all(message, fmt::format("`{}`", each.name), option_name(each.name));
  }
  boost::replace_all(message, "`learner`", "-- COMMAND");
  return message;
}

bool run_command_line(int argc, const char* const* argv) {
  CLI::App app(
      "The exact reference for federated Q-learning.\nStatus: 0 every verdict is acceptable, 1 one is not, 2 none was "
      "reached.",
      "fedq");
  app.set_version_flag("--version", fmt::format("fedq {}", version()));
  app.require_subcommand(0, 1);
  app.footer("Example:\n  fedq check");
  Arguments arguments;
  const std::vector<Command> all = commands();
  for (const Command& command : all) add_command(app, command, arguments);
  const std::span given(argv, argc);
  const auto separator =
      argc > 1 && takes_a_program(given[1]) ? std::ranges::find(given, std::string_view("--")) : given.end();
  if (separator != given.end()) {
    arguments.program.assign(separator + 1, given.end());
    if (arguments.program.empty()) refuse("give the command of a learner after --");
  }
  try {
    app.parse(static_cast<int>(separator - given.begin()), argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return true;
  } catch (const CLI::ParseError& error) {
    refuse("{}; see --help", error.what());
  }
  if (arguments.command.empty()) refuse("give a command; `fedq --help` lists them");
  return std::ranges::find(all, arguments.command, &Command::name)->run(arguments);
}

}  // namespace fedq::cli
