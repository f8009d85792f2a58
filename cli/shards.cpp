#include "shards.hpp"

#include <fmt/ranges.h>

#include <boost/crc.hpp>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "fedq/io/input.hpp"
#include "fedq/number/text.hpp"

namespace fedq::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view format = "fedq-shard/1";
constexpr int most_shards = 1'000'000;

void add_to_checksum(std::uint32_t& checksum, const std::string& line) {
  boost::crc_32_type crc(checksum);
  crc.process_bytes(line.data(), line.size());
  checksum = crc.get_interim_remainder();
}

std::string last_line(std::uint32_t checksum) { return fmt::format(R"({{"checksum":{}}})", checksum); }

/// Calls `take` with each line but the last, the first included.
void read_shard(const std::string& name, const std::function<void(const std::string&)>& take) {
  std::ifstream file = io::open_input(name);
  std::uint32_t checksum = 0;
  for (std::string line; io::read_text(file, name, '\n', line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (line == last_line(checksum) && (file >> std::ws).eof()) return;
    add_to_checksum(checksum, line);
    take(line);
  }
  refuse("{}: not a whole shard; it was cut off or changed, or is not the output of --shard", name);
}

Json first_line(const std::string& name) {
  std::string first;
  read_shard(name, [&](const std::string& line) { first = first.empty() ? line : first; });
  Json json = Json::parse(first, nullptr, false);
  if (!json.is_object() || json["format"] != format || json["version"] != version())
    refuse("{}: not a shard of fedq {}", name, version());
  return json;
}

}  // namespace

std::optional<Shard> read_shard_option(const Arguments& arguments) {
  const auto text = arguments.text(option::shard);
  if (!text) return std::nullopt;
  arguments.forbid({option::trace, option::csv, option::junit, option::report, option::save, option::expect},
                   "to a shard; `fedq merge` takes --junit and --report, and --expect");
  return request::for_setting(option::shard, [&] {
    const std::size_t slash = text->find('/');
    if (slash == std::string::npos) refuse("{} is not K/N", quote(*text));
    const Count count = parse_count(text->substr(slash + 1), 1, most_shards);
    return Shard{static_cast<int>(parse_count(text->substr(0, slash), 1, count)) - 1, static_cast<int>(count)};
  });
}

Whole::Whole(Arguments given, const std::optional<std::string>& source) : arguments(std::move(given)) {
  if (source) model = model_of(arguments.request(), *source);
}

request::Request Whole::request(Progress progress) const {
  request::Request made = arguments.request(std::move(progress));
  made.model = model;
  if (model) std::ranges::for_each(option::of_models, [&](const auto& applied) { made.settings.erase(applied); });
  return made;
}

ShardWriter::ShardWriter(const Whole& whole, Shard shard) {
  request::Settings settings = settled(whole.arguments.request(), whole.arguments.command).settings;
  for (const auto& own : request::Group{option::shard, option::jobs, option::allow_long, option::timeout})
    settings.erase(own);
  settings.set(option::seed, std::to_string(settings.seed()));
  // The model itself is compared, so its file may have another name on another machine.
  if (settings.has(option::mdp)) settings.set(option::mdp, "-");
  Json options = Json::object();
  for (const auto& [name, value] : settings.values) options[option_name(name)] = value;
  const bool is_check = whole.arguments.command == "check";
  Json run{{"command", whole.arguments.command},
           {"words", is_check ? whole.arguments.words : std::vector<std::string>()},
           {"options", options},
           {"shards", shard.count}};
  if (!whole.arguments.program.empty()) run["program"] = whole.arguments.program;
  if (whole.model) run.update({{"mdp", to_json(whole.model->mdp)}, {"notes", whole.model->notes}});
  const Json line{{"format", format}, {"version", version()}, {"shard", shard.index + 1}, {"run", run}};
  write(line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

void ShardWriter::write(const std::string& line) {
  add_to_checksum(checksum_, line.substr(0, line.size() - 1));
  io::print(line);
}

void ShardWriter::finish() const { io::print(last_line(checksum_) + '\n'); }

ShardSet::ShardSet(const std::vector<std::string>& files) {
  const Json run = first_line(files.front()).at("run");
  const int count = run.at("shards");
  for (const std::string& name : files) {
    const Json line = first_line(name);
    if (const Json changes = Json::diff(run, line.at("run")); !changes.empty()) {
      refuse("{} and {} are shards of different runs: they differ in {}", files.front(), name,
             quote(changes[0]["path"].get<std::string>().substr(1)));
    }
    const auto [other, is_new] = files_.emplace(line.at("shard"), name);
    if (!is_new) refuse("{} and {} are both shard {}/{}", other->second, name, other->first, count);
  }
  for (int shard = 1; shard <= count; ++shard) {
    if (!files_.contains(shard)) refuse("shard {}/{} is missing", shard, count);
  }
  Arguments& arguments = whole.arguments;
  arguments.command = run.at("command");
  arguments.words = run.at("words");
  arguments.program = run.value("program", std::vector<std::string>());
  for (const request::Setting& each : request::settings_of(arguments.command)) {
    if (const std::string key = option_name(each.name); run.at("options").contains(key))
      arguments.set(each, run["options"][key]);
  }
  if (run.contains("mdp")) whole.model = {parse_mdp(run["mdp"].get<std::string>(), files.front()).mdp, run.at("notes")};
}

void ShardSet::for_each_line(const std::function<void(const std::string&)>& take) const {
  for (const auto& [shard, name] : files_) {
    bool is_first = true;
    read_shard(name, [&](const std::string& line) {
      if (!std::exchange(is_first, false)) take(line);
    });
  }
}

bool run_merge(const Arguments& arguments) {
  settled(arguments.request(), "merge");
  ShardSet shards(arguments.words);
  Arguments& run = shards.whole.arguments;
  // Merging a check runs the learner again, and a command that only a file gives is never started.
  if (run.program != arguments.program && (run.command == "check" || !arguments.program.empty())) {
    if (run.program.empty()) refuse("these shards were made without a program");
    refuse("these shards were made with the program {:?}; give it again after --",
           fmt::to_string(fmt::join(run.program, " ")));
  }
  if (const auto timeout = arguments.text(option::timeout)) run.set(option::timeout, *timeout);
  return shards.whole.arguments.command == "check" ? merge_check(shards, arguments)
                                                   : merge_simulation(shards, arguments);
}

}  // namespace fedq::cli
