#pragma once

#include "sim/findings/kind.hpp"
#include "sim/machine/work_group.hpp"

#include <mutex>
#include <set>

namespace stagesim::sim::checks {

// Nearly every check uses the machine's events and state.
using namespace machine;
using findings::Kind;

/// The launch under test, with helpers that name its parts in the terms of the kernel's language.
struct CheckedLaunch : KernelLaunch {
    using KernelLaunch::KernelLaunch;

    std::uint32_t line_key(std::uint32_t instruction) const { return executable.line_key(instruction); }
    /// Where a reader should look for the instruction: its own place, or the call if it lies in a helper of
    /// one line, which tells little.
    isa::LocationId leading_location(std::uint32_t instruction) const;
    std::uint32_t line(std::uint32_t instruction) const;
    /// The leading location in words, such as "line 12 of tile.h".
    std::string line_name(std::uint32_t instruction) const;
    FindingLocation location(isa::LocationId place, std::string role) const;

    std::string_view item_word() const { return is_cuda() ? "thread" : "work-item"; }
    std::string_view group_word() const { return is_cuda() ? "block" : "group"; }
    std::string_view wavefront_word() const { return is_cuda() ? "warp" : "wavefront"; }
    std::string_view space_word(isa::Space named) const {
        return is_cuda() && named == isa::Space::local ? "shared" : isa::name_of(named);
    }
    /// "work-item (3,1)"
    std::string item_name(std::uint64_t group, std::uint32_t item) const;
    /// "group 2"
    std::string group_name(std::uint64_t group) const;
    /// "work-item (3,1) of group 2", or "group 2" for an actor that is no work-item.
    std::string actor_name(std::uint64_t group, Actor actor) const;
    /// "1 work-item", "12 threads"
    std::string item_count(std::uint64_t count) const;

    /// The array element at an address; nothing if the address lies neither in nor near an array.
    std::optional<ArrayElement> element_at(std::uint64_t address) const;
    /// "tile[3][16]", or "picture at (16,3)" in an image.
    std::string element_name(std::uint64_t address) const;

private:
    /// The calls of helpers whose code spans several lines. Only a finding needs them.
    mutable std::set<isa::LocationId> calls_of_long_helpers_;
    mutable std::once_flag finding_helpers_;
};

} // namespace stagesim::sim::checks
