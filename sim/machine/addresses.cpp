#include "sim/machine/instructions.hpp"

#include <fmt/format.h>

// From the pointers of a load, a store or an atomic to accesses that each lie within one array.
namespace stagesim::sim::machine {
namespace {

Use use_of(const isa::Instruction& instruction) {
    if (instruction.opcode == isa::Opcode::atomic) {
        return instruction.attributes.operation == isa::Operation::load ? Use::atomic_read
                                                                        : Use::atomic_write;
    }
    return instruction.opcode == isa::Opcode::load ? Use::read : Use::write;
}

/// Reports what is wrong with one lane's address, and tells whether the access can still be made.
bool check_address(WorkGroup& group, const decoding::Decoded& operation, Use use, std::uint32_t item,
                   std::uint64_t address) {
    const checks::Site site{operation.index, writes(use) ? "write" : "read"};
    const Region* region = group.memory.find(isa::array_of(address));
    if (region == nullptr || !region->holds(isa::offset_of(address), operation.access_bytes)) {
        report_out_of_bounds(group, site, item, address, operation.access_bytes);
        return false;
    }
    if (writes(use) && region->space == isa::Space::constant) {
        group.log.add(checks::Kind::constant_write, site, [&] {
            return checks::Description{
                fmt::format("{} writes {}, which is constant", group.item_name(item),
                            group.subject.element_name(address)),
                "A kernel cannot change constant memory. Pass the array in global memory instead."};
        });
        return false;
    }
    if (const std::uint32_t alignment = operation.instruction->attributes.alignment;
        address % alignment != 0) {
        report_misaligned(group, site, item, address, alignment);
    }
    return true;
}

void drop_access(Wavefront& wavefront, const decoding::Decoded& operation, unsigned lane) {
    for (std::size_t position = 0; position < operation.results.size(); ++position) {
        make_up_result(wavefront, operation, position, lane, 0);
    }
}

/// For lanes that go to different arrays, or astray.
[[gnu::noinline]] void access_lane_by_lane(WorkGroup& group, Wavefront& wavefront,
                                           const decoding::Decoded& operation, Access access) {
    std::array<std::uint64_t, most_lanes> offsets{};
    std::array<isa::ArrayId, most_lanes> arrays{};
    group.charge(wavefront, access.lanes, slow_lane_weight);
    LaneMask valid = 0;
    for (const unsigned lane : EachLane(access.lanes)) {
        const std::uint64_t address = isa::widen_address(wavefront.registers.wide(operation.inputs[0])[lane] +
                                                         operation.instruction->attributes.offset);
        arrays[lane] = isa::array_of(address);
        offsets[lane] = isa::offset_of(address);
        if (check_address(group, operation, access.use, wavefront.first_item + lane, address)) {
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
        for (const unsigned lane : EachLane(valid)) {
            if (arrays[lane] == access.array) {
                access.lanes |= lane_bit(lane);
                access.hull.include({offsets[lane], offsets[lane] + access.bytes});
                access.offset_bits |= offsets[lane];
            }
        }
        perform_access(group, wavefront, operation, access);
    }
}

} // namespace

void execute_access(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation,
                    LaneMask lanes) {
    if (const LaneMask astray = lanes & wavefront.taints.lanes(operation.inputs[0]); astray != 0)
        [[unlikely]] {
        // Where such an address points is chance, and would only lead to further findings.
        require_written(group, wavefront, operation, operation.inputs[0], astray, "becomes an address");
        lanes &= ~astray;
        for (const unsigned lane : EachLane(astray)) {
            drop_access(wavefront, operation, lane);
        }
    }
    if (lanes == 0) {
        return;
    }
    const isa::Attributes& attributes = operation.instruction->attributes;
    const std::uint64_t* const pointers = wavefront.registers.wide(operation.inputs[0]);
    alignas(decoding::Code::Line) std::array<std::uint64_t, most_lanes> offsets;
    Access access{isa::array_of(pointers[first_lane(lanes)] + attributes.offset),
                  use_of(*operation.instruction),
                  operation.index,
                  wavefront.first_item,
                  lanes,
                  offsets.data(),
                  operation.access_bytes};

    // Nearly always, every lane is within one array and aligned, which one vector loop shows.
    const Region* region = group.memory.find(access.array);
    const decoding::OffsetSummary summary =
        group.tools.locate(offsets.data(), pointers, isa::base_address(access.array) - attributes.offset,
                           access.bytes, lanes, decoding::lanes_to_cover(lanes));
    if (region == nullptr || !region->holds(summary.highest, access.bytes) ||
        (summary.bits & (attributes.alignment - 1)) != 0 ||
        (region->space == isa::Space::constant && writes(access.use))) [[unlikely]] {
        access_lane_by_lane(group, wavefront, operation, access);
        return;
    }
    access.hull = {summary.lowest, summary.highest + access.bytes};
    access.offset_bits = summary.bits;
    access.is_dense = summary.is_dense && region->space != isa::Space::private_memory;
    perform_access(group, wavefront, operation, access);
}

} // namespace stagesim::sim::machine
