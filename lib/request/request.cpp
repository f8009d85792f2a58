#include "fedq/request/request.hpp"

namespace fedq::request {

Request settled(Request request, std::string_view command) {
  Settings& settings = request.settings;
  const std::vector<Setting> taken = settings_of(command);
  for (const auto& [name, value] : settings.values) {
    if (std::ranges::count(taken, name, &Setting::name) == 0) refuse("{} has no setting {}", command, quote(name));
  }
  if (settings.program.empty())
    settings.forbid({setting::timeout}, request.learner ? "to a learner that is not a program" : "without `learner`");
  if (request.attack) settings.forbid({setting::attack_size}, "to an attack of your own");
  if (!request.has_own_learner() || command == "merge") return request;
  const std::string_view learner = request.learner ? "a learner of your own" : "a program";
  if (command == "check") settings.forbid({setting::trace}, fmt::format("to {}, which makes its own runs", learner));
  if (settings.text(setting::numbers) == "exact" || settings.text(setting::sampler) == "exhaustive")
    refuse("{} runs in doubles; leave out `numbers` exact and `sampler` exhaustive", learner);
  if (!settings.has(setting::algorithm)) settings.set(setting::algorithm, std::string(Algorithm::fedq_hoeffding));
  return request;
}

LoadedMdp model_of(const Request& request, const std::string& source, bool needs_start_law) {
  ModelOptions options = request.settings.model_options();
  options.needs_start_law = needs_start_law;
  LoadedMdp loaded = request.model ? *request.model : load_mdp(source, options);
  const auto is_given = [&](const Setting& each) { return request.settings.has(each); };
  if (request.model && std::ranges::any_of(setting::of_models, is_given)) {
    LoadedMdp changed = parse_mdp(to_json(loaded.mdp), "the model", options);
    loaded.mdp = std::move(changed.mdp);
    loaded.notes.insert(loaded.notes.end(), changed.notes.begin(), changed.notes.end());
  }
  if (needs_start_law && tables_of(loaded.mdp).initial.empty())
    refuse("the model has no start law; give `initial` where it is made");
  for (std::string& note : loaded.notes) note = request.word(note);
  return loaded;
}

io::Command command_of(const Settings& settings) {
  io::Command command{settings.program};
  if (const auto seconds = settings.get(setting::timeout)) {
    if (*seconds <= 0) refuse("`timeout`: give a positive number of seconds");
    command.timeout = std::chrono::duration<double>(to_double(*seconds));
  }
  return command;
}

}  // namespace fedq::request
