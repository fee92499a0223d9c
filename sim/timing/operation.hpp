#pragma once

#include "sim/devices/device.hpp"
#include "sim/lowering/lower.hpp"

#include <boost/container/small_vector.hpp>

namespace stagesim::sim {

/// What a step does to the machine.
enum class Action : std::uint8_t {
    // These three take no issue slot; see Issue.
    fold,
    bundle,
    clause,

    arithmetic,
    branch,
    read_argument,
    read_id,
    shuffle,
    local_access,
    /// A compare-and-swap loop, which its wavefront waits for.
    retried_atomic,
    constant_load,
    cached_load,
    uncached_load,
    store,
    private_store,
    global_atomic,
    wait_writes,
    barrier,
    barrier_arrive,

    item_copy,
    commit_copies,
    wait_copies,
    group_copy,
    wait_group_copies,
    bulk_copy,
    commit_bulk,
    wait_bulk,
    wait_bulk_reads,
    mbarrier_update,
    mbarrier_wait,
};

/// An instruction of the lowered program, with what the model needs at hand.
struct TimedOperation {
    static constexpr std::uint32_t no_slot = ~std::uint32_t{0};

    const isa::Instruction* instruction = nullptr;
    /// A memory access's is settled when its addresses are known.
    Action action = Action::arithmetic;
    Pipe pipe = Pipe::main;
    unsigned issue_cycles = 1;
    unsigned latency = 1;
    double busy = 0;
    /// An atomic that one lane makes for all.
    bool is_aggregated = false;

    // Places on a wavefront's scoreboard. A result that nothing reads has none.
    boost::container::small_vector<std::uint32_t, 3> operands;
    boost::container::small_vector<std::uint32_t, 1> results;
    /// Of the guard, or of a branch's condition.
    std::uint32_t predicate = no_slot;
    /// Of an access: says when it has read its registers, to the instructions that overwrite them.
    std::uint32_t operands_read = no_slot;
};

struct TimedProgram {
    TimedProgram(const Lowered& lowered, const Device& device);

    /// By position in isa::flatten.
    std::vector<TimedOperation> operations;
    std::uint32_t scoreboard_slots = 0;
    /// It has atomics or sub-word stores on global memory, which some devices send down a slower path.
    bool needs_slow_path = false;
};

} // namespace stagesim::sim
