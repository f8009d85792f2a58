#pragma once

#include "call.hpp"
#include "fedq/episodic/own.hpp"
#include "fedq/robust/aggregator.hpp"

/// Users' Python objects as the library's. Each is wrapped first by its namesake in fedq/_own.py.
namespace fedq::python {

/// For `served_algorithm` and `drive`. Neither it nor its result needs the GIL.
ServedMaker served_class(const Held& learner, const std::string& description);

robust::Attack own_attack(const Held& attack, std::string name);
robust::Aggregator own_aggregator(const Held& aggregator, std::string name);

}  // namespace fedq::python
