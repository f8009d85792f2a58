#include "fedq/catalogue.hpp"

/// Stands for a binding to another language.
extern "C" std::size_t fedq_count_claims() { return fedq::catalogue().size(); }
