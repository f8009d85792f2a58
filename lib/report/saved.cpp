#include "fedq/report/saved.hpp"

#include <fmt/ranges.h>

#include "latex.hpp"

namespace fedq::reports {

Saved files_of(const claims::Result& result) {
  Saved saved;
  const auto& witness = result.counterexample ? result.counterexample : result.worst_case;
  if (!witness) return saved;
  if (!witness->model.empty()) saved.files.emplace_back(".json", witness->model + '\n');
  if (!witness->command.empty()) saved.files.emplace_back(".sh", witness->command + '\n');
  if (!result.counterexample) return saved;
  const auto run = failing_run(result.claim, *witness);
  claims::Claim as_judged = result.claim;
  if (!result.waived.empty()) {
    as_judged.id += " with hypotheses waived";
    as_judged.statement += fmt::format(" Not as stated, since these were waived: {}.", fmt::join(result.waived, "; "));
  }
  saved.files.emplace_back(".tex", to_latex(as_judged, *witness, run));
  if (!witness->on || witness->on->get<claims::RecordedCase>() != nullptr) return saved;
  std::string trace = run ? to_trace(*run, *witness) : "";
  if (trace.empty()) {
    saved.note = witness->failing_path ? "no trace, since its run is empty or too long"
                                       : "no trace, since no one path breaks a mean";
    return saved;
  }
  if (!run->is_exact())
    saved.note = "the tables of its trace are doubles, since the failure could not be replayed in rationals";
  saved.files.emplace_back(".jsonl", std::move(trace));
  return saved;
}

}  // namespace fedq::reports
