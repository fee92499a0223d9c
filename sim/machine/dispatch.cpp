#include "sim/machine/dispatch.hpp"

#include "sim/machine/instructions.hpp"

#include <numeric>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace stagesim::sim::machine {
namespace {

using Status = WorkGroup::Status;

/// Threads take work-groups in chunks. There are enough for an even load, and few enough to cost nothing.
constexpr std::uint64_t most_chunks = 512;
/// As many wavefronts as a large card keeps resident: a work-group that waits for a later one still gets it.
constexpr std::uint64_t most_resident_wavefronts = 8448;

/// Which work-group runs at each place.
class GroupOrder {
public:
    explicit GroupOrder(const Attempt& attempt)
        : listed_(attempt.request.groups), monitor_(attempt.options.monitor),
          count_(listed_.empty() ? attempt.subject.invocation.launch.groups().count() : listed_.size()) {
        const Schedule& schedule = attempt.options.schedule;
        if (schedule.order == Schedule::Order::reverse) {
            first_ = step_ = count_ - 1;
        } else if (schedule.order == Schedule::Order::random) {
            // Steps that share no factor with the count visit every work-group once.
            constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
            const std::uint64_t scrambled = (schedule.seed + 1) * golden_ratio;
            first_ = (scrambled >> 32) % count_;
            for (step_ = scrambled % count_; std::gcd(step_, count_) != 1;) {
                ++step_;
            }
        }
        if (monitor_ != nullptr) {
            monitor_->groups_done = 0;
            monitor_->groups_total = count_;
        }
    }

    std::uint64_t count() const { return count_; }

    void begin(WorkGroup& group, std::uint64_t place) const {
        group.begin(listed_.empty() ? (first_ + place * step_) % count_ : listed_[place], place);
    }

    std::uint64_t chunk_groups() const { return (count_ + most_chunks - 1) / most_chunks; }

    void note_done(std::uint64_t groups) const {
        if (monitor_ != nullptr) {
            monitor_->groups_done.fetch_add(groups, std::memory_order_relaxed);
        }
    }

private:
    std::span<const std::uint64_t> listed_;
    Monitor* monitor_;
    std::uint64_t count_;
    std::uint64_t first_ = 0;
    std::uint64_t step_ = 1;
};

bool ends_trial(const Attempt& attempt, const WorkGroup& group) {
    return attempt.request.stops_at_first_fault && !group.log.is_empty();
}

/// Takes the harvest of the first `groups`. It decides at the end of a chunk, whichever way they are
/// dispatched.
bool has_enough_races(Attempt& attempt, const GroupOrder& order, const Harvest& harvest,
                      std::uint64_t groups) {
    if (groups % order.chunk_groups() == 0 && groups < order.count() / 2 &&
        harvest.faults.racing_accesses() >= attempt.enough_races) {
        attempt.groups_until_enough_races = groups;
    }
    return attempt.groups_until_enough_races.has_value();
}

/// For work-groups that do not communicate.
class ParallelDispatch {
public:
    ParallelDispatch(Attempt& attempt, Harvest& harvest)
        : attempt_(attempt), harvest_(harvest), order_(attempt), chunk_groups_(order_.chunk_groups()) {}

    bool run() {
        const unsigned asked = attempt_.options.threads;
        const std::uint64_t chunks = (order_.count() + chunk_groups_ - 1) / chunk_groups_;
        const auto threads = static_cast<int>(
            chunks == 1
                ? 1
                : std::min<std::uint64_t>(asked != 0 ? asked : tbb::info::default_concurrency(), chunks));
        if (threads == 1) {
            work();
        } else {
            const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
            tbb::task_arena(threads).execute([&] {
                tbb::task_group workers;
                for (int worker = 1; worker < threads; ++worker) {
                    workers.run([&] { work(); });
                }
                workers.run_and_wait([&] { work(); });
            });
        }
        for (auto& entry : early_chunks_) {
            if (attempt_.is_interrupted()) {
                harvest_.absorb(entry.second);
            }
        }
        return merged_chunks_ == chunks && !is_cut_short_;
    }

private:
    void work() {
        try {
            WorkGroup group(attempt_);
            for (std::uint64_t chunk = next_chunk_++; chunk * chunk_groups_ < order_.count();
                 chunk = next_chunk_++) {
                const bool is_whole = run_chunk(group, chunk);
                hand_in(chunk, group.harvest);
                if (!is_whole) {
                    return;
                }
            }
        } catch (...) {
            attempt_.last_place = 0;
            throw;
        }
    }

    bool run_chunk(WorkGroup& group, std::uint64_t chunk) {
        const std::uint64_t begin = chunk * chunk_groups_;
        const std::uint64_t end = std::min(begin + chunk_groups_, order_.count());
        for (std::uint64_t place = begin; place < end; ++place) {
            if (!attempt_.wants(place) || !run_group(group, place) || ends_trial(attempt_, group)) {
                const std::scoped_lock lock(merging_);
                attempt_.last_place = std::min(attempt_.last_place.load(), place);
                is_cut_short_ = true;
                return false;
            }
        }
        order_.note_done(end - begin);
        return true;
    }

    bool run_group(WorkGroup& group, std::uint64_t place) {
        order_.begin(group, place);
        const Status status = group.run();
        if (status == Status::paused || (status == Status::blocked && group.has_polled_global_memory)) {
            attempt_.shadow->require_sequence();
        } else if (status == Status::blocked || status == Status::endless) {
            report_deadlock(group);
        }
        return status == Status::finished;
    }

    /// Merges chunks in their order, up to the first work-group that did not finish.
    void hand_in(std::uint64_t chunk, Harvest& harvest) {
        const std::scoped_lock lock(merging_);
        early_chunks_.try_emplace(chunk, attempt_.subject).first->second.absorb(harvest);
        while (early_chunks_.contains(merged_chunks_) &&
               merged_chunks_ * chunk_groups_ <= attempt_.last_place) {
            harvest_.absorb(early_chunks_.extract(merged_chunks_++).mapped());
            const std::uint64_t groups = merged_chunks_ * chunk_groups_;
            if (groups <= attempt_.last_place && has_enough_races(attempt_, order_, harvest_, groups)) {
                attempt_.last_place = groups - 1;
            }
        }
    }

    Attempt& attempt_;
    Harvest& harvest_;
    GroupOrder order_;
    std::uint64_t chunk_groups_;
    std::atomic<std::uint64_t> next_chunk_ = 0;
    std::mutex merging_;
    std::map<std::uint64_t, Harvest> early_chunks_;
    std::uint64_t merged_chunks_ = 0;
    bool is_cut_short_ = false;
};

/// For work-groups that may communicate: one after the other, and side by side only while some wait.
class SequentialDispatch {
public:
    SequentialDispatch(Attempt& attempt, Harvest& harvest)
        : attempt_(attempt), harvest_(harvest), order_(attempt) {}

    bool run() {
        while (!is_ended_ && (next_place_ < order_.count() || !resident_.empty())) {
            const bool has_admitted = admit();
            if (!run_round() && !has_admitted) {
                report_deadlock(*resident_.front());
                is_ended_ = true;
            }
        }
        for (const auto& group : resident_) {
            harvest_.absorb(group->harvest);
        }
        return !is_ended_;
    }

private:
    /// Doubles the resident work-groups each time that a round leaves them all waiting.
    bool admit() {
        const std::size_t before = resident_.size();
        const std::size_t wanted = std::max<std::size_t>(has_finished_one_ ? before + 1 : 2 * before, 1);
        // Work-groups that are slow to come to their wait must not put off the verdict on a deadlock.
        std::uint64_t work = 0;
        for (const auto& group : resident_) {
            work += group->work;
        }
        if (!has_finished_one_ && work > attempt_.options.limits.instructions_per_wavefront / 2) {
            return false;
        }
        while (resident_.size() < wanted && next_place_ < order_.count() &&
               (resident_.empty() ||
                resident_.size() * resident_.front()->wavefronts.size() < most_resident_wavefronts)) {
            resident_.push_back(spare_ ? std::move(spare_) : std::make_unique<WorkGroup>(attempt_));
            order_.begin(*resident_.back(), next_place_++);
        }
        return resident_.size() > before;
    }

    /// Tells whether anything moved.
    bool run_round() {
        bool has_moved = false;
        has_finished_one_ = false;
        for (std::size_t position = 0; position < resident_.size() && !is_ended_; ++position) {
            WorkGroup& group = *resident_[position];
            // Other work-groups may have changed what it polls.
            const std::uint64_t changes = ++group.changes;
            // The oldest gets half the time, so that an endless loop soon meets its limit.
            Status status = group.run();
            for (std::size_t turn = 1; position == 0 && status == Status::paused && turn < resident_.size();
                 ++turn) {
                status = group.run();
            }
            has_moved = has_moved || status != Status::blocked || group.changes != changes;
            conclude(resident_[position], status);
        }
        std::erase(resident_, nullptr);
        return has_moved;
    }

    void conclude(std::unique_ptr<WorkGroup>& group, Status status) {
        if (status == Status::endless || (status == Status::blocked && !group->has_polled_global_memory)) {
            report_deadlock(*group);
            is_ended_ = true;
        }
        is_ended_ =
            is_ended_ || status == Status::stopped || !attempt_.wants(0) || ends_trial(attempt_, *group);
        if (status == Status::finished) {
            harvest_.absorb(group->harvest);
            order_.note_done(1);
            spare_ = std::move(group);
            has_finished_one_ = true;
            is_ended_ = is_ended_ || has_enough_races(attempt_, order_, harvest_, ++finished_);
        }
    }

    Attempt& attempt_;
    Harvest& harvest_;
    GroupOrder order_;
    std::uint64_t next_place_ = 0;
    std::uint64_t finished_ = 0;
    std::vector<std::unique_ptr<WorkGroup>> resident_;
    std::unique_ptr<WorkGroup> spare_;
    bool has_finished_one_ = false;
    bool is_ended_ = false;
};

} // namespace

bool dispatch(Attempt& attempt, Harvest& harvest) {
    if (attempt.shadow == nullptr || attempt.shadow->plan.is_sequential) {
        return SequentialDispatch(attempt, harvest).run();
    }
    return ParallelDispatch(attempt, harvest).run();
}

} // namespace stagesim::sim::machine
