#pragma once

#include "sim/launch/address_space.hpp"
#include "sim/timing/trace/access_rules.hpp"

namespace stagesim::sim::trace {

/// Lays the arrays out in the device's memory, buffers first and in the order of the parameters. Caches and
/// channels go by address, and a kernel should cost the same however its language numbers its arrays.
class Placement {
public:
    Placement(const isa::Program& program, const launch::AddressSpace& space, unsigned line_bytes);

    /// Turns the launch's addresses into the device's.
    void apply(std::span<Request> requests) const;
    /// The array number in the device's addresses of the array at this position of the AddressSpace.
    isa::ArrayId place_of(isa::ArrayId position) const { return places_[position]; }

private:
    const launch::AddressSpace& space_;
    unsigned line_bytes_;
    /// For each position in the AddressSpace, the array number from which its device addresses are made.
    std::vector<isa::ArrayId> places_;
};

} // namespace stagesim::sim::trace
