#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa {

/// The opcode with the modifiers that say what it does: "ld.local", "vload4.global", "wait_ack".
std::string mnemonic(const Instruction& instruction);

/// One line of the listing, such as "%7 = ld.local.f32 [%6]". The block supplies a terminator's targets.
std::string instruction_text(const Program& program, const Block& block, const Instruction& instruction);

std::string listing(const Program& program);

} // namespace stagesim::isa
