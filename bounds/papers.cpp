#include "fedq/catalogue/papers.hpp"

#include "fedq/catalogue.hpp"
#include "fedq/catalogue/figures.hpp"
#include "fedq/catalogue/least_c.hpp"
#include "fedq/catalogue/triggers.hpp"
#include "fedq/core/version.hpp"
#include "fedq/io/output.hpp"

namespace fedq {

const request::Papers& papers() {
  static const request::Papers all{.claims = catalogue(),
                                   .on_optimism = {"lemma-f.1-lower", "x1-optimism"},
                                   .least_c = experiments::least_optimistic_c,
                                   .paths_for_least_c = experiments::paths_for_least_c,
                                   .proved_c = proved_c,
                                   .trigger_types = claims::trigger_types};
  return all;
}

Reproduced reproduce(const request::Request& request) {
  const request::Settings settings = settled(request, "reproduce").settings;
  const std::string& folder = request.words.at(0);
  const int paths = settings.get(request::setting::figure_paths).value_or(10);
  std::vector<figures::Recipe> recipes = figures::paper_figures();
  std::vector<std::string_view> names(recipes.size());
  std::ranges::transform(recipes, names.begin(), &figures::Recipe::name);
  const auto only = settings.choice(request::setting::figure, names);
  if (only) recipes = {recipes[*only]};

  io::Outputs outputs;
  io::OutputFile& page = outputs.open_in(folder, "index.html");
  figures::require_gnuplot();
  Reproduced result{fmt::format("fedq {}, seed {}. Lines are medians of {} paths, and bands run from 10% to 90%.",
                                version(), settings.seed(), paths)};
  settings.with_jobs([&] {
    for (const auto& [name, make] : recipes) {
      if (request.progress) request.progress(std::ssize(result.drawings), std::ssize(recipes) + 1);
      const figures::Figure figure = make(settings.seed(), paths);
      result.drawings.push_back({figure, draw(figure, figures::Format::svg)});
      outputs.open_in(folder, fmt::format("{}.csv", name)).write(to_csv(figure));
      outputs.open_in(folder, fmt::format("{}.svg", name)).write(result.drawings.back().svg);
      outputs.open_in(folder, fmt::format("{}.pdf", name)).write(draw(figure, figures::Format::pdf));
    }
    if (!only)
      result.report =
          claims::check({.claims = select(catalogue(), {"emp-*", "rfq-no-floor"}), .seed = settings.seed()});
  });
  page.write(reports::to_page("The papers' experiments, rerun", {result.note}, result.report.value_or(claims::Report()),
                              result.drawings));
  outputs.commit();
  return result;
}

}  // namespace fedq
