#pragma once

#include "isa/program/program.hpp"
#include "sim/memory/device_memory.hpp"

#include <stagesim/arguments.hpp>

#include <functional>
#include <span>

namespace stagesim::sim::inputs {

/// How to make one argument. Sizes are known before any memory is allocated, so limits can be checked first.
struct Recipe {
    /// A scalar's value.
    std::uint64_t bits = 0;
    /// The size of a buffer, a local buffer or an aggregate.
    std::uint64_t bytes = 0;
    /// Writes the contents into zeroed memory. If it is empty, the memory stays zero.
    std::function<void(std::span<std::byte>)> fill;
    /// The caller's own memory, used in place.
    std::span<std::byte> borrowed;
    /// The address of memory that is already on the device, or 0 for a null pointer.
    std::optional<std::uint64_t> address;
    /// The slot whose memory this one points into; empty if it has its own.
    std::string target;
    /// The pointer lies this many elements on from the start of its own buffer, or from the target's pointer.
    std::int64_t skipped = 0;
    memory::Permission permission = memory::Permission::read_write;
    /// The contents count as never written.
    bool is_unwritten = false;
    /// Nothing gave this buffer, so its contents and perhaps its size are made up.
    bool is_left_out = false;
    /// A variable keeps its present value, except where `fill` changes it.
    bool keeps_value = false;
};

/// What a parameter holds or points to. Where the source does not say, as for `void*`, it is bytes.
isa::ElementType element_of(const isa::Parameter& parameter);

/// The recipe for a text Argument. Throws an Error that says which forms the parameter takes.
Recipe parse_argument(const isa::Parameter& parameter, std::string_view text);

/// The recipe for any Argument. An Error names the argument.
Recipe given_recipe(const isa::Parameter& parameter, const Argument& argument);

} // namespace stagesim::sim::inputs
