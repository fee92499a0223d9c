#pragma once

#include "sim/memory/device_memory.hpp"

namespace stagesim::sim::launch {

/// The argument of one parameter; the parameter's kind says which member counts.
struct Binding {
    /// A scalar's zero-extended bits.
    std::uint64_t bits = 0;
    /// Of a buffer or an aggregate. It may point anywhere into an allocation, or be null.
    std::uint64_t address = 0;
    /// The size of a local buffer.
    std::uint64_t local_bytes = 0;
};

/// A launch with its arguments. It suits a program and every lowered form of it.
struct Invocation {
    Launch launch;
    memory::DeviceMemory* memory = nullptr;
    /// One for each parameter.
    std::vector<Binding> arguments;
    /// The address of each global or constant array that the program declares.
    std::map<isa::ArrayId, std::uint64_t> variables;
};

/// No device, and no check without one, takes larger work-groups.
inline constexpr std::uint64_t largest_group = 1024;

/// The size of a local array in this invocation, or of each work-item's copy of a private one.
std::uint64_t array_bytes(const isa::Program& program, const Invocation& invocation, isa::ArrayId array);

/// What a work-group's arrays of one of those two spaces take in all. In floating point, since it may be
/// asked before the sizes are known to be sane.
long double group_bytes(const isa::Program& program, const Invocation& invocation, isa::Space space);

/// The position of a linear number within an extent, x fastest.
std::array<std::uint64_t, 3> coordinates(std::uint64_t linear, const Extent& extent);

} // namespace stagesim::sim::launch
