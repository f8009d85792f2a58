#pragma once

#include "fedq/episodic/parameters.hpp"
#include "fedq/trace/protocol.hpp"

/// A user's own learner, as an algorithm that runs in doubles and of which nothing is assumed. By default c and iota
/// are those of the algorithm that has its name, or else FedQ-Hoeffding's.
namespace fedq {

AlgorithmEntry own_algorithm(std::string name, Factory<double> factory);

/// Each run builds an `Own`.
template <std::derived_from<Learner<double>> Own>
  requires std::constructible_from<Own, const EpisodicMdp&, const Parameters&>
AlgorithmEntry own_algorithm(std::string name) {
  return own_algorithm(std::move(name), [](const EpisodicMdp& mdp, const Parameters& parameters) {
    return LearnerMaker<double>([mdp, parameters] { return std::make_unique<Own>(mdp, parameters); });
  });
}

/// A program that speaks the protocol `serve`. Runs that overlap get a process each, and later runs use those again.
/// They end with the last copy of the entry. Once one has failed, every run throws its io::ProgramFailure.
AlgorithmEntry program_algorithm(std::string name, io::Command command);

/// The same for any learner that is served. `make` is called under a lock, so it must not wait.
using ServedMaker = std::function<std::unique_ptr<trace::Served>()>;
AlgorithmEntry served_algorithm(std::string name, ServedMaker make);

}  // namespace fedq
