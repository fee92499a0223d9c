#pragma once

#include "sim/checks/checked_launch.hpp"
#include "sim/checks/races/access_traits.hpp"
#include "sim/checks/races/history.hpp"
#include "sim/checks/races/screen.hpp"

#include <mutex>

namespace stagesim::sim::checks {

/// Whether something other than a barrier can order one work-item's accesses before another's.
bool hands_over_memory(const CheckedLaunch& launch);

/// Whether the interleaving can decide who hands memory over to whom.
bool hands_over_by_timing(const CheckedLaunch& launch);

/// Whether any atomic or fence has a scope narrower than the work-group.
bool has_narrow_scope(const CheckedLaunch& launch);

/// What the race checkers of all work-groups share during one attempt at a launch: the shadow of global
/// memory, and the stricter plan that a further attempt will need.
class LaunchShadow {
public:
    struct GlobalArray {
        std::optional<GlobalScreen> screen;
        std::optional<History> history;
        /// Encodes the operation and size of the array's atomics so far; 0 before the first.
        std::atomic<std::uint32_t> atomic_signature = 0;
        /// These two are kept only if the kernel has non-coherent loads.
        std::atomic<bool> is_read_non_coherently = false;
        std::atomic<bool> is_written = false;
    };

    /// The shadow sets `is_abandoned` when the attempt must be repeated with a stricter plan.
    LaunchShadow(const CheckedLaunch& launch, const Plan& plan, std::uint64_t byte_limit,
                 std::atomic<bool>& is_abandoned);

    const CheckedLaunch& launch;
    const Plan plan;
    const std::uint64_t byte_limit;
    /// See hands_over_memory.
    const bool has_fine_ordering;
    /// Whether an atomic can release or acquire, by its own order or with a fence.
    const bool has_atomic_hand_overs;
    /// Whether any check will query the happens-before relation.
    const bool needs_ordering;
    /// By instruction.
    const std::vector<AccessTraits> traits;
    const bool has_collective_copies;
    const bool has_non_coherent_loads;
    /// See Ordering::Setup.
    const bool has_relaxed_waits;
    const bool has_cluster_barriers;
    Releases device_releases;
    /// What the work-groups had done when they reached these barriers.
    VectorClock before_last_grid_barrier;
    VectorClock before_next_grid_barrier;

    GlobalArray& operator[](isa::ArrayId array) { return arrays_[array]; }

    /// Any thread may call the `require` functions. Each abandons the attempt unless the plan is strict
    /// enough.
    void require(isa::ArrayId array, WatchLevel level) {
        if (level > plan.arrays[array].level) {
            tighten(array, {level, plan.arrays[array].cell_shift});
        }
    }
    /// `bits` is the bitwise OR of offsets and sizes. Returns whether they are all multiples of the cell
    /// size.
    bool require_whole_cells(isa::ArrayId array, std::uint64_t bits) {
        const auto shift = static_cast<unsigned>(std::countr_zero(bits));
        if (shift < plan.arrays[array].cell_shift) {
            tighten(array, {plan.arrays[array].level, shift});
        }
        return shift >= plan.arrays[array].cell_shift;
    }
    void require_sequence();
    /// Orders all accesses so far before all later ones.
    void complete_grid_barrier();
    void distrust_barrier(std::uint32_t name);

    const Plan& next_plan() const { return next_plan_; }

private:
    void tighten(isa::ArrayId array, ArrayPlan wanted);

    std::vector<GlobalArray> arrays_;
    std::mutex changing_plan_;
    Plan next_plan_;
    std::atomic<bool>& is_abandoned_;
};

} // namespace stagesim::sim::checks
