#include "sim/machine/instructions/instructions.hpp"

// Holds accesses to the rows, members and vectors through which the source reached them.
namespace stagesim::sim::machine {
namespace {

/// How far past the bound's start an access of this size may begin; negative if it cannot fit.
std::int64_t last_distance(const isa::Bound& bound, std::uint64_t access_bytes) {
    const std::uint64_t counted = bound.kind == isa::Bound::Kind::row ? 1 : access_bytes;
    return counted > bound.bytes ? -1 : static_cast<std::int64_t>(bound.bytes - counted);
}

/// The source did write these bytes, so reading them later is no second fault.
void count_as_written(WorkGroup& group, const Wavefront& wavefront, unsigned lane, const AddressUse& touch) {
    Region& region = *group.memory.find(touch.address);
    if (region.unwritten_count == 0) {
        return;
    }
    std::uint64_t position =
        isa::offset_of(touch.address) + (wavefront.first_item + lane) * region.item_stride;
    if (region.member_stride != 0) {
        position += wavefront.members[lane] * region.member_stride;
    }
    if (region.allocation != nullptr) {
        group.memory.device().prepare_write(*region.allocation, ByteRange{position, position + touch.bytes});
    }
    region.mark_written(position, touch.bytes);
}

} // namespace

bool keeps_bounds(const WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                  LaneMask lanes) {
    const isa::Instruction& access = *operation.instruction;
    for (std::size_t number = 0; number < access.bounds.size(); ++number) {
        const isa::Bound& bound = access.bounds[number];
        if (!group.tools.are_within(wavefront.registers.wide(operation.inputs[0]), access.attributes.offset,
                                    wavefront.registers.wide(operation.bound_starts[number]),
                                    last_distance(bound, operation.access_bytes), bound.alignment - 1, lanes,
                                    lanes_to_cover(lanes))) {
            return false;
        }
    }
    return true;
}

bool check_bounds(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, unsigned operand,
                  unsigned lane, const AddressUse& touch) {
    const isa::Instruction& instruction = *operation.instruction;
    for (std::size_t number = 0; number < instruction.bounds.size(); ++number) {
        const isa::Bound& bound = instruction.bounds[number];
        if (bound.operand != operand) {
            continue;
        }
        const std::uint64_t start = wavefront.registers.wide(operation.bound_starts[number])[lane];
        const auto distance = static_cast<std::int64_t>(touch.address - start);
        if (distance < 0 || distance > last_distance(bound, touch.bytes)) {
            group.tell(BoundBroken{touch, bound, start});
            if (touch.purpose == AddressUse::Purpose::write) {
                count_as_written(group, wavefront, lane, touch);
            }
            return false;
        }
        // An access that is misaligned itself is reported for that.
        if (start % bound.alignment != 0 && touch.address % instruction.attributes.alignment == 0) {
            group.tell(Misaligned{touch, bound.alignment, start});
        }
    }
    return true;
}

} // namespace stagesim::sim::machine
