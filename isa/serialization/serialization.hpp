#pragma once

#include "isa/program/program.hpp"

#include <span>

namespace stagesim::isa::serialization {

/// Programs as bytes, for handing them from one process to another.
std::string serialize(std::span<const Program> programs);

/// Accepts untrusted bytes: it returns verified programs, or throws an Error.
std::vector<Program> deserialize(std::string_view bytes);

} // namespace stagesim::isa::serialization
