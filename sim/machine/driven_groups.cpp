#include "sim/machine/driven_groups.hpp"

#include "sim/machine/resident_group.hpp"

namespace stagesim::sim::machine {

DrivenGroups::DrivenGroups(RunningLaunch& running) : running_(running) {}

DrivenGroups::~DrivenGroups() = default;

bool DrivenGroups::are_all_started() const {
    return next_place_ == running_.group_count();
}

std::uint64_t DrivenGroups::start_next() {
    std::unique_ptr<ResidentGroup> resident = take_spare(spares_, running_);
    resident->group.begin(next_place_++);
    const std::uint64_t number = resident->group.number();
    std::vector<Polling> polling(resident->group.wavefronts.size());
    resume(residents_.emplace(number, Entry{std::move(resident), std::move(polling)}).first);
    return number;
}

void DrivenGroups::advance(std::uint64_t group, std::uint32_t wavefront) {
    const auto entry = residents_.find(group);
    if (entry == residents_.end() || has_failed_) {
        return;
    }
    WorkGroup& work_group = entry->second.resident->group;
    Wavefront& advanced = work_group.wavefronts[wavefront];
    Polling& polling = entry->second.polling[wavefront];
    if (advanced.hold.is_on) {
        work_group.release(advanced, running_.configuration.pacing.turn_work);
    } else if (!advanced.spinning.empty()) {
        work_group.poll_again(advanced);
        polling.woken_at = changes_;
    } else {
        return;
    }
    if (resume(entry) && !advanced.hold.is_on && !advanced.spinning.empty() && polling.woken_at == changes_) {
        polling.in_vain_at = changes_;
    }
}

bool DrivenGroups::resume(Entries::iterator entry) {
    ResidentGroup& resident = *entry->second.resident;
    const std::uint64_t changes_before = resident.group.progress.changes;
    do {
        resident.resume();
    } while (resident.pause == WorkGroup::Pause::polling);
    changes_ += resident.group.progress.changes - changes_before;

    const bool has_ended = !resident.pause;
    has_failed_ = (has_ended && !resident.has_finished) || !running_.wants(0);
    if (!has_ended || !resident.has_finished) {
        return true;
    }
    resident.group.take_results().deliver(result_.totals);
    running_.note_done(1);
    spares_.push_back(std::move(entry->second.resident));
    residents_.erase(entry);
    return false;
}

bool DrivenGroups::has_ended(std::uint64_t group, std::uint32_t wavefront) const {
    const auto entry = residents_.find(group);
    return entry == residents_.end() || entry->second.resident->group.wavefronts[wavefront].live == 0;
}

bool DrivenGroups::are_all_stuck() const {
    for (const auto& [number, entry] : residents_) {
        for (const Wavefront& wavefront : entry.resident->group.wavefronts) {
            const bool can_move = wavefront.hold.is_on || !wavefront.spinning.empty();
            if (can_move && entry.polling[wavefront.number].in_vain_at != changes_) {
                return false;
            }
        }
    }
    return !residents_.empty();
}

void DrivenGroups::report_deadlock() {
    // The event shows where lanes are parked, so those in the middle of a poll finish it first.
    const auto& [number, entry] = *residents_.begin();
    for (const Wavefront& wavefront : entry.resident->group.wavefronts) {
        while (wavefront.hold.is_on && !has_failed_) {
            advance(number, wavefront.number);
        }
    }
    if (!has_failed_) {
        entry.resident->group.tell(Deadlock{});
    }
    has_failed_ = true;
}

DispatchResult DrivenGroups::take_result() {
    for (const auto& [number, entry] : residents_) {
        entry.resident->group.take_results().deliver(result_.totals);
    }
    result_.finished = !has_failed_ && are_all_started() && residents_.empty();
    return std::move(result_);
}

DispatchResult dispatch_by_driver(RunningLaunch& running) {
    DrivenGroups groups(running);
    running.configuration.pacing.driver(groups);
    return groups.take_result();
}

} // namespace stagesim::sim::machine
