#pragma once

#include "sim/timing/devices/device.hpp"
#include "sim/timing/lowering/lower.hpp"
#include "sim/timing/trace/action.hpp"

#include <boost/container/small_vector.hpp>

namespace stagesim::sim::trace {

/// Instructions are fetched this many bytes at a time.
inline constexpr unsigned code_line_bytes = 128;

/// An instruction of the lowered program, with what the model needs at hand.
struct TimedOperation {
    static constexpr std::uint32_t no_slot = ~std::uint32_t{0};

    const isa::Instruction* instruction = nullptr;
    /// For a memory access this is provisional, until the access's addresses are known.
    Action action = Action::arithmetic;
    devices::Pipe pipe = devices::Pipe::main;
    unsigned issue_cycles = 1;
    unsigned latency = 1;
    double busy = 0;
    /// The mean cycles for which conflicts in the register file hold the scheduler after it.
    double register_conflicts = 0;
    /// It branches to a slow path for special operands; see the device's `issue.special_operands`.
    bool checks_operands = false;
    /// The lines of the code in which its first and its last machine instruction lie.
    std::uint32_t first_code_line = 0;
    std::uint32_t last_code_line = 0;

    // The scoreboard slots of the operands and the results. A result that nothing reads has no slot.
    boost::container::small_vector<std::uint32_t, 3> operands;
    boost::container::small_vector<std::uint32_t, 1> results;
    /// The scoreboard slot of the guard, or of a branch's condition.
    std::uint32_t predicate = no_slot;
    /// For an access, the slot that tells later writers of its operand registers when it has read them.
    std::uint32_t operands_read = no_slot;
};

struct TimedProgram {
    TimedProgram(const lowering::Lowered& lowered, const devices::Device& device);

    /// One operation for each instruction, indexed by position in isa::flatten.
    std::vector<TimedOperation> operations;
    std::uint32_t scoreboard_slots = 0;
    std::uint64_t machine_instructions = 0;
    std::uint32_t code_lines = 1;
    /// The program has atomics or sub-word stores on global memory, which some devices send down a slower
    /// path.
    bool needs_slow_path = false;
};

} // namespace stagesim::sim::trace
