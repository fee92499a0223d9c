#include "sim/machine/matrices/register_pool.hpp"

#include "sim/machine/work_group.hpp"

#include <algorithm>

namespace stagesim::sim::machine {

void RegisterPool::set(const LanesAt& where, std::uint64_t registers) {
    Share& share = shares_[where.first_item / isa::warpgroup_items];
    share = {where, registers, share.changes + std::popcount(where.lanes)};
}

void RegisterPool::finish(WorkGroup& group, std::uint64_t group_items) const {
    // Only Hopper has the instruction. A launch gives each work-item the same multiple of 8 registers.
    constexpr std::uint64_t unit_registers = 65'536;
    constexpr std::uint64_t granule = 8;
    RegisterShortage need{.available = unit_registers / group_items / granule * granule * group_items};
    std::uint64_t largest = 0;
    for (const auto& [warpgroup, share] : shares_) {
        const std::uint64_t items = std::min<std::uint64_t>(
            isa::warpgroup_items, group_items - std::uint64_t{warpgroup} * isa::warpgroup_items);
        if (share.changes % items != 0) {
            group.tell(PartialRegisterChange{share.last_change});
        }
        need.wanted += items * share.registers;
        if (share.registers > largest) {
            largest = share.registers;
            need.where = share.last_change;
        }
    }
    if (need.wanted > need.available) {
        group.tell(need);
    }
}

} // namespace stagesim::sim::machine
