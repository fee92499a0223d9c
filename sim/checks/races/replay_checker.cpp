#include "sim/checks/races/replay_checker.hpp"

#include "sim/checks/races/happens_before.hpp"

namespace stagesim::sim::checks {
namespace {

unsigned bit_of(Use use) {
    return 1U << static_cast<unsigned>(is_atomic(use) ? Use::atomic_write : use);
}

} // namespace

void ReplayChecker::on(const RecordingStarted& /*event*/) {
    has_copies_ = false;
    locals_.resize(shadow_.plan.arrays.size());
    for (isa::ArrayId id = 0; id < locals_.size(); ++id) {
        if (const launch::BoundArray& array = launch_.space[id]; array.space == isa::Space::local) {
            locals_[id].screen.emplace(member_stride(array.bytes) * group_.configuration.pack_size,
                                       ArrayPlan{WatchLevel::screened, shadow_.plan.arrays[id].cell_shift});
            locals_[id].screen->begin_group();
        }
    }
}

bool ReplayChecker::orders_by_data(const AccessRecorded& event) const {
    const Access& access = event.access;
    const isa::Attributes& attributes = launch_.instructions[access.instruction]->attributes;
    const bool is_exact = shadow_.plan.arrays[access.array].level == WatchLevel::exact;
    const bool is_ordered = context_.ordering.is_active();
    const bool compares = is_atomic(access.use)
                              ? attributes.operation == isa::Operation::compare_exchange
                              : access.use == Use::write && group_.options.accepts_equal_stores;
    const bool may_hand_over = shadow_.traits[access.instruction].is_volatile ||
                               (is_atomic(access.use) && shadow_.has_atomic_hand_overs);
    return (compares && (is_exact || (is_ordered && is_atomic(access.use)))) ||
           (is_ordered && may_hand_over && event.certainty != Certainty::certain);
}

Attention ReplayChecker::attention_to_global(const AccessRecorded& event) const {
    const Access& access = event.access;
    const isa::Instruction& instruction = *launch_.instructions[access.instruction];
    const WatchLevel level = shadow_.plan.arrays[access.array].level;
    if (level == WatchLevel::exact || (level == WatchLevel::screened && !isa::is_access(instruction))) {
        return Attention::interpretation;
    }
    const bool is_device_wide = !is_atomic(access.use) || instruction.attributes.scope == isa::Scope::device;
    // The recorded work-group has noted such a use for the whole array, unless it skipped the access.
    const bool is_noted = level == WatchLevel::summarized && access.use != Use::write && is_device_wide &&
                          event.certainty != Certainty::some_lanes;
    return is_noted ? Attention::none : Attention::each_access;
}

bool ReplayChecker::may_race(LocalArray& array, const AccessRecorded& event) const {
    const Access& access = event.access;
    const ArrayPlan plan = shadow_.plan.arrays[access.array];
    const unsigned use = bit_of(access.use);
    const bool is_anywhere = event.certainty == Certainty::anywhere;
    array.uses |= use;
    array.uses_anywhere |= is_anywhere ? use : 0;
    if (!is_anywhere && (access.offset_bits | access.bytes) % (1U << plan.cell_shift) != 0) {
        return true;
    }
    const bool has_narrow_scope =
        is_atomic(access.use) &&
        launch_.instructions[access.instruction]->attributes.scope < isa::Scope::work_group;
    const bool conflicts = (!is_anywhere && array.screen->access(access) == WatchLevel::exact) ||
                           ((is_anywhere ? array.uses : array.uses_anywhere) & ~use) != 0 || has_narrow_scope;
    // The race checker ignores these too.
    return conflicts && (plan.level == WatchLevel::exact ||
                         !shadow_.plan.racing_lines.contains(launch_.line_key(access.instruction)));
}

void ReplayChecker::on(const AccessRecorded& event) {
    const isa::ArrayId id = event.access.array;
    if (orders_by_data(event)) {
        event.needs.ask_for(Attention::interpretation);
    }
    if (launch_.space[id].space == isa::Space::global) {
        event.needs.ask_for(attention_to_global(event));
    } else if (LocalArray& array = locals_[id]; array.screen) {
        array.has_uncertain_access = array.has_uncertain_access || event.certainty != Certainty::certain;
        array.may_race = array.may_race || may_race(array, event);
    }
}

void ReplayChecker::on(const BarrierPassed& event) {
    for (LocalArray& array : locals_) {
        if (array.screen && (fences_in_force(context_, event) & isa::local_fence) != 0) {
            array.screen->begin_epoch();
            array.uses = array.uses_anywhere = 0;
        }
    }
}

void ReplayChecker::on(const OperationStarted& event) {
    if (locals_.empty()) {
        return;
    }
    has_copies_ = true;
    for (const Operation::Side* side : {&event.operation.source, &event.operation.destination}) {
        for (const Pieces& run : side->footprint) {
            locals_[run.array].may_race = locals_[run.array].may_race || !run.is_empty();
        }
    }
}

void ReplayChecker::on(const MbarrierInitialized& event) {
    if (!locals_.empty()) {
        locals_[launch_.space.position_of(event.call.address)].may_race = true;
    }
}

void ReplayChecker::on(const RecordingFinished& event) {
    const FaultLog& faults = context_.gathered.faults;
    const bool races = faults.has_errors() || !shadow_.plan.racing_lines.empty();
    // Only a race can tell that a replay moves the data of a copy at its start.
    const bool lands_late = has_copies_ && group_.options.schedule.order != Schedule::Order::forward;
    event.consent.to_replays = faults.has_only_races_and_warnings() && !(races && lands_late);
    event.consent.to_open_accesses = std::ranges::none_of(
        locals_, [](const LocalArray& array) { return array.has_uncertain_access && array.may_race; });
}

} // namespace stagesim::sim::checks
