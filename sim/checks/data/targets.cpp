#include "sim/checks/data/targets.hpp"

namespace stagesim::sim::checks {

std::vector<isa::ArrayId> arrays_in(const launch::AddressSpace& space, isa::Space wanted) {
    const bool is_in_device_memory = wanted == isa::Space::global || wanted == isa::Space::constant;
    std::vector<isa::ArrayId> positions;
    for (isa::ArrayId position = 0; position < space.arrays().size(); ++position) {
        const launch::BoundArray& array = space[position];
        if (wanted == isa::Space::generic ||
            (is_in_device_memory ? array.allocation != nullptr : array.space == wanted)) {
            positions.push_back(position);
        }
    }
    return positions;
}

std::vector<isa::ArrayId> targets_of(const launch::AddressSpace& space,
                                     const isa::analysis::PointerOrigins& origins,
                                     const isa::Value& pointer) {
    const std::optional<isa::ArrayId> array = origins.array(pointer);
    if (!array) {
        return arrays_in(space, origins.space(pointer));
    }
    const isa::ArrayId position = space.position_of(space.relocate(isa::base_address(*array)));
    if (position == launch::AddressSpace::none) {
        return {};
    }
    return {position};
}

} // namespace stagesim::sim::checks
