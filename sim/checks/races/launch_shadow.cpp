#include "sim/checks/races/launch_shadow.hpp"

namespace stagesim::sim::checks {
namespace {

bool counts_arrivals(const isa::Instruction* instruction) {
    const isa::Family family = isa::family_of(instruction->opcode);
    return family == isa::Family::mbarrier || family == isa::Family::named_barrier;
}

bool is_copy_instruction(const isa::Instruction* instruction) {
    return isa::info(instruction->opcode).unit == isa::Unit::copy;
}

bool has_opcode(const CheckedLaunch& launch, isa::Opcode opcode) {
    return std::ranges::count(launch.instructions, opcode, &isa::Instruction::opcode) > 0;
}

bool may_order_atomics(const isa::Instruction* instruction) {
    return instruction->opcode == isa::Opcode::fence ||
           (instruction->opcode == isa::Opcode::atomic &&
            instruction->attributes.order != isa::Order::relaxed);
}

/// Whether it lets others go on, or waits for them, without a release or an acquire.
bool signals_without_order(const isa::Instruction* instruction) {
    const isa::Opcode opcode = instruction->opcode;
    if (opcode == isa::Opcode::mbarrier_track_copies) {
        // The usual form adds an arrival of its own, and so only delays the phase.
        return instruction->operands[1] != isa::Value::predicate(true);
    }
    if (opcode == isa::Opcode::warpgroup_commit) {
        return true;
    }
    const bool arrives = opcode == isa::Opcode::cluster_arrive || opcode == isa::Opcode::mbarrier_arrive ||
                         opcode == isa::Opcode::mbarrier_arrive_drop;
    return (arrives || isa::has_trait(opcode, isa::Trait::polls)) &&
           instruction->attributes.order == isa::Order::relaxed;
}

} // namespace

bool has_narrow_scope(const CheckedLaunch& launch) {
    return std::ranges::any_of(launch.instructions, [](const isa::Instruction* instruction) {
        return (instruction->opcode == isa::Opcode::atomic || instruction->opcode == isa::Opcode::fence) &&
               instruction->attributes.scope < isa::Scope::work_group;
    });
}

bool hands_over_by_timing(const CheckedLaunch& launch) {
    const bool has_fence = has_opcode(launch, isa::Opcode::fence);
    return std::ranges::any_of(launch.instructions, [&](const isa::Instruction* instruction) {
        if (instruction->opcode == isa::Opcode::atomic) {
            return has_fence || instruction->attributes.order != isa::Order::relaxed;
        }
        return counts_arrivals(instruction) ||
               (has_fence && launch.is_cuda() && instruction->attributes.is_volatile);
    });
}

bool hands_over_memory(const CheckedLaunch& launch) {
    return hands_over_by_timing(launch) || launch.range.has_clusters() ||
           std::ranges::any_of(launch.instructions, [](const isa::Instruction* instruction) {
               return isa::has_trait(instruction->opcode, isa::Trait::hands_over);
           });
}

LaunchShadow::LaunchShadow(const CheckedLaunch& launch, const Plan& plan, std::uint64_t byte_limit,
                           std::atomic<bool>& is_abandoned)
    : launch(launch), plan(plan), byte_limit(byte_limit), has_fine_ordering(hands_over_memory(launch)),
      has_atomic_hand_overs(std::ranges::any_of(launch.instructions, may_order_atomics)),
      needs_ordering(launch.range.has_clusters() ||
                     ((has_fine_ordering || std::ranges::any_of(launch.instructions, is_copy_instruction)) &&
                      (plan.has_exact_array() || std::ranges::any_of(launch.instructions, counts_arrivals)))),
      traits(find_access_traits(launch)), has_collective_copies(std::ranges::any_of(
                                              traits, [](AccessTraits each) { return each.is_collective; })),
      has_non_coherent_loads(
          std::ranges::any_of(traits, [](AccessTraits each) { return each.is_non_coherent; })),
      has_relaxed_waits(launch.range.has_clusters() ||
                        std::ranges::any_of(launch.instructions, signals_without_order)),
      has_cluster_barriers(has_opcode(launch, isa::Opcode::cluster_arrive)), arrays_(plan.arrays.size()),
      next_plan_(plan), is_abandoned_(is_abandoned) {
    std::uint64_t screen_bytes = 0;
    for (isa::ArrayId id = 0; id < arrays_.size(); ++id) {
        const launch::BoundArray& array = launch.space[id];
        if (array.space != isa::Space::global || array.allocation == nullptr) {
            continue;
        }
        const std::uint64_t bytes = array.bytes;
        if (plan.arrays[id].level == WatchLevel::exact) {
            arrays_[id].history.emplace(bytes, plan.arrays[id].cell_shift, View::global, has_fine_ordering,
                                        byte_limit);
            continue;
        }
        // The cells of an array that is only read are never touched, and so take no memory.
        screen_bytes +=
            array.declaration->is_read_only ? 0 : GlobalScreen::shadow_bytes(bytes, plan.arrays[id]);
        if (screen_bytes > byte_limit) {
            refuse_shadow_size(byte_limit);
        }
        arrays_[id].screen.emplace(bytes, plan.arrays[id]);
    }
}

void LaunchShadow::tighten(isa::ArrayId array, ArrayPlan wanted) {
    const std::scoped_lock lock(changing_plan_);
    ArrayPlan& next = next_plan_.arrays[array];
    next = {std::max(next.level, wanted.level), std::min(next.cell_shift, wanted.cell_shift)};
    if (next.level == WatchLevel::exact && launch.space[array].space == isa::Space::global) {
        next_plan_.is_sequential = true;
    }
    is_abandoned_ = true;
}

void LaunchShadow::distrust_barrier(std::uint32_t name) {
    if (!plan.distrusted_barriers.contains(name)) {
        const std::scoped_lock lock(changing_plan_);
        next_plan_.distrusted_barriers.insert(name);
        is_abandoned_ = true;
    }
}

void LaunchShadow::complete_grid_barrier() {
    before_last_grid_barrier = before_next_grid_barrier;
    // A copy may still be in flight, and only a history can tell whether it was waited for.
    if (std::ranges::any_of(launch.instructions, is_copy_instruction)) {
        return;
    }
    for (GlobalArray& array : arrays_) {
        if (array.screen) {
            array.screen->clear();
        }
    }
}

void LaunchShadow::require_sequence() {
    if (!plan.is_sequential) {
        const std::scoped_lock lock(changing_plan_);
        next_plan_.is_sequential = true;
        is_abandoned_ = true;
    }
}

} // namespace stagesim::sim::checks
