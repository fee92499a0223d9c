#pragma once

#include "sim/timing/devices/device.hpp"
#include "sim/timing/lowering/lower.hpp"
#include "sim/timing/trace/action.hpp"

#include <boost/container/small_vector.hpp>

namespace stagesim::sim::trace {

/// An instruction of the lowered program, with what the model needs at hand.
struct TimedOperation {
    static constexpr std::uint32_t no_slot = ~std::uint32_t{0};

    const isa::Instruction* instruction = nullptr;
    /// A memory access's is settled when its addresses are known.
    Action action = Action::arithmetic;
    devices::Pipe pipe = devices::Pipe::main;
    unsigned issue_cycles = 1;
    unsigned latency = 1;
    double busy = 0;

    // Places on a wavefront's scoreboard. A result that nothing reads has none.
    boost::container::small_vector<std::uint32_t, 3> operands;
    boost::container::small_vector<std::uint32_t, 1> results;
    /// Of the guard, or of a branch's condition.
    std::uint32_t predicate = no_slot;
    /// Of an access: says when it has read its registers, to the instructions that overwrite them.
    std::uint32_t operands_read = no_slot;
};

struct TimedProgram {
    TimedProgram(const lowering::Lowered& lowered, const devices::Device& device);

    /// By position in isa::flatten.
    std::vector<TimedOperation> operations;
    std::uint32_t scoreboard_slots = 0;
    /// It has atomics or sub-word stores on global memory, which some devices send down a slower path.
    bool needs_slow_path = false;
};

} // namespace stagesim::sim::trace
