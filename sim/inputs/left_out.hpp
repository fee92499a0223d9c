#pragma once

#include "sim/memory/device_memory.hpp"

namespace stagesim::sim::inputs {

/// A buffer, an array variable or a local array that no argument gave.
struct LeftOut {
    std::string name;
    isa::ElementType element;
    /// The address of its first element.
    std::uint64_t address = 0;
    /// Its position among the slots. It makes each buffer's contents its own, so that mixing two up shows.
    std::size_t slot = 0;
    /// A local array has no contents. A variable has a size of its own.
    bool is_local = false;
    bool has_size = false;
};

/// What a buffer that was left out holds.
enum class Contents : std::uint8_t {
    counting,
    zeros,
    ones,
    random,
    /// A mix of 0, 1 and the values that the kernel tests for.
    tested,
    /// The least of those values everywhere, such as the -1 that ends a list.
    end_marks,
};

/// What the kernel makes of a buffer's values. Random ones are kept as small as that needs.
enum class Role : std::uint8_t { any, index, loop_count };

/// Gives the buffer this size and these contents, which snapshots take for its original ones.
void make_up(memory::DeviceMemory& memory, const LeftOut& buffer, std::uint64_t bytes, Contents contents,
             Role role = Role::any, std::span<const double> tested_values = {});

} // namespace stagesim::sim::inputs
