#include "commands.hpp"

#include <iostream>

#include "fedq/catalogue.hpp"
#include "fedq/catalogue/papers.hpp"
#include "fedq/claims/columns.hpp"
#include "fedq/oracle/vectors.hpp"
#include "fedq/report/json.hpp"
#include "fedq/report/tables.hpp"
#include "fedq/request/drive.hpp"
#include "fedq/request/verify.hpp"
#include "progress_line.hpp"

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
  LoadedMdp loaded = model_of(arguments.request(), arguments.words.front(), false);
  if (tables_of(loaded.mdp).initial.empty())
    loaded.notes.emplace_back("the table has no start law; --initial gives one");
  ProgressLine progress("solving");
  const SolvedModel solved = solve_whole(loaded.mdp, std::ref(progress));
  progress.clear();
  reports::write_solution(loaded, solved, arguments.has(option::json), io::print);
  return true;
}

bool run_export(const Arguments& arguments) {
  const LoadedMdp loaded = model_of(arguments.request(), arguments.words.front());
  for (const std::string& note : loaded.notes) std::cerr << note << '\n';
  io::print(to_json(loaded.mdp) + '\n');
  return true;
}

bool run_drive(const Arguments& arguments) {
  ProgressLine progress("driving");
  const request::Driven driven = drive(arguments.request(std::ref(progress)), {}, ".");
  progress.clear();
  io::print(arguments.has(option::json) ? to_json(driven) : describe(driven));
  return passes(driven.drive);
}

bool run_verify(const Arguments& arguments) {
  const request::Verified verified = verify(arguments.request());
  io::print(arguments.has(option::json) ? to_json(verified) : describe(verified));
  return verified.is_acceptable;
}

bool run_reproduce(const Arguments& arguments) {
  ProgressLine progress("reproducing");
  const auto [note, drawings, report] = reproduce(arguments.request(std::ref(progress)));
  progress.clear();
  io::print(note + "\n\n");
  for (const auto& [figure, svg] : drawings) {
    io::print(fmt::format("{}\n  {}\n\n", figure.title, figure.caption));
    if (!figure.table.empty()) io::print(claims::in_columns(figure.table, "  ") + "\n");
  }
  if (report) io::print(to_table(*report, claims::Standard::as_expected, false));
  return report.value_or(claims::Report()).is_acceptable();
}

bool run_vectors(const Arguments& arguments) {
  io::Outputs outputs;
  for (const auto& [name, text] : oracle::test_vectors()) outputs.open_in(arguments.words.front(), name).write(text);
  outputs.commit();
  return true;
}

}  // namespace fedq::cli
