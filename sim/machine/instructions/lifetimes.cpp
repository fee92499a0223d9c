#include "sim/machine/instructions/instructions.hpp"

#include <span>

// A private array begins anew at each declaration, and no local or private array outlives its work-group.
namespace stagesim::sim::machine {
namespace {

/// The work-group's own array into which these bits point, or null. A number that is no address is very
/// unlikely to lie so close to an array.
Region* own_array_at(WorkGroup& group, std::uint64_t bits) {
    constexpr std::int64_t nearby = std::int64_t{1} << isa::short_array_shift;
    const std::int64_t offset = isa::offset_of(bits);
    const bool may_be_own = isa::array_of(bits) < isa::foreign_array && offset > -nearby && offset < nearby;
    return may_be_own ? group.memory.find(bits) : nullptr;
}

} // namespace

void declare_array(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    Region* const region = group.memory.find(wavefront.registers.get(operation.inputs[0], first_lane(lanes)));
    if (region == nullptr || region->item_stride == 0) {
        return;
    }
    for (const unsigned lane : EachLane(lanes)) {
        const std::uint64_t first = (wavefront.first_item + lane) * region->item_stride;
        for (std::uint64_t byte = first; byte < first + region->bytes && !group.stored_taints.empty();
             ++byte) {
            group.stored_taints.erase(region->data + byte);
        }
        region->mark_unwritten(first, region->bytes);
    }
}

void publish_pointers(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                      LaneMask lanes) {
    for (const Slot value : std::span(operation.operands).subspan(1)) {
        for (const unsigned lane : EachLane(lanes)) {
            if (Region* const region = own_array_at(group, wavefront.registers.get(value, lane))) {
                region->is_published = true;
            }
        }
    }
}

void mark_foreign_pointers(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    for (const Slot result : operation.results) {
        for (const unsigned lane : EachLane(lanes)) {
            const std::uint64_t bits = wavefront.registers.get(result, lane);
            if (const Region* region = own_array_at(group, bits);
                region != nullptr && !region->is_published) {
                wavefront.registers.set(result, lane,
                                        isa::base_address(isa::foreign_array) + isa::offset_of(bits));
            }
        }
    }
}

} // namespace stagesim::sim::machine
