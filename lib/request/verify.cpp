#include "fedq/request/verify.hpp"

#include "fedq/io/output.hpp"
#include "fedq/oracle/verify.hpp"
#include "fedq/report/junit.hpp"

namespace fedq::request {

Verified verify(const Request& request, std::istream* lines) {
  const Settings settings = settled(request, "verify").settings;
  const Rational tolerance = settings.get(setting::verify_tolerance).value_or(oracle::default_tolerance());
  const std::string& name = request.words.at(0);
  io::Outputs outputs(request.words);
  const auto junit_name = settings.text(setting::junit);
  io::OutputFile* junit = junit_name ? &outputs.open(*junit_name) : nullptr;
  trace::Reader reader = lines != nullptr ? trace::Reader(*lines, name) : trace::Reader(name);
  oracle::Verification verification = oracle::verify(reader, tolerance);
  verification.reason = request.word(verification.reason);
  for (oracle::Divergence& each : verification.divergences) each.hint = request.word(each.hint);
  const bool strict = settings.has(setting::verify_strict);
  if (junit != nullptr) junit->write(reports::to_junit(verification, reader.name(), strict));
  outputs.commit();
  const bool is_acceptable = passes(verification, strict);
  return {std::move(verification), tolerance, reader.notes(), is_acceptable};
}

std::string to_json(const Verified& verified) {
  return reports::to_json(verified.verification, verified.tolerance, verified.notes);
}

std::string describe(const Verified& verified) {
  std::string text = describe(verified.verification);
  for (const std::string& note : verified.notes) text += note + '\n';
  return text;
}

}  // namespace fedq::request
