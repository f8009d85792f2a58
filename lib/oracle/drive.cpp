#include "fedq/oracle/drive.hpp"

#include <fmt/ranges.h>

#include "core/shrinking.hpp"
#include "drive_runs.hpp"
#include "findings.hpp"
#include "slips.hpp"

namespace fedq::oracle {
namespace {

// The work of shrinking is counted in steps, at about the costs of a learner in Python.
constexpr Count steps_for_shrinking = 1'500'000;
constexpr Count steps_of_a_round = 60;
constexpr Count steps_of_a_start = 40'000;
constexpr Count most_steps_of_a_run = 150'000;  // a learner that gets much further does not loop over them

template <class Kind>
concept Mode = std::same_as<Kind, trace::Served> || std::same_as<Kind, trace::Playing>;

bool has_failed(const Tested& tested) {
  return !tested.failure.empty() || tested.verification.verdict == Verdict::diverges;
}

bool fails_alike(const Tested& tested, const Tested& first) {
  if (!has_failed(tested) || tested.has_timed_out || tested.failure.empty() != first.failure.empty()) return false;
  if (!first.failure.empty()) return true;
  // A run can be too simple to tell the slip from others.
  const Divergence& found = tested.verification.divergences.front();
  const Divergence& wanted = first.verification.divergences.front();
  return found.rule == wanted.rule && (!wanted.hint.starts_with(slip_found) || found.hint == wanted.hint);
}

/// For a slip that no run in this mode can show, what would.
std::optional<std::string> other_remedy(const KnownSlip& slip, bool has_played) {
  if (slip_called(slip.id).needs == Slip::Needs::observed_rewards)
    return R"(verify a trace of a real environment, with "rewards")";
  const bool is_in_sampling = slip.id == shared_stream || slip.id == kernel_transposed || slip.id == idle_agent;
  if (is_in_sampling && !has_played) return "use `mode` play";
  return std::nullopt;
}

Drive no_runs(const std::string& algorithm, bool has_played) {
  Drive sum{{.verdict = Verdict::conforms, .blind_to = known_slips(algorithm)}};
  for (KnownSlip& slip : sum.blind_to) slip.remedy = other_remedy(slip, has_played).value_or(slip.remedy);
  return sum;
}

void add_run(Drive& sum, const Verification& run, const Trial& trial, bool has_played) {
  ++sum.runs;
  if (run.verdict == Verdict::incomplete && sum.verdict == Verdict::conforms) {
    sum.verdict = Verdict::incomplete;
    sum.reason = fmt::format("in the run with {}, {}", describe(trial), run.reason);
  }
  for (const auto total :
       {&Verification::rounds, &Verification::updates, &Verification::case_1_updates, &Verification::case_2_updates,
        &Verification::variance_updates, &Verification::unjudged_updates})
    sum.*total += run.*total;
  for (const auto& [rule, status] : run.rules) {
    if (Status& all = sum.rules.try_emplace(rule, status).first->second; status == Status::conforms) all = status;
  }
  sum.has_cases = run.has_cases;
  sum.drift = std::max(sum.drift, run.drift);
  std::erase_if(sum.blind_to, [&](const KnownSlip& slip) {
    return !other_remedy(slip, has_played) && std::ranges::count(run.blind_to, slip.id, &KnownSlip::id) == 0;
  });
}

template <Mode Kind>
class Driver {
 public:
  Driver(const DriveRequest& request, const Starter<Kind>& start)
      : request_(request), tolerance_(tolerance_of(request)), start_(start) {}

  Drive drive(const Progress& progress) {
    const std::vector<Trial> trials = trials_for(request_);
    Reach reach(request_);
    Drive sum = no_runs(request_.algorithm, plays);
    sum.tolerance = tolerance_;
    for (const Trial& trial : trials) {
      Tested tested = test(trial, reach);
      if (has_failed(tested)) return shrunk(trial, std::move(tested), sum.runs + 1);
      add_run(sum, tested.verification, trial, plays);
      if (progress) progress(sum.runs, std::ssize(trials));
    }
    reach.report(sum, plays);
    try {
      if (!learner_) learner_ = start_();
      learner_->finish();
    } catch (const io::ProgramFailure& failure) {
      note_failure(sum, failure.what());
    }
    return sum;
  }

 private:
  static constexpr bool plays = std::same_as<Kind, trace::Playing>;

  static void note_failure(Drive& drive, std::string failure) {
    drive.verdict = Verdict::incomplete;
    drive.reason = "the learner failed";
    drive.failure = std::move(failure);
  }

  Tested test(const Trial& trial, Reach& reach) {
    if (!learner_) {
      learner_ = start_();
      budget_ -= steps_of_a_start;
    }
    Tested tested = run_trial(trial, *learner_, tolerance_, reach);
    budget_ -= std::min(tested.work, most_steps_of_a_run) + steps_of_a_round * (tested.rounds + 1);
    if (!tested.failure.empty() || tested.is_still_playing) learner_.reset();
    if (tested.has_timed_out) budget_ = 0;
    return tested;
  }

  Drive shrunk(Trial trial, Tested tested, Count runs) {
    budget_ = tested.has_timed_out ? 0 : steps_for_shrinking;
    Reach unused(request_);
    learner_.reset();
    const bool repeats = runs == 1 || tested.has_timed_out || has_failed(test(trial, unused));
    const auto improves = [&](Trial candidate) {
      candidate.rounds = std::min(candidate.rounds, tested.rounds + 1);
      Tested tried = test(candidate, unused);
      if (!fails_alike(tried, tested) || tried.rounds > tested.rounds) return false;
      trial = std::move(candidate);
      tested = std::move(tried);
      return true;
    };
    descend([&] { return trial.simpler(); }, improves, [&] { return repeats && budget_ > 0; });
    Drive drive{std::move(tested.verification), runs, tolerance_};
    if (!repeats)
      drive.notes.emplace_back(
          "started afresh, the learner passes this run: it keeps something from earlier runs, or draws from another "
          "source than the seed");
    drive.blind_to.clear();
    drive.not_reached = {"all that comes after this failure"};
    drive.failing_run = describe(trial);
    drive.trace = std::move(tested.trace);
    if (!tested.failure.empty()) note_failure(drive, std::move(tested.failure));
    return drive;
  }

  const DriveRequest& request_;
  Rational tolerance_;
  const Starter<Kind>& start_;
  std::unique_ptr<Kind> learner_;
  Count budget_ = 0;
};

}  // namespace

Drive drive(const DriveRequest& request, const Starter<trace::Served>& start, const Progress& progress) {
  return Driver(request, start).drive(progress);
}

Drive drive(const DriveRequest& request, const Starter<trace::Playing>& start, const Progress& progress) {
  return Driver(request, start).drive(progress);
}

std::string describe(const Drive& drive) {
  std::string text = describe(static_cast<const Verification&>(drive));
  if (!drive.failure.empty()) text = fmt::format("{}\n{}", drive.failure, fmt::join(drive.notes, "\n"));
  if (!drive.failing_run.empty())
    return text + fmt::format("\nrun {} failed, and the simplest like it has {}\n", drive.runs, drive.failing_run);
  text += fmt::format("\nreached, in {} runs: {}\n", drive.runs, fmt::join(drive.reached, "; "));
  for (const std::string& missed : drive.not_reached) text += fmt::format("not reached: {}\n", missed);
  return text;
}

}  // namespace fedq::oracle
