#include "fedq/request/drive.hpp"

#include <boost/crc.hpp>

#include "fedq/io/output.hpp"
#include "fedq/report/json.hpp"
#include "fedq/report/junit.hpp"
#include "learner.hpp"

namespace fedq::request {
namespace {

oracle::Drive drive_in_its_mode(const Request& request, const oracle::DriveRequest& what,
                                const oracle::Starter<trace::Served>& served, bool plays) {
  if (served && plays) refuse("`mode` play needs a command, since a class is handed its counts");
  if (served) return oracle::drive(what, served, request.progress);
  if (request.settings.program.empty()) refuse("give the learner to drive, as `learner`");
  const io::Command command = command_of(request.settings);
  if (plays) return oracle::drive(what, [&] { return trace::playing_program(command); }, request.progress);
  return oracle::drive(what, [&] { return trace::served_program(command); }, request.progress);
}

/// A file that cannot be written must not cost the verdict.
std::string save_failing_run(oracle::Drive& drive, const std::string& folder) {
  boost::crc_32_type hash;
  hash.process_bytes(drive.trace.data(), drive.trace.size());
  const std::string name =
      fmt::format("fedq-{}-{:08x}.jsonl", drive.failure.empty() ? "trace" : "input", hash.checksum());
  try {
    io::Outputs outputs;
    outputs.open_in(folder, name).write(drive.trace);
    outputs.commit();
  } catch (const InputError& error) {
    drive.notes.push_back(
        fmt::format("the failing run was not saved: {}; give another folder as `save`", error.what()));
    return {};
  }
  return (std::filesystem::path(folder) / name).lexically_normal().string();
}

}  // namespace

Driven drive(const Request& request, const oracle::Starter<trace::Served>& served,
             const std::optional<std::string>& usual_folder) {
  const Settings& settings = request.settings;
  if (!settings.has(setting::driven_algorithm))
    refuse("say which algorithm the learner is meant to be, as `algorithm`");
  settled(request, "drive");

  const bool plays = settings.get(setting::mode) == 1;
  const oracle::DriveRequest what{std::string(known_algorithm(settings.text(setting::driven_algorithm).value_or(""))),
                                  settings.get(setting::verify_tolerance), settings.get(setting::max_visits),
                                  settings.seed()};
  io::Outputs outputs(settings.program);
  const auto junit_name = settings.text(setting::junit);
  io::OutputFile* junit = junit_name ? &outputs.open(*junit_name) : nullptr;
  const auto chosen_folder = settings.text(setting::save_failure);
  if (chosen_folder) io::require_folder(*chosen_folder);

  Driven driven{drive_in_its_mode(request, what, served, plays)};
  oracle::Drive& drive = driven.drive;
  if (const auto folder = chosen_folder ? chosen_folder : usual_folder; folder && !drive.trace.empty())
    driven.trace_file = save_failing_run(drive, *folder);
  for (std::string* text : {&drive.reason, &drive.failure}) *text = request.word(*text);
  for (auto* texts : {&drive.not_reached, &drive.notes}) std::ranges::transform(*texts, texts->begin(), request.word);
  for (oracle::Divergence& each : drive.divergences) each.hint = request.word(each.hint);
  for (oracle::KnownSlip& each : drive.blind_to) each.remedy = request.word(each.remedy);
  if (junit != nullptr) junit->write(reports::to_junit(drive, what.algorithm));
  outputs.commit();
  return driven;
}

std::string to_json(const Driven& driven) { return reports::to_json(driven.drive, driven.trace_file); }

std::string describe(const Driven& driven) {
  std::string text = describe(driven.drive);
  if (driven.trace_file.empty()) return text;
  return fmt::format("{}{} {}\n", text,
                     driven.drive.failure.empty() ? "its trace is" : "the lines that it was sent are in",
                     driven.trace_file);
}

}  // namespace fedq::request
