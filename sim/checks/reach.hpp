#pragma once

#include "sim/machine/violations.hpp"

#include <vector>

namespace stagesim::sim::checks {

/// The access by which one instruction got furthest into one array, or would have if the array were larger.
struct Reach {
    /// The array's position in the launch's AddressSpace.
    isa::ArrayId array = 0;
    /// The offset just past the accessed bytes, from the allocation's start or a local array's first element.
    std::uint64_t end = 0;
    std::uint32_t instruction = 0;
    std::uint64_t group = 0;
    machine::Actor actor = 0;
    bool writes = false;
};

/// Keeps the furthest Reach of each instruction into each array. Among equals, the first stays.
class ReachLog {
public:
    /// The entry to update, which is new and has an `end` of 0 if there was none.
    Reach& entry(std::uint32_t instruction, isa::ArrayId array);
    /// Adds the entries of later work-groups.
    void add_all(const ReachLog& later);
    void clear();

    const std::vector<Reach>& entries() const { return entries_; }

private:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    std::vector<Reach> entries_;
    /// The entries of an instruction form a list: its first, and for each entry the next.
    std::vector<std::uint32_t> first_of_instruction_;
    std::vector<std::uint32_t> next_;
};

} // namespace stagesim::sim::checks
