#include "fedq/oracle/verify.hpp"

#include "commands.hpp"
#include "fedq/report/json.hpp"
#include "fedq/report/junit.hpp"
#include "output.hpp"

namespace fedq::cli {

bool run_verify(const Arguments& arguments) {
  const Rational tolerance = arguments.number("--tolerance").value_or(oracle::default_tolerance());
  Outputs outputs(arguments);
  OutputFile* junit = outputs.open_option("--junit");
  trace::Reader reader(arguments.words.front());
  const oracle::Verification verification = oracle::verify(reader, tolerance);
  if (junit != nullptr) junit->write(reports::to_junit(verification, reader.name()));
  outputs.commit();
  if (arguments.has("--json")) {
    reports::Json json{{"version", version}, {"tolerance", to_double(tolerance)}, {"notes", reader.notes()}};
    json.update(reports::to_json(verification));
    print(reports::to_line(json));
  } else {
    print(describe(verification));
    for (const std::string& note : reader.notes()) print(note + '\n');
  }
  return verification.verdict == oracle::Verdict::conforms;
}

}  // namespace fedq::cli
