#include "sim/machine/instructions/instructions.hpp"

// Holds accesses to the rows, members and vectors through which the source reached them.
namespace stagesim::sim::machine {
namespace {

/// How far past the bound's start an access of this size may begin; negative if it cannot fit.
std::int64_t last_distance(const isa::Bound& bound, std::uint64_t access_bytes) {
    const std::uint64_t counted = bound.kind == isa::Bound::Kind::row ? 1 : access_bytes;
    return counted > bound.bytes ? -1 : static_cast<std::int64_t>(bound.bytes - counted);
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
