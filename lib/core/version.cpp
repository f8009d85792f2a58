#include "fedq/core/version.hpp"

const char* fedq::version() { return FEDQ_VERSION; }
