#include "sim/timing/trace/action.hpp"

#include "isa/program/opcode_families.hpp"

namespace stagesim::sim::trace {
namespace {

Action group_function_action(isa::GroupFunctionOpcode opcode) {
    using enum isa::GroupFunctionOpcode;
    switch (opcode) {
    case group_copy:
        return Action::group_copy;
    case wait_events:
    case wait_event_list:
        return Action::wait_group_copies;
    case barrier:
    case barrier_count:
    case grid_barrier:
    case group_reduce:
    case group_scan_inclusive:
    case group_scan_exclusive:
    case group_broadcast:
        break;
    }
    return Action::barrier;
}

Action lane_function_action(isa::LaneFunctionOpcode opcode) {
    using enum isa::LaneFunctionOpcode;
    switch (opcode) {
    case wavefront_barrier:
    case vote_any:
    case vote_all:
    case ballot:
        return Action::arithmetic;
    case shuffle_index:
    case shuffle_up:
    case shuffle_down:
    case shuffle_xor:
    case match_any:
    case wavefront_reduce:
    case wavefront_scan_inclusive:
    case wavefront_scan_exclusive:
        break;
    }
    return Action::shuffle;
}

Action item_copy_action(isa::ItemCopyOpcode opcode) {
    using enum isa::ItemCopyOpcode;
    switch (opcode) {
    case copy_commit:
        return Action::commit_copies;
    case copy_wait:
        return Action::wait_copies;
    case bulk_copy:
    case tensor_load:
    case tensor_store:
        return Action::bulk_copy;
    case bulk_commit:
        return Action::commit_bulk;
    case bulk_wait:
        return Action::wait_bulk;
    case bulk_wait_read:
        return Action::wait_bulk_reads;
    case copy_async:
        break;
    }
    return Action::item_copy;
}

Action matrix_action(isa::MatrixOpcode opcode) {
    using enum isa::MatrixOpcode;
    switch (opcode) {
    case matrix_transpose:
        return Action::shuffle;
    case warpgroup_multiply:
        return Action::product;
    case warpgroup_commit:
        return Action::commit_products;
    case warpgroup_wait:
        return Action::wait_products;
    case matrix_spread:
    case matrix_gather:
    case matrix_multiply:
    case warpgroup_fence:
        break;
    }
    return Action::arithmetic;
}

Action cluster_barrier_action(const isa::Instruction& instruction) {
    if (instruction.opcode == isa::Opcode::cluster_wait) {
        return Action::barrier;
    }
    return isa::releases(instruction.attributes.order) ? Action::release_to_cluster : Action::arithmetic;
}

Action fence_action(const isa::Instruction& fence) {
    switch (isa::as<isa::FenceOpcode>(fence.opcode)) {
    case isa::FenceOpcode::fence:
        return fence.attributes.scope >= isa::Scope::cluster ? Action::wait_writes : Action::arithmetic;
    case isa::FenceOpcode::wait_ack:
        return Action::wait_writes;
    case isa::FenceOpcode::fence_proxy_async:
        break;
    }
    return Action::arithmetic;
}

Action marker_action(isa::Marker marker, const devices::Device& device) {
    if (marker == isa::Marker::branch) {
        return Action::branch;
    }
    if (marker == isa::Marker::empty_local_load) {
        return Action::local_access;
    }
    return marker == isa::Marker::query && device.issue_ids_use_local_queue ? Action::read_argument
                                                                            : Action::arithmetic;
}

} // namespace

Action action_of(const isa::Instruction& instruction, const devices::Device& device) {
    using isa::Family;
    const isa::Opcode opcode = instruction.opcode;
    switch (isa::family_of(opcode)) {
    case Family::query: {
        const bool is_id = isa::has_trait(opcode, isa::Trait::varies_by_lane | isa::Trait::varies_by_group);
        return is_id && device.issue_ids_use_local_queue ? Action::read_id : Action::arithmetic;
    }
    case Family::access:
        return Action::cached_load;
    case Family::fence:
        return fence_action(instruction);
    case Family::group_function:
        return group_function_action(isa::as<isa::GroupFunctionOpcode>(opcode));
    case Family::named_barrier:
        return opcode == isa::Opcode::named_barrier_arrive ? Action::barrier_arrive : Action::barrier;
    case Family::lane_function:
        return lane_function_action(isa::as<isa::LaneFunctionOpcode>(opcode));
    case Family::item_copy:
        return item_copy_action(isa::as<isa::ItemCopyOpcode>(opcode));
    case Family::mbarrier:
        return isa::has_trait(opcode, isa::Trait::polls) ? Action::mbarrier_wait : Action::mbarrier_update;
    case Family::matrix:
        return matrix_action(isa::as<isa::MatrixOpcode>(opcode));
    case Family::cluster_barrier:
        return cluster_barrier_action(instruction);
    case Family::control:
        return isa::is_terminator(opcode) ? Action::branch : Action::arithmetic;
    case Family::other:
        return opcode == isa::Opcode::marker ? marker_action(instruction.attributes.marker, device)
                                             : Action::arithmetic;
    case Family::arithmetic:
    case Family::conversion:
        break;
    }
    return Action::arithmetic;
}

} // namespace stagesim::sim::trace
