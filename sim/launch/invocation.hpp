#pragma once

#include "isa/program/program.hpp"

#include <span>

namespace stagesim::sim::launch {

/// The argument of one parameter; the parameter's kind says which member counts.
struct Binding {
    /// A scalar's zero-extended bits.
    std::uint64_t bits = 0;
    /// A buffer's or an aggregate's bytes. They belong to the caller, and no two bindings overlap.
    std::span<std::byte> memory;
    /// The size of a local buffer.
    std::uint64_t local_bytes = 0;
};

/// A launch with its arguments, one for each parameter. It suits a program and every lowered form of it.
struct Invocation {
    Launch launch;
    std::vector<Binding> arguments;
};

/// No device, and no check without one, takes larger work-groups.
inline constexpr std::uint64_t largest_group = 1024;

/// The size of an array in this invocation; for a private array, each work-item's.
std::uint64_t array_bytes(const isa::Program& program, const Invocation& invocation, isa::ArrayId array);

} // namespace stagesim::sim::launch
