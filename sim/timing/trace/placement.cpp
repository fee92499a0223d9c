#include "sim/timing/trace/placement.hpp"

namespace stagesim::sim::trace {

Placement::Placement(const isa::Program& program, const launch::AddressSpace& space, unsigned line_bytes)
    : space_(space), line_bytes_(line_bytes) {
    const auto unplaced = static_cast<isa::ArrayId>(space.arrays().size());
    places_.assign(space.arrays().size(), unplaced);
    isa::ArrayId next = 0;
    for (const isa::Parameter& parameter : program.parameters) {
        if (parameter.kind == isa::Parameter::Kind::buffer) {
            places_[parameter.array] = next++;
        }
    }
    for (isa::ArrayId& place : places_) {
        place = place == unplaced ? next++ : place;
    }
}

void Placement::apply(std::span<Request> requests) const {
    for (Request& request : requests) {
        const std::uint64_t address = request.line * line_bytes_;
        if (const isa::ArrayId array = space_.position_of(address); array < places_.size()) {
            request.line = (address - space_[array].base + isa::base_address(places_[array])) / line_bytes_;
        }
    }
}

} // namespace stagesim::sim::trace
