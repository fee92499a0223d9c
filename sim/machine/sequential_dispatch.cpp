#include "sim/machine/resident_group.hpp"

// Dispatch for work-groups that may communicate. Each runs as a fiber, one after the other. Several are
// resident at once only while some wait, or if a Pacing has them take turns.
namespace stagesim::sim::machine {
namespace {

/// Work-groups stop taking turns once they have together done this many times the limit on instructions, so
/// that an endless loop reaches that limit in one group and not in all.
constexpr std::uint64_t limits_in_turns = 8;

class SequentialDispatch {
public:
    explicit SequentialDispatch(RunningLaunch& running)
        : running_(running), pacing_(running.configuration.pacing), turn_work_(pacing_.turn_work) {}

    DispatchResult run() {
        while (!is_ended_ && (next_place_ < running_.group_count() || !resident_.empty())) {
            if (resident_.empty() && replay_next()) {
                continue;
            }
            // No more work-groups are admitted while some are held, so that round proves nothing.
            const bool may_go_on = admit() || is_any_held_;
            if (!run_round() && !may_go_on) {
                // A work-group at its cluster's barrier only waits for one that is stuck elsewhere.
                const auto stuck = std::ranges::find_if(resident_, [](const auto& resident) {
                    return resident->group.cluster.waiters().empty();
                });
                (stuck != resident_.end() ? *stuck : resident_.front())->group.tell(Deadlock{});
                is_ended_ = true;
            }
        }
        for (const auto& resident : resident_) {
            resident->group.take_results().deliver(result_.totals);
        }
        result_.finished = !is_ended_;
        return std::move(result_);
    }

private:
    /// Returns whether the next work-group was replayed. One that matches a recording waits for no other.
    bool replay_next() {
        if (spares_.empty()) {
            spares_.push_back(std::make_unique<ResidentGroup>(running_));
        }
        WorkGroup& group = spares_.back()->group;
        if (!group.replay(next_place_)) {
            return false;
        }
        ++next_place_;
        is_ended_ = !running_.wants(0) || group.is_asked_to_stop();
        count_as_finished(group);
        return true;
    }

    /// Starts more work-groups, and returns whether there were any.
    bool admit() {
        std::uint64_t work = 0;
        for (const auto& resident : resident_) {
            work += resident->group.progress.work;
        }
        if (work / limits_in_turns > running_.options.limits.instructions_per_wavefront) {
            turn_work_ = Pacing::endless_turn;
        }
        const std::size_t before = resident_.size();
        const std::size_t wanted = wanted_residents(work);
        const auto is_within_cluster = [&] {
            return next_place_ % running_.launch.range.cluster.count() != 0;
        };
        while (is_within_cluster() ||
               (resident_.size() < wanted && next_place_ < running_.group_count() && has_room())) {
            resident_.push_back(take_spare(spares_, running_));
            resident_.back()->group.begin(next_place_++);
        }
        return resident_.size() > before;
    }

    /// The number doubles each time that a round leaves all work-groups waiting for each other.
    std::size_t wanted_residents(std::uint64_t work) const {
        if (running_.launch.program.needs_cooperative_launch) {
            return running_.group_count();
        }
        if (is_any_held_ || resident_.size() < pacing_.resident_groups) {
            return pacing_.resident_groups;
        }
        // The members of a cluster wait for each other all the time, which needs no further groups.
        const auto may_need_others = [](const auto& resident) {
            return resident->group.progress.has_polled_global_memory;
        };
        if (running_.launch.range.has_clusters() && std::ranges::none_of(resident_, may_need_others)) {
            return 0;
        }
        if (has_finished_one_) {
            return resident_.size() + 1;
        }
        // Admit no more groups after much work with none finished, or a deadlock would take too long to
        // report.
        return work > running_.options.limits.instructions_per_wavefront / 2 ? 0 : 2 * resident_.size();
    }

    /// A wait for a later work-group succeeds as it would on a large GPU.
    bool has_room() const {
        return resident_.empty() || running_.launch.program.needs_cooperative_launch ||
               resident_.size() * resident_.front()->group.wavefronts.size() <
                   launch::most_resident_wavefronts;
    }

    /// Gives each resident work-group a turn, and returns whether any made progress.
    bool run_round() {
        bool has_moved = false;
        has_finished_one_ = false;
        is_any_held_ = false;
        for (std::size_t position = 0; position < resident_.size() && !is_ended_; ++position) {
            ResidentGroup& resident = *resident_[position];
            // Other work-groups may have changed the memory that this group polls.
            const std::uint64_t changes = ++resident.group.progress.changes;
            give_turn(resident);
            // The oldest work-group gets half the time, so that an endless loop soon reaches its limit.
            for (std::size_t turn = 1;
                 position == 0 && resident.pause == WorkGroup::Pause::polling && turn < resident_.size();
                 ++turn) {
                resident.resume();
            }
            has_moved = has_moved || resident.pause != WorkGroup::Pause::blocked ||
                        resident.group.progress.changes != changes;
            conclude(resident_[position]);
        }
        std::erase(resident_, nullptr);
        return has_moved;
    }

    void give_turn(ResidentGroup& resident) {
        if (resident.pause) {
            for (Wavefront& wavefront : resident.group.wavefronts) {
                resident.group.release(wavefront, turn_work_);
            }
        }
        resident.resume();
        is_any_held_ = is_any_held_ || resident.pause == WorkGroup::Pause::held;
    }

    void conclude(std::unique_ptr<ResidentGroup>& resident) {
        const bool has_ended = !resident->pause;
        is_ended_ = (has_ended && !resident->has_finished) || !running_.wants(0) ||
                    resident->group.is_asked_to_stop();
        if (!has_ended || !resident->has_finished) {
            return;
        }
        count_as_finished(resident->group);
        spares_.push_back(std::move(resident));
    }

    void count_as_finished(WorkGroup& group) {
        group.take_results().deliver(result_.totals);
        running_.note_done(1);
        has_finished_one_ = true;
        if (!is_ended_ && running_.ends_after(++finished_)) {
            result_.groups_run = finished_;
            is_ended_ = true;
        }
    }

    RunningLaunch& running_;
    const Pacing& pacing_;
    std::uint64_t turn_work_;
    DispatchResult result_;
    std::uint64_t next_place_ = 0;
    std::uint64_t finished_ = 0;
    std::vector<std::unique_ptr<ResidentGroup>> resident_;
    std::vector<std::unique_ptr<ResidentGroup>> spares_;
    bool is_any_held_ = false;
    bool has_finished_one_ = false;
    bool is_ended_ = false;
};

} // namespace

DispatchResult dispatch_in_sequence(RunningLaunch& running) {
    return SequentialDispatch(running).run();
}

} // namespace stagesim::sim::machine
