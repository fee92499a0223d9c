#include "sim/checks/races/mbarrier_ordering.hpp"

#include <fmt/format.h>

#include <utility>

namespace stagesim::sim::checks {
namespace {

/// A wait for a parity can mistake its phase for the one two before, so that one is kept too.
constexpr std::size_t phases_kept = 3;

} // namespace

const isa::Instruction& MbarrierOrdering::instruction_of(const MbarrierCall& call) const {
    return *launch_.instructions[call.instruction];
}

void MbarrierOrdering::put_off(const MbarrierCall& call, VectorClock& clock, bool releases) {
    if (unsettled_.clock != &clock) {
        settle();
        unsettled_ = {group_.wavefront_of(call.item).first_item, 0, instruction_of(call).attributes.order,
                      &clock, releases};
    }
    unsettled_.lanes |= lane_bit(call.item - unsettled_.first_item);
}

void MbarrierOrdering::settle() {
    const auto [first_item, lanes, order, clock, releases] = std::exchange(unsettled_, {});
    if (releases) {
        clock->join(ordering_.release_to_barrier(first_item, lanes, order));
    } else if (clock != nullptr) {
        ordering_.acquire_from_barrier(first_item, lanes, order, *clock);
    }
}

void MbarrierOrdering::suspect(const PastCall& culprit, std::string_view problem, std::string_view rule) {
    const MbarrierCall& call = culprit.call;
    const Site site{call.instruction, "use"};
    log_.suspect(Kind::mbarrier_misuse, site, [&] {
        return Description{
            {{site, culprit.moment.group, call.item}},
            call.address,
            fmt::format("{} uses {} on {}, and {}", launch_.actor_name(culprit.moment.group, call.item),
                        launch_.element_name(call.address), launch_.line_name(call.instruction), problem),
            std::string(rule)};
    });
}

bool MbarrierOrdering::knows_test_of(const MbarrierCall& call, const Phase& phase) const {
    return (!call.peer && phase.tests.contains(call.item)) ||
           std::ranges::any_of(phase.tests, [&](const auto& test) {
               return ordering_.knows(call.item, ordering_.view_of_waits(), test.second.moment);
           });
}

bool MbarrierOrdering::knows_completion_of(const MbarrierCall& call, const Phase& phase) const {
    const auto is_known = [&](const Moment& arrival) {
        return ordering_.knows(call.item, ordering_.view_of_waits(), arrival);
    };
    return knows_test_of(call, phase) ||
           (!phase.waits_for_copies && std::ranges::all_of(phase.arrivals, is_known));
}

/// The parity was the same two phases ago. Unless the work-item knows that the phase between has ended, it
/// could have come then.
bool MbarrierOrdering::could_pass_earlier(const MbarrierCall& test, const State& state) const {
    return instruction_of(test).opcode == isa::Opcode::mbarrier_test_parity && state.completed.size() > 1 &&
           !knows_completion_of(test, state.completed[1]) && !knows_test_of(test, state.completed[0]);
}

void MbarrierOrdering::on(const GroupStarted& /*event*/) {
    mbarriers_.clear();
}

void MbarrierOrdering::on(const MbarrierInitialized& event) {
    mbarriers_[event.call.address] = {};
}

void MbarrierOrdering::on(const MbarrierInvalidated& event) {
    const auto is_complete = [&](const auto& copies) {
        return ordering_.knows(event.call.item, ordering_.view_of_waits(), copies.second);
    };
    if (!std::ranges::all_of(mbarriers_[event.call.address].last_copies, is_complete)) {
        suspect(record(event.call), "invalidates it while a copy can still signal it",
                "Wait for the phase that the copy is bound to, and invalidate the mbarrier after that.");
    }
}

void MbarrierOrdering::on(const MbarrierUsed& event) {
    if (isa::has_trait(instruction_of(event.call).opcode, isa::Trait::bulk)) {
        state_of(event.call).before_bulk_copies.join(ordering_.release(event.call.item, 1));
    }
}

void MbarrierOrdering::require_later_arrival(const MbarrierCall& call) {
    // Bytes that are announced and have not come yet hold the phase open too.
    if (group_.cluster.owner(call.peer).mbarriers.at(call.address)->pending_bytes <= 0) {
        state_of(call).unconfirmed.push_back(record(call));
    }
}

void MbarrierOrdering::on(const MbarrierBytesExpected& event) {
    require_later_arrival(event.call);
}

void MbarrierOrdering::on(const MbarrierBytesCompleted& event) {
    const MbarrierCall& call = event.call;
    State& state = state_of(call);
    state.present.waits_for_copies = true;
    const VectorClock released =
        ordering_.release_to_barrier(call.item, 1, instruction_of(call).attributes.order);
    state.bulk_copies.join(released);
    state.before_bulk_copies.join(released);
}

void MbarrierOrdering::on(const MbarrierArrived& event) {
    const MbarrierCall& call = event.call;
    const isa::Instruction& instruction = instruction_of(call);
    State& state = state_of(call);
    if (!state.completed.empty() && instruction.opcode != isa::Opcode::mbarrier_track_copies &&
        !knows_test_of(call, state.completed.front())) {
        suspect(record(call), "can arrive in a phase before any wait has seen the last one end",
                "PTX requires a successful wait for each phase before any arrival in the next. Wait in every "
                "round, and let those that arrive wait for the waiter.");
    }
    if (instruction.attributes.must_not_complete) {
        require_later_arrival(call);
    } else {
        std::erase_if(state.unconfirmed, [&](const PastCall& early) {
            return ordering_.knows(call.item, ordering_.view_of_waits(), early.moment);
        });
    }
    state.present.arrivals.push_back(ordering_.now(call.item));
    put_off(call, state.gathered, true);
    if (call.peer) {
        // The phase may end in the other work-group's checker.
        settle();
    }
}

void MbarrierOrdering::on(const MbarrierTracksQueue& event) {
    State& state = state_of(event.call);
    state.present.waits_for_copies = true;
    state.last_copies[{group_.number(), event.queue}] = ordering_.now(event.queue);
    if (event.call.peer) {
        // Whoever waits for the copy has also waited for its start.
        state.bulk_copies[View::waits].join(ordering_.release(event.call.item, 1)[View::waits]);
    }
    const bool is_bulk = event.queue >= actors::first_numbered;
    (is_bulk ? state.bulk_copies : state.gathered).join(ordering_.completion(event.queue));
}

/// A wait for the last phase must pass before the present one ends. Libraries let a whole warp wait where one
/// of its threads answers, so one lane's wait stands for its wavefront's.
void MbarrierOrdering::require_timely_waits(const State& state) {
    const Phase& last = state.completed.empty() ? state.before_first : state.completed.front();
    std::map<std::uint32_t, const PastCall*> late_by_wavefront;
    for (const auto& [item, test] : last.tests) {
        const PastCall*& late =
            late_by_wavefront.try_emplace(group_.wavefront_of(item).number, &test).first->second;
        if (late != nullptr &&
            (Ordering::covers(state.gathered[ordering_.view_of_waits()], test.moment) ||
             Ordering::covers(state.before_bulk_copies[ordering_.view_of_waits()], test.moment))) {
            late = nullptr;
        }
    }
    for (const auto& [wavefront, late] : late_by_wavefront) {
        if (late != nullptr) {
            suspect(
                *late, "the next phase can end before its wait has passed",
                "A slow waiter then finds the parity changed back, and waits too long or for ever. Let every "
                "warp "
                "that waits for a phase also hold the next one back, or let only those wait that need to.");
        }
    }
}

void MbarrierOrdering::on(const MbarrierPhaseCompleted& event) {
    settle();
    State& state = mbarriers_[event.address];
    require_timely_waits(state);
    bool are_bytes_announced_in_time = true;
    for (const PastCall& early : std::exchange(state.unconfirmed, {})) {
        if (instruction_of(early.call).attributes.must_not_complete) {
            suspect(early, "its arrival can complete the phase, although it is marked noComplete",
                    "Some ordinary arrival must be ordered after each one that is marked noComplete.");
        } else {
            are_bytes_announced_in_time = false;
            suspect(
                early, "can announce its bytes after the phase's last arrival",
                "The phase then ends without waiting for the copy. Announce the bytes before arriving, or "
                "do both at once with arrive.expect_tx.");
        }
    }
    if (are_bytes_announced_in_time) {
        state.gathered.join(state.bulk_copies);
    }
    state.present.published = state.gathered;
    state.completed.push_front(std::exchange(state.present, {}));
    if (state.completed.size() > phases_kept) {
        state.completed.pop_back();
    }
}

void MbarrierOrdering::on(const MbarrierTestPassed& event) {
    const MbarrierCall& call = event.call;
    State& state = state_of(call);
    const std::size_t age = could_pass_earlier(call, state) ? 2 : 0;
    if (age < state.completed.size()) {
        Phase& phase = state.completed[age];
        phase.tests.try_emplace(call.item, record(call));
        put_off(call, phase.published, false);
        if (context_.shadow->has_collective_copies) {
            ordering_.note_meeting(phase.published);
        }
    }
    if (state.completed.empty()) {
        state.before_first.tests.try_emplace(call.item, record(call));
    }
    if (age != 0) {
        suspect(
            record(call), "its wait can pass two phases early, when the parity is the same",
            "A parity tells only two phases apart. Wait for every phase in turn, or order this wait after "
            "the end of the phase before.");
    }
}

} // namespace stagesim::sim::checks
