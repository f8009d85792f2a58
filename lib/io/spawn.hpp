#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace fedq::io {

enum class Group : std::uint8_t { ours, own };

/// Starts a program on these three streams, with no shell and no signal blocked. Refuses one that cannot be started.
pid_t spawn(std::vector<std::string> command, const std::array<int, 3>& streams, Group group,
            std::vector<std::string> environment = {});

}  // namespace fedq::io
