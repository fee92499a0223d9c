#pragma once

#include "sim/memory/device_memory.hpp"
#include "sim/memory/touch_log.hpp"

namespace stagesim::sim::launch {

/// The argument of one parameter; the parameter's kind says which member counts.
struct Binding {
    /// A scalar's zero-extended bits.
    std::uint64_t bits = 0;
    /// The address of a buffer or an aggregate. It may point anywhere into an allocation, or be null.
    std::uint64_t address = 0;
    /// The size of a local buffer.
    std::uint64_t local_bytes = 0;
    /// The layout of an image, whose first texel is at `address`.
    isa::ImageLayout image{};
    /// No argument gave the image, so that nothing can be said to lie outside it.
    bool is_made_up_image = false;
};

/// A launch with its arguments. It is valid both for a program and for every lowered form of that program.
struct Invocation {
    Launch launch;
    memory::DeviceMemory* memory = nullptr;
    /// One binding for each parameter.
    std::vector<Binding> arguments;
    /// The address of each global or constant array that the program declares.
    std::map<isa::ArrayId, std::uint64_t> variables;
    /// If set, a check notes there what the launch touches, so that it can be held against other commands.
    memory::TouchLog* touches = nullptr;
    /// The arguments come from a host program, so a stray pointer may well be one of the host's.
    bool has_host = false;
};

/// The largest work-group that any device, or a check without a device, accepts.
inline constexpr std::uint64_t largest_group = 1024;
/// As many wavefronts as a large GPU keeps resident.
inline constexpr std::uint64_t most_resident_wavefronts = 8448;

/// The size of a local array in this invocation, or of each work-item's copy of a private one.
std::uint64_t array_bytes(const isa::Program& program, const Invocation& invocation, isa::ArrayId array);

/// The total size of a work-group's local or private arrays. It is a float so that sizes that have not been
/// validated cannot overflow.
long double group_bytes(const isa::Program& program, const Invocation& invocation, isa::Space space);

/// The size of the work-group with this linear number. Only the last of a dimension can be below
/// Launch::local.
Extent group_size(const Launch& launch, std::uint64_t group);

/// Converts a linear index within an extent to x, y and z. x varies fastest.
std::array<std::uint64_t, 3> coordinates(std::uint64_t linear, const Extent& extent);

} // namespace stagesim::sim::launch
