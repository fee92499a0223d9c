#pragma once

#include "tools/runtime/protocol/messages.hpp"

#include <stagesim/finding.hpp>

#include <span>

// What a program's own binary tells about the places from which it calls the runtime.
namespace stagesim::tools::host_code {

/// The innermost line of the user's own code among the frames; nothing if there is no debug information.
std::optional<FindingLocation> source_line(std::span<const protocol::Frame> frames);

/// Whether the machine code after the call surely never looks at the status that it returns. On other
/// processors than x86-64 it is never sure.
bool discards_status(std::span<const protocol::Frame> frames);

} // namespace stagesim::tools::host_code
