#pragma once

#include "sim/checks/checked_launch.hpp"

#include <span>

namespace stagesim::sim::trials {

/// Atomics never race with each other, yet a barrier between two of them can decide the result. The same goes
/// for mbarriers and named barriers. This finds such barriers from the program's graph.
class AtomicOrder {
public:
    explicit AtomicOrder(const checks::CheckedLaunch& launch);

    /// Whether two such operations could change order if the barriers lost the fence flags given for each
    /// instruction.
    bool is_changed_by(std::span<const std::uint8_t> ignored_fences) const;

private:
    /// What may have executed on the way to a point, since the last barrier that keeps the fence flag.
    enum class Behind : std::uint8_t { nothing, atomic, atomic_then_dropped_barrier };

    bool is_upset(std::span<const std::uint8_t> ignored_fences, std::uint32_t fence) const;

    const checks::CheckedLaunch& launch_;
    /// For each instruction, the fence flags of the address spaces in which its order matters.
    std::vector<std::uint8_t> sensitive_in_;
    std::vector<std::uint32_t> first_of_block_;
};

} // namespace stagesim::sim::trials
