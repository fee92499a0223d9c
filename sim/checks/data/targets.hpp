#pragma once

#include "isa/analysis/pointer_origins.hpp"
#include "sim/launch/address_space.hpp"

namespace stagesim::sim::checks {

/// The positions of the arrays in this space. Global and constant memory count as one.
std::vector<isa::ArrayId> arrays_in(const launch::AddressSpace& space, isa::Space wanted);

/// The positions of the arrays that the pointer may lead into.
std::vector<isa::ArrayId> targets_of(const launch::AddressSpace& space,
                                     const isa::analysis::PointerOrigins& origins, const isa::Value& pointer);

} // namespace stagesim::sim::checks
