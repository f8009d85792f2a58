#include "fedq/episodic/tracing.hpp"
#include "fedq/oracle/drive.hpp"

namespace fedq::oracle {
namespace {

/// A C++ learner, behind the protocol.
class ServedLearner final : public trace::Served {
 public:
  explicit ServedLearner(Algorithm own) : own_(std::move(own)) {}

  trace::Answer start(const trace::Header& header, std::uint32_t seed) override {
    if (!header.is_episodic()) refuse("a C++ learner of Robust Fed-Q is driven as a trace::Served");
    const auto& factory = std::get<Factory<double>>(own_->factories);
    if (!factory) refuse("{} does not run in doubles", own_->name);
    learner_.reset();
    mdp_ = std::get<EpisodicMdp>(header.mdp);
    parameters_ = parameters_of(header, Algorithm(header.algorithm));
    learner_ = factory(mdp_, parameters_)();
    learner_->start(seed);
    return answer();
  }

  trace::Answer learn(const Counts& counts, const trace::Forged& /*forged*/) override {
    Counts sampled = counts;  // in which the last move goes to state 0
    for (Moves& moves : sampled) {
      for (Move& move : moves) move.to = std::min(move.to, mdp_.shape.cells());
      merge_repeats(moves);
    }
    learner_->learn(sampled);
    return answer();
  }

  [[noreturn]] void fail(std::string_view reason) override {
    throw io::ProgramFailure(fmt::format("the learner {} {}", own_->name, reason));
  }

 private:
  trace::Answer answer() {
    const Broadcast broadcast = learner_->broadcast();
    try {
      validate(broadcast, mdp_.shape);
      checked_limits(broadcast.limits, mdp_.shape.cells(), parameters_.agents);
    } catch (const InputError& error) {
      fail(fmt::format("answered wrongly: {}", error.what()));
    }
    trace::Answer answer{broadcast.policy, {broadcast.limits.begin(), broadcast.limits.end()}};
    for (int triple = 0; triple < mdp_.shape.triples(); ++triple) answer.q.push_back(learner_->q(triple));
    for (int cell = 0; cell < mdp_.shape.cells(); ++cell) answer.v.push_back(learner_->v(cell));
    return answer;
  }

  Algorithm own_;
  EpisodicMdp mdp_;  // a learner may keep references to these two
  Parameters parameters_;
  std::unique_ptr<Learner<double>> learner_;
};

}  // namespace

Drive drive(const DriveRequest& request, const Algorithm& learner, const Progress& progress) {
  const Starter<trace::Served> start = [&] { return std::make_unique<ServedLearner>(learner); };
  return drive(request, start, progress);
}

}  // namespace fedq::oracle
