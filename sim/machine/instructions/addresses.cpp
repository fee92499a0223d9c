#include "isa/program/opcode_families.hpp"
#include "sim/machine/instructions/instructions.hpp"

// Splits a load, a store or an atomic into accesses that each lie within one array.
namespace stagesim::sim::machine {
namespace {

/// A buffer that the kernel may also reach as global memory counts as global, but not through this pointer.
bool is_constant_for(const Region& region, const Decoded& operation) {
    return region.space == isa::Space::constant ||
           (operation.instruction->attributes.space == isa::Space::constant && region.allocation != nullptr);
}

bool is_dead(const WorkGroup& group, const Region& region, const Decoded& operation) {
    const isa::Program& program = group.launch.program;
    return region.space == isa::Space::private_memory &&
           !isa::is_in_scope(program, program.arrays[region.position], *operation.instruction);
}

/// Emits an event for anything wrong with one lane's address. Returns the region, or null if the access is
/// dropped.
const Region* check_address(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                            const AddressUse& touch, std::uint64_t address_at_owner) {
    const Region* region = group.memory.find(address_at_owner, touch.bytes);
    if (region == nullptr) {
        group.tell(OutOfBounds{touch});
        return nullptr;
    }
    if (is_dead(group, *region, operation)) {
        group.tell(DeadArray{touch});
        return nullptr;
    }
    if (!check_bounds(group, wavefront, operation, 0, touch.actor - wavefront.first_item, touch)) {
        return nullptr;
    }
    if (touch.purpose == AddressUse::Purpose::write && is_constant_for(*region, operation)) {
        group.tell(ConstantWrite{touch});
        return nullptr;
    }
    if (const std::uint32_t alignment = operation.instruction->attributes.alignment;
        touch.address % alignment != 0) {
        group.tell(Misaligned{touch, alignment});
    }
    return region;
}

void drop_access(Wavefront& wavefront, const Decoded& operation, unsigned lane) {
    for (std::size_t position = 0; position < operation.results.size(); ++position) {
        make_up_result(wavefront, operation, position, lane, 0);
    }
}

/// The slow path, for lanes that access different arrays or other work-groups, or have an invalid address.
[[gnu::noinline]] void access_lane_by_lane(WorkGroup& group, Wavefront& wavefront, const Decoded& operation,
                                           Access access) {
    std::array<std::uint64_t, most_lanes> offsets{};
    std::array<isa::ArrayId, most_lanes> arrays{};
    std::array<Peer, most_lanes> peers{};
    group.charge(wavefront, access.lanes, slow_lane_weight);
    LaneMask valid = 0;
    for (const unsigned lane : EachLane(access.lanes)) {
        const std::uint64_t address =
            wavefront.registers.wide(operation.inputs[0])[lane] + operation.instruction->attributes.offset;
        const AddressUse touch{operation.index, wavefront.first_item + lane, purpose_of(access.use), address,
                               access.bytes};
        const std::optional<ClusterMember::Destination> at_owner = group.cluster.resolve(touch);
        if (at_owner && at_owner->peer && operation.instruction->attributes.stays_in_group) {
            group.tell(PeerOutOfReach{touch});
        } else if (const Region* region =
                       at_owner ? check_address(group, wavefront, operation, touch, at_owner->address)
                                : nullptr) {
            arrays[lane] = region->position;
            peers[lane] = at_owner->peer;
            offsets[lane] = isa::offset_of(at_owner->address);
            valid |= lane_bit(lane);
            continue;
        }
        drop_access(wavefront, operation, lane);
    }
    for (; valid != 0; valid &= ~access.lanes) {
        access = {arrays[first_lane(valid)],
                  access.use,
                  access.instruction,
                  access.first_item,
                  0,
                  offsets.data(),
                  access.bytes};
        access.peer = peers[first_lane(valid)];
        for (const unsigned lane : EachLane(valid)) {
            if (arrays[lane] == access.array && peers[lane] == access.peer) {
                access.lanes |= lane_bit(lane);
                access.hull.include({offsets[lane], offsets[lane] + access.bytes});
                access.offset_bits |= offsets[lane];
            }
        }
        perform_access(group, wavefront, operation, access);
    }
}

} // namespace

Use use_of(const isa::Instruction& access) {
    switch (isa::as<isa::AccessOpcode>(access.opcode)) {
    case isa::AccessOpcode::load:
        return Use::read;
    case isa::AccessOpcode::store:
        return Use::write;
    case isa::AccessOpcode::atomic:
        break;
    }
    return access.attributes.operation == isa::Operation::load ? Use::atomic_read : Use::atomic_write;
}

std::optional<Access> locate_access(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                                    LaneMask lanes, std::uint64_t* offsets) {
    const isa::Attributes& attributes = operation.instruction->attributes;
    const std::uint64_t* const pointers = wavefront.registers.wide(operation.inputs[0]);
    const Region* region = group.memory.find(pointers[first_lane(lanes)] + attributes.offset);
    if (region == nullptr) {
        return std::nullopt;
    }
    const Use use = use_of(*operation.instruction);
    const std::uint32_t bytes = operation.access_bytes;
    const OffsetSummary summary = group.tools.locate(offsets, pointers, region->base - attributes.offset,
                                                     bytes, lanes, lanes_to_cover(lanes));
    if (!region->holds(summary.highest, bytes) || summary.lowest < region->skew ||
        (summary.bits & (attributes.alignment - 1)) != 0 ||
        (writes(use) && is_constant_for(*region, operation)) || is_dead(group, *region, operation) ||
        (!operation.bound_starts.empty() && !keeps_bounds(group, wavefront, operation, lanes))) [[unlikely]] {
        return std::nullopt;
    }
    return Access{.array = region->position,
                  .use = use,
                  .instruction = operation.index,
                  .first_item = wavefront.first_item,
                  .lanes = lanes,
                  .offsets = offsets,
                  .bytes = bytes,
                  .hull = {summary.lowest, summary.highest + bytes},
                  .offset_bits = summary.bits,
                  .is_dense = summary.is_dense && region->space != isa::Space::private_memory};
}

void execute_access(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    if (const LaneMask astray = lanes & wavefront.taints.lanes(operation.inputs[0]); astray != 0)
        [[unlikely]] {
        // An uninitialised address points anywhere, so using it would only cause further findings.
        require_written(group, wavefront, operation, operation.inputs[0], astray, Consumer::address);
        lanes &= ~astray;
        for (const unsigned lane : EachLane(astray)) {
            drop_access(wavefront, operation, lane);
        }
    }
    if (lanes == 0) {
        return;
    }
    alignas(Code::Line) std::array<std::uint64_t, most_lanes> offsets;
    std::optional<Access> access = locate_access(group, wavefront, operation, lanes, offsets.data());
    if (!access) [[unlikely]] {
        access_lane_by_lane(group, wavefront, operation,
                            {0, use_of(*operation.instruction), operation.index, wavefront.first_item, lanes,
                             nullptr, operation.access_bytes});
        return;
    }
    if (const Region& region = group.memory[access->array]; operation.alignment > region.promised_alignment)
        [[unlikely]] {
        const unsigned lane = first_lane(lanes);
        const AddressUse touch{operation.index, wavefront.first_item + lane, purpose_of(access->use),
                               region.base + offsets[lane], access->bytes};
        group.tell(AlignedByLuck{touch, operation.alignment, static_cast<unsigned>(std::popcount(lanes))});
    }
    perform_access(group, wavefront, operation, *access);
}

} // namespace stagesim::sim::machine
