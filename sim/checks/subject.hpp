#pragma once

#include "sim/launch/invocation.hpp"
#include "sim/memory/access.hpp"

#include <stagesim/finding.hpp>

namespace stagesim::sim::checks {

using namespace memory;

/// The launch under test, and the words for its parts in the kernel's own language.
class Subject {
public:
    Subject(const isa::Program& program, const launch::Invocation& invocation);

    const isa::Program& program;
    const launch::Invocation& invocation;
    const std::vector<const isa::Instruction*> instructions;

    /// The same number for all instructions of one source line.
    std::uint32_t line_key(std::uint32_t instruction) const { return line_keys_[instruction]; }
    std::uint32_t line(std::uint32_t instruction) const;
    FindingLocation location(isa::LocationId place, std::string role) const;

    bool is_cuda() const { return program.rules == isa::Rules::cuda; }
    std::string_view item_word() const { return is_cuda() ? "thread" : "work-item"; }
    std::string_view group_word() const { return is_cuda() ? "block" : "group"; }
    /// "work-item (3,1)"
    std::string item_name(std::uint32_t item) const;
    /// "group 2"
    std::string group_name(std::uint64_t group) const;
    /// "work-item (3,1) of group 2"
    std::string item_name(std::uint64_t group, std::uint32_t item) const;
    /// "1 work-item", "12 threads"
    std::string item_count(std::uint64_t count) const;
    /// "tile[3][16]"
    std::string element_name(std::uint64_t address) const;

private:
    std::vector<std::uint32_t> line_keys_;
};

/// The position of a linear number within an extent, x fastest.
std::array<std::uint64_t, 3> coordinates(std::uint64_t linear, const Extent& extent);

} // namespace stagesim::sim::checks
