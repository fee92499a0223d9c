#pragma once

#include "isa/export/writer.hpp"

namespace stagesim::isa::exporting {

/// The expression for a pure instruction.
Term expression_for(Writer& writer, const Instruction& instruction);

/// Writes any instruction but a terminator.
void write_instruction(Writer& writer, const Instruction& instruction);

void write_atomic(Writer& writer, const Instruction& atomic);
std::string fence_flags(Writer& writer, const Value& flags);
std::string fence_text(Writer& writer, std::string_view flags, Order order, Scope scope);

} // namespace stagesim::isa::exporting
