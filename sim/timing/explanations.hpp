#pragma once

#include "sim/timing/devices/device.hpp"

// Words for the instructions of a lowered program that its source does not show.
namespace stagesim::sim::timing {

/// Sets the row's `opcode`, `text` and `note`.
void describe(const isa::Program& lowered, const isa::Block& block, const isa::Instruction& instruction,
              InstructionProfile& row);

/// Counts the profile's `wait_ack`s by their reasons, and gives each of their rows a note.
void explain_acks(const isa::Program& as_written, const isa::Program& lowered, const devices::Device& device,
                  Profile& profile);

/// For a report without a profile: a sentence on the `wait_ack`s of the lowered program; empty if it has
/// none.
std::string acks_in_program(const isa::Program& as_written, const isa::Program& lowered,
                            const devices::Device& device);

} // namespace stagesim::sim::timing
