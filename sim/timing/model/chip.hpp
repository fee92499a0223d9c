#pragma once

#include "sim/timing/model/compute_unit.hpp"

#include <stagesim/settings.hpp>

#include <deque>
#include <queue>
#include <set>

namespace stagesim::sim::model {

/// The course of the timed work-groups on the timed compute units.
struct ChipRun {
    /// With the work that was left out, at the rate of the steady state.
    double cycles = 0;
    /// On a unit that has any.
    double mean_resident_wavefronts = 0;
    double dram_read_bytes = 0;
    double dram_written_bytes = 0;
    std::vector<Utilization> utilization;
};

/// Hands work-groups to compute units as places come free, and runs the units in the order of time. It jumps
/// from one event to the next.
class Chip {
public:
    Chip(const trace::TimedLaunch& launch, const ChipShare& share, trace::Ledger& ledger,
         const Monitor* monitor);

    /// Runs until the group has started.
    void submit(trace::GroupTrace group);
    ChipRun finish();
    /// After a request to stop, both return at once, and the times mean nothing.
    bool is_stopped() const { return monitor_ != nullptr && monitor_->stop_requested; }

private:
    /// Room for one work-group.
    struct Place {
        Cycle free_at = 0;
        std::uint64_t order = 0;
        unsigned unit = 0;
        /// Of the group that had it.
        std::uint64_t work = 0;

        auto operator<=>(const Place&) const = default;
    };
    struct Start {
        Cycle time = 0;
        std::uint64_t work_started = 0;
        std::uint64_t work_ended = 0;
    };
    struct Event {
        Cycle time = never;
        unsigned unit = 0;
    };

    void handle_next_event();
    void add_place(const Place& place);
    void note_progress(unsigned unit);
    /// 0 if the run had no steady state.
    double steady_cycles_per_work() const;
    double end_of_all_work() const;

    const devices::Device& device_;
    const ChipShare& share_;
    const Monitor* monitor_;
    MemorySystem memory_;
    std::deque<ComputeUnit> units_;
    std::size_t place_count_;
    std::priority_queue<Place, std::vector<Place>, std::greater<>> places_;
    /// By unit: when its empty places came free. It cannot run ahead of a group that may start there.
    std::vector<std::multiset<Cycle>> free_times_;
    /// A tournament over the units' next events: the leaves are the upper half, and the earliest is at 1.
    std::vector<Event> events_;
    Server dispatcher_;
    std::vector<Start> starts_;
    std::vector<ComputeUnit::EndedGroup> ended_;
    /// How many of those have given back their places.
    std::size_t noted_ends_ = 0;
    double work_left_out_ = 0;
    std::uint64_t next_order_ = 0;
    bool has_all_groups_ = false;
    Cycle now_ = 0;
    Cycle last_end_ = 0;
};

} // namespace stagesim::sim::model
