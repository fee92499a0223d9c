#pragma once

#include "sim/timing/devices/device.hpp"

namespace stagesim::sim::trace {

/// What a step does to the hardware model.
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
    /// A warp's share of a warpgroup's product, which goes on after it has issued.
    product,
    commit_products,
    wait_products,
    /// The release of an arrival at the cluster's barrier.
    release_to_cluster,
};

constexpr bool takes_no_slot(Action action) {
    return action == Action::fold || action == Action::bundle || action == Action::clause;
}

/// Whether the trace must record the action's operand values, such as addresses or counts.
constexpr bool depends_on_operands(Action action) {
    return !takes_no_slot(action) && action != Action::arithmetic && action != Action::branch &&
           action != Action::read_argument && action != Action::read_id;
}

/// Whether the action takes the load/store path towards global memory.
constexpr bool is_global_access(Action action) {
    return action == Action::cached_load || action == Action::uncached_load || action == Action::store ||
           action == Action::private_store || action == Action::global_atomic;
}

/// An access gets `cached_load` here, and its true action once its addresses are known.
Action action_of(const isa::Instruction& instruction, const devices::Device& device);

} // namespace stagesim::sim::trace
