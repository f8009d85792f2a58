#include "commands.hpp"

#include <iostream>

#include "fedq/catalogue.hpp"
#include "fedq/oracle/vectors.hpp"
#include "fedq/oracle/verify.hpp"
#include "fedq/report/json.hpp"
#include "fedq/report/junit.hpp"
#include "fedq/report/tables.hpp"

// The commands that are one call of the library.
namespace fedq::cli {

bool run_claims(const Arguments& arguments) {
  const std::vector<claims::Claim> chosen = select(catalogue(), arguments.words);
  if (arguments.has(option::json)) arguments.forbid({option::markdown}, "together with --json");
  io::print(arguments.has(option::json) ? reports::to_json(chosen)
                                        : reports::to_list(chosen, arguments.has(option::markdown)));
  return true;
}

bool run_solve(const Arguments& arguments) {
  LoadedMdp loaded = arguments.model(arguments.words.front());
  if (tables_of(loaded.mdp).initial.empty())
    loaded.notes.emplace_back("the table has no start law; --initial gives one");
  reports::write_solution(loaded, arguments.has(option::json), io::print);
  return true;
}

bool run_export(const Arguments& arguments) {
  const LoadedMdp loaded = arguments.model(arguments.words.front());
  for (const std::string& note : loaded.notes) std::cerr << note << '\n';
  io::print(to_json(loaded.mdp) + '\n');
  return true;
}

bool run_verify(const Arguments& arguments) {
  const Rational tolerance = arguments.get(option::verify_tolerance).value_or(oracle::default_tolerance());
  io::Outputs outputs(arguments.inputs());
  const auto junit_name = arguments.text(option::junit);
  io::OutputFile* junit = junit_name ? &outputs.open(*junit_name) : nullptr;
  trace::Reader reader(arguments.words.front());
  oracle::Verification verification = oracle::verify(reader, tolerance);
  verification.reason = with_options_named(verification.reason);
  for (oracle::Divergence& each : verification.divergences) each.hint = with_options_named(each.hint);
  if (junit != nullptr) junit->write(reports::to_junit(verification, reader.name()));
  outputs.commit();
  if (arguments.has(option::json)) {
    io::print(reports::to_json(verification, tolerance, reader.notes()));
  } else {
    io::print(describe(verification));
    for (const std::string& note : reader.notes()) io::print(note + '\n');
  }
  return verification.verdict == oracle::Verdict::conforms;
}

bool run_vectors(const Arguments& arguments) {
  io::Outputs outputs;
  for (const auto& [name, text] : oracle::test_vectors()) outputs.open_in(arguments.words.front(), name).write(text);
  outputs.commit();
  return true;
}

}  // namespace fedq::cli
