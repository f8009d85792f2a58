#pragma once

namespace fedq {

const char* version();

}  // namespace fedq
