#pragma once

#include <map>
#include <string>

namespace fedq::oracle {

/// The files of fedq-vectors/1, by name.
std::map<std::string, std::string> test_vectors();

}  // namespace fedq::oracle
