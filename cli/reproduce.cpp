#include "commands.hpp"
#include "fedq/catalogue.hpp"
#include "fedq/catalogue/figures.hpp"
#include "fedq/claims/columns.hpp"
#include "fedq/report/page.hpp"
#include "progress_line.hpp"

namespace fedq::cli {

bool run_reproduce(const Arguments& arguments) {
  const std::string& folder = arguments.words.front();
  const int paths = arguments.get(option::figure_paths).value_or(10);
  std::vector<figures::Recipe> recipes = figures::paper_figures();
  std::vector<std::string_view> names(recipes.size());
  std::ranges::transform(recipes, names.begin(), &figures::Recipe::name);
  const auto only = arguments.choice(option::figure, names);
  if (only) recipes = {recipes[*only]};

  io::Outputs outputs;
  io::OutputFile& page = outputs.open_in(folder, "index.html");
  figures::require_gnuplot();
  ProgressLine progress("reproducing");
  std::vector<reports::Drawing> drawings;
  for (const auto& [name, make] : recipes) {
    progress(std::ssize(drawings), std::ssize(recipes) + 1);
    const figures::Figure figure = make(arguments.seed(), paths);
    drawings.push_back({figure, draw(figure, figures::Format::svg)});
    outputs.open_in(folder, fmt::format("{}.csv", name)).write(to_csv(figure));
    outputs.open_in(folder, fmt::format("{}.svg", name)).write(drawings.back().svg);
    outputs.open_in(folder, fmt::format("{}.pdf", name)).write(draw(figure, figures::Format::pdf));
  }
  const claims::Report report =
      only ? claims::Report()
           : claims::check({.claims = select(catalogue(), {"emp-*", "rfq-no-floor"}), .seed = arguments.seed()});
  const std::string note =
      fmt::format("fedq {}, seed {}. Lines are medians of {} paths, and bands run from 10% to 90%.", version(),
                  arguments.seed(), paths);
  page.write(reports::to_page("The papers' experiments, rerun", {note}, report, drawings));
  outputs.commit();
  progress.clear();

  io::print(note + "\n\n");
  for (const auto& [figure, svg] : drawings) {
    io::print(fmt::format("{}\n  {}\n\n", figure.title, figure.caption));
    if (!figure.table.empty()) io::print(claims::in_columns(figure.table, "  ") + "\n");
  }
  if (!only) io::print(to_table(report, claims::Standard::as_expected, false));
  return report.is_acceptable();
}

}  // namespace fedq::cli
