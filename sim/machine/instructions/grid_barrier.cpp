#include "sim/machine/instructions/grid_barrier.hpp"

#include "sim/machine/work_group.hpp"

#include <utility>

namespace stagesim::sim::machine {

void GridBarrier::arrive(WorkGroup& group, Arrivals arrivals) {
    const std::uint32_t instruction = group.code.operations[arrivals.position].index;
    // On a card, the first work-item waits for the other work-groups on behalf of its own.
    if (!has_lane(group.wavefronts.front().live, 0)) {
        group.tell(GridDivergence{instruction});
    }
    group.in_flight.pass_barrier();
    group.tell(BarrierPassed{instruction, isa::all_fences});
    group.tell(GridBarrierReached{});
    group.grid_wait = {std::move(arrivals), generation_};
    ++group.progress.changes;
    ++arrived_;
}

void GridBarrier::leave(std::uint64_t group) {
    first_left_ = left_++ == 0 ? group : std::min(first_left_, group);
}

bool GridBarrier::is_open_for(WorkGroup& group) {
    const GridWait& wait = *group.grid_wait;
    if (wait.generation == generation_ && arrived_ + left_ == groups_) {
        if (left_ != 0) {
            group.tell(
                GridDivergence{group.code.operations[wait.arrivals.position].index, left_, first_left_});
        }
        group.tell(GridBarrierCompleted{});
        arrived_ = 0;
        ++generation_;
    }
    return wait.generation != generation_;
}

} // namespace stagesim::sim::machine
