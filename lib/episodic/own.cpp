#include "fedq/episodic/own.hpp"

#include <mutex>
#include <numeric>

#include "fedq/episodic/tracing.hpp"
#include "fedq/trace/protocol.hpp"

namespace fedq {
namespace {

/// The served learners of one entry that no run is using.
class IdlePrograms {
 public:
  using Program = std::unique_ptr<trace::Served>;

  explicit IdlePrograms(ServedMaker make) : make_(std::move(make)) {}

  Program take() {
    const std::scoped_lock lock(mutex_);
    if (failure_) throw io::ProgramFailure(*failure_);
    if (idle_.empty()) return make_();
    Program program = std::move(idle_.back());
    idle_.pop_back();
    return program;
  }

  void put_back(Program program) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(program));
  }

  /// So that a program that hangs is waited for once, and not by every run.
  void note(const io::ProgramFailure& failure) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = failure.what();
  }

 private:
  ServedMaker make_;
  std::mutex mutex_;
  std::vector<Program> idle_;
  std::optional<std::string> failure_;
};

class ProgramLearner final : public Learner<double> {
 public:
  /// What all runs on one model share.
  struct Setting {
    std::shared_ptr<IdlePrograms> programs;
    trace::Header header;
    Kernel kernel;
  };

  explicit ProgramLearner(std::shared_ptr<const Setting> setting)
      : setting_(std::move(setting)), shape_(setting_->kernel.model().shape), agents_(setting_->header.agents) {}
  ProgramLearner(const ProgramLearner&) = delete;
  ProgramLearner& operator=(const ProgramLearner&) = delete;
  ~ProgramLearner() override {
    if (program_) setting_->programs->put_back(std::move(program_));
  }

  void start(std::uint32_t seed) override {
    random_ = Random(seed);
    program_ = setting_->programs->take();
    ask([&](trace::Served& program) { return program.start(setting_->header, seed); });
  }

  Broadcast broadcast() override {
    if (!program_) refuse("this learner's run has not been started");
    if (!can_be_counted()) {
      ask([](trace::Served& program) {
        program.fail("gave limits so large that the steps of the run could pass 2^63, the most that can be counted");
        return trace::Answer();
      });
    }
    policy_ = answer_.policy;
    return {policy_, answer_.limits};
  }

  void learn(const Counts& counts) override {
    whole_.resize(counts.size());
    for (std::size_t agent = 0; agent < counts.size(); ++agent) {
      for (const Move& move : counts[agent]) steps_ += static_cast<double>(move.count);
      whole_[agent] = trace::with_last_moves(setting_->kernel, policy_, counts[agent], random_);
    }
    ask([&](trace::Served& program) { return program.learn(whole_, {}); });
  }

  [[nodiscard]] const double& q(int triple) const override { return answer_.q.at(triple); }
  [[nodiscard]] const double& v(int cell) const override { return answer_.v.at(cell); }
  /// What the protocol carries for each agent and cell: an action and a limit down, and a row of counts up.
  [[nodiscard]] Count numbers_sent() const override { return Count{agents_} * shape_.cells() * (2 + shape_.states); }

 private:
  /// A process that is left in the middle of an exchange is not used again.
  void ask(std::invocable<trace::Served&> auto exchange) {
    IdlePrograms::Program program = std::move(program_);
    if (!program) refuse("this learner's run has not been started");
    try {
      answer_ = exchange(*program);
    } catch (const io::ProgramFailure& failure) {
      setting_->programs->note(failure);
      throw;
    }
    program_ = std::move(program);
    for (int cell = static_cast<int>(answer_.v.size()); cell < shape_.cells(); ++cell) {
      const auto row = std::span(answer_.q).subspan(shape_.triple(cell, 0), shape_.actions);
      answer_.v.push_back(std::min<double>(shape_.horizon, std::ranges::max(row)));  // (13)
    }
  }

  /// A round has no more episodes than the limits of any one step of any one agent add up to.
  [[nodiscard]] bool can_be_counted() const {
    double episodes = std::numeric_limits<double>::infinity();
    for (auto row = answer_.limits.begin(); row != answer_.limits.end(); row += shape_.states)
      episodes = std::min(episodes, std::accumulate(row, row + shape_.states, 0.0));
    return steps_ + episodes * agents_ * shape_.horizon < 9.2e18;
  }

  std::shared_ptr<const Setting> setting_;
  Shape shape_;
  int agents_;
  IdlePrograms::Program program_;
  Random random_{0};
  trace::Answer answer_;
  Policy policy_;
  Counts whole_;
  double steps_ = 0;
};

/// That of a NumPy learner: its calls, and reading and printing JSON.
double seconds_of_a_program(const Shape& shape, int agents) {
  return 1.5e-4 + 1e-6 * shape.triples() + 1e-7 * agents * shape.cells() * (5 + shape.states);
}

}  // namespace

AlgorithmEntry own_algorithm(std::string name, Factory<double> factory) {
  const Algorithm tuned_like = find_algorithm(name).value_or(Algorithm());
  AlgorithmEntry entry{.name = std::move(name)};
  std::get<Factory<double>>(entry.factories) = std::move(factory);
  entry.default_c = (tuned_like->default_c ? tuned_like : Algorithm())->default_c;
  entry.default_iota = (tuned_like->default_iota ? tuned_like : Algorithm())->default_iota;
  entry.own = tuned_like->own;
  return entry;
}

AlgorithmEntry served_algorithm(std::string name, ServedMaker make) {
  if (name == trace::robust_algorithm) refuse("a program is an episodic learner, and cannot be called {}", name);
  const auto programs = std::make_shared<IdlePrograms>(std::move(make));
  AlgorithmEntry entry =
      own_algorithm(std::move(name), [programs](const EpisodicMdp& mdp, const Parameters& parameters) {
        if (!mdp.shape.has_every_action())
          refuse(
              "your program needs every action in every state, which this model does not have: the protocol cannot say "
              "that one is missing");
        trace::Header header = header_of(mdp, parameters, 0);
        header.rounds.reset();
        const auto setting = std::make_shared<const ProgramLearner::Setting>(
            ProgramLearner::Setting{programs, std::move(header), Kernel(mdp)});
        return LearnerMaker<double>([setting] { return std::make_unique<ProgramLearner>(setting); });
      });
  entry.properties.skips_unavailable = true;  // the factory refuses, since the entry's name is only a label
  entry.seconds_per_round = seconds_of_a_program;
  return entry;
}

AlgorithmEntry program_algorithm(std::string name, io::Command command) {
  return served_algorithm(std::move(name), [command = std::move(command)] { return trace::served_program(command); });
}

}  // namespace fedq
