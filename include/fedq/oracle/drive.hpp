#pragma once

#include "fedq/core/progress.hpp"
#include "fedq/episodic/algorithm.hpp"
#include "fedq/oracle/verification.hpp"
#include "fedq/trace/protocol.hpp"

/// Tests someone else's implementation on runs that are chosen to show its mistakes. docs/verifying.md describes them.
namespace fedq::oracle {

struct DriveRequest {
  std::string algorithm{Algorithm::fedq_hoeffding};  // that the learner is meant to be
  std::optional<Rational> tolerance;                 // by default what float64 needs for that algorithm
  std::optional<Count> max_visits;  // to any triple; by default 1e5, or fewer where more would be unfair or slow
  std::uint64_t seed = 0;
};

/// If all runs conform, their sum. Otherwise the verification is that of the simplest failing run that was found.
struct Drive : Verification {
  Count runs = 0;  // before any shrinking
  Rational tolerance;
  std::vector<std::string> reached;
  std::vector<std::string> not_reached;  // each with what would reach it

  std::string failing_run;  // in words
  std::string failure;      // if the learner crashed or answered wrongly; the verdict is then `incomplete`
  std::string trace;        // of the failing run, up to the divergence; after a failure, the lines that it was sent
};

std::string describe(const Drive& drive);

/// Gives a learner that has served no run. It is called again after a failure.
template <class Kind>
using Starter = std::function<std::unique_ptr<Kind>()>;

/// The mode `serve`: we supply the counts.
Drive drive(const DriveRequest& request, const Starter<trace::Served>& start, const Progress& progress = {});
/// The mode `play`: the learner samples for itself.
Drive drive(const DriveRequest& request, const Starter<trace::Playing>& start, const Progress& progress = {});
/// A C++ learner, such as `own_algorithm` gives. It is served, and its exceptions pass through.
Drive drive(const DriveRequest& request, const Algorithm& learner, const Progress& progress = {});

}  // namespace fedq::oracle
