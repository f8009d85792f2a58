#include "fedq/request/check.hpp"

#include <fmt/ranges.h>

#include "check_plan.hpp"
#include "fedq/io/output.hpp"
#include "fedq/report/junit.hpp"
#include "fedq/report/page.hpp"
#include "fedq/report/saved.hpp"
#include "learner.hpp"

namespace fedq::request {
namespace {

constexpr std::size_t most_claims_explained = 4;

std::vector<reports::LeastC> least_c(const CheckPlan& plan, const Papers& papers) {
  std::vector<reports::LeastC> rows;
  const std::vector<claims::Case> cases = cases_for_least_c(plan, papers);
  rows.reserve(cases.size());
  for (const claims::Case& on : cases) {
    if (plan.request.progress) plan.request.progress(std::ssize(rows), std::ssize(cases));
    rows.push_back({on.name, on.mdp.shape.horizon, to_double(on.settings.delta),
                    to_double(papers.least_c(on.mdp, on.settings, plan.check.seed)),
                    to_double(papers.proved_c(on.mdp.shape.horizon, on.settings.algorithm))});
  }
  return rows;
}

void word_results(const Request& request, claims::Report& report) {
  for (claims::Result& result : report.results) {
    result.reason = request.word(result.reason);
    for (claims::Finding& finding : result.findings) finding.reason = request.word(finding.reason);
    for (auto* witness : {&result.counterexample, &result.worst_case}) {
      if (!*witness || !request.word_replay) continue;
      if (const auto replay = replay_of(result.claim, **witness, request))
        (*witness)->command = request.word_replay(*replay);
    }
  }
}

std::vector<std::string> with_expected(const Settings& settings, std::vector<std::string> inputs) {
  const auto file = settings.text(setting::expect);
  if (file && settings.has(setting::strict))
    refuse("`strict` does not apply together with `expect`, which alone decides");
  if (file) inputs.push_back(*file);
  return inputs;
}

/// The files of a report, which are opened before the work, so that one that cannot be written is refused at once.
class Publisher {
 public:
  Publisher(const Settings& settings, std::vector<std::string> inputs)
      : settings_(settings), outputs_(with_expected(settings, std::move(inputs))) {
    if (const auto file = settings.text(setting::expect)) expectation_ = reports::read_expectation(*file);
    if (const auto file = settings.text(setting::junit)) junit_ = &outputs_.open(*file);
    if (const auto folder = settings.text(setting::report)) page_ = &outputs_.open_in(*folder, "index.html");
    if (const auto folder = settings.text(setting::save)) io::require_folder(*folder);
  }

  Checked publish(const CheckPlan& plan, const Papers& papers, claims::Report report) {
    const Request& request = plan.request;
    word_results(request, report);
    reports::Heading heading{request.settings.text(setting::effort).value_or("quick"),
                             learner_settings(request.settings), plan.notes, least_c(plan, papers)};
    note_learner(request, report, heading.notes);
    if (expectation_) heading.comparison = compare(report, *expectation_);
    std::vector<std::string> lines = heading.lines(report);
    std::string title =
        fmt::format("{} on {}", request.claims.empty() ? "The papers' claims" : "Claims", subject(request));
    if (junit_ != nullptr) junit_->write(reports::to_junit(report, heading.comparison));
    if (page_ != nullptr) page_->write(reports::to_page(title, lines, report));
    if (const auto folder = settings_.text(setting::save)) save_witnesses(*folder, request, report, lines);
    outputs_.commit();
    for (claims::Result& result : report.results) {
      if (!plan.check.search) result.worst_case.reset();  // it was only to be saved
    }
    return {std::move(report), std::move(heading), std::move(title), std::move(lines)};
  }

 private:
  [[nodiscard]] std::string subject(const Request& request) const {
    const std::vector<std::string>& traces = request.settings.traces;
    if (!traces.empty()) return traces.size() == 1 ? traces.front() : fmt::format("{} traces", traces.size());
    return settings_.text(setting::mdp).value_or(request.model ? "a given model" : "the built-in cases");
  }

  void save_witnesses(const std::string& folder, const Request& request, const claims::Report& report,
                      std::vector<std::string>& notes) {
    int count = 0;
    for (const claims::Result& result : report.results) {
      const reports::Saved saved = reports::files_of(result);
      for (const auto& [ending, text] : saved.files)
        outputs_.open_in(folder, result.claim.id + (ending == ".sh" ? request.replay_ending : ending)).write(text);
      if (!saved.note.empty()) notes.push_back(fmt::format("{}: {}", result.claim.id, saved.note));
      count += saved.files.empty() ? 0 : 1;
    }
    notes.push_back(fmt::format("replays saved in {}: {}", folder, count));
  }

  const Settings& settings_;
  io::Outputs outputs_;
  std::optional<reports::Expectation> expectation_;
  io::OutputFile* junit_ = nullptr;
  io::OutputFile* page_ = nullptr;
};

}  // namespace

Checked check(const Request& request, const Papers& papers) {
  Checked checked;
  const Settings& settings = request.settings;
  settings.with_jobs([&] {
    const CheckPlan plan = plan_check(request, papers);
    const bool is_discounted = plan.request.model && std::holds_alternative<DiscountedMdp>(plan.request.model->mdp);
    require_affordable(forecast_seconds(plan.check),
                       fmt::format("lower `paths`, `agents` or `{}`{}", is_discounted ? "discount" : "episodes",
                                   request.has_shards ? ", or split it with `shard`" : ""),
                       settings);
    cases_for_least_c(plan, papers);  // refused now, if at all, and not after the work
    std::vector<std::string> inputs = settings.traces;
    if (const auto source = settings.text(setting::mdp)) inputs.push_back(*source);
    Publisher publisher(settings, inputs);
    checked = publisher.publish(plan, papers, claims::check(plan.check, request.progress));
  });
  return checked;
}

std::string check_shard(const Request& request, const Papers& papers, Shard shard) {
  std::string results;
  request.settings.with_jobs([&] {
    results = claims::check_shard(plan_check(request, papers).check, shard.index, shard.count, request.progress);
  });
  return results;
}

Checked merge_shards(const Request& request, const Papers& papers, const std::vector<std::string>& results,
                     const Request& merge) {
  Checked checked;
  merge.settings.with_jobs([&] {
    Publisher publisher(merge.settings, merge.words);
    const CheckPlan plan = plan_check(request, papers);
    checked = publisher.publish(plan, papers, claims::merge_shards(plan.check, results));
  });
  return checked;
}

std::string to_table(const Checked& checked) {
  const claims::Report& report = checked.report;
  std::string text = fmt::format("{}\n\n{}", fmt::join(checked.lines, "\n"),
                                 to_table(report, report.standard, report.results.size() <= most_claims_explained));
  if (const auto& comparison = checked.heading.comparison)
    text += fmt::format("\n{}\n", fmt::join(comparison->lines(), "\n"));
  return text;
}

}  // namespace fedq::request
