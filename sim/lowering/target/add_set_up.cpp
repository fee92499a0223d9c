#include "sim/lowering/target/passes.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

// As in nvcc's code for sm_90: the stack pointer and the descriptor of global memory, one load for each
// buffer, and the address of the work-group's local memory.
constexpr unsigned fixed_set_up = 2;
constexpr unsigned local_memory_set_up = 3;
constexpr unsigned most_buffers_set_up = 8;

} // namespace

void add_set_up(Program& program, const LoweringOptions& /*options*/) {
    const unsigned buffers =
        std::ranges::count(program.parameters, Parameter::Kind::buffer, &Parameter::kind);
    const bool has_local_memory = std::ranges::count(program.arrays, Space::local, &Array::space) > 0;
    const unsigned count =
        fixed_set_up + std::min(buffers, most_buffers_set_up) + (has_local_memory ? local_memory_set_up : 0);
    std::vector<Instruction>& entry = program.blocks[0].instructions;
    const Instruction marker{.attributes = {.text = "set-up"}, .location = entry.front().location};
    // The hardware does this while it waits for the work-item's indices.
    const auto is_query = [](const Instruction& instruction) {
        return info(instruction.opcode).unit == Unit::query;
    };
    entry.insert(std::ranges::find_if_not(entry, is_query), count, marker);
}

} // namespace stagesim::sim::lowering
