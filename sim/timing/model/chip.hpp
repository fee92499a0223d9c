#pragma once

#include "sim/timing/model/compute_unit.hpp"

#include <stagesim/settings.hpp>

#include <deque>
#include <queue>
#include <set>

namespace stagesim::sim::model {

/// The result of running the timed work-groups on the timed compute units.
struct ChipRun {
    /// The duration, including the work that the sample left out, which is extrapolated at the steady-state
    /// rate.
    double cycles = 0;
    /// The mean number of resident wavefronts on a compute unit while it is active.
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

    /// Queues a work-group, and advances the simulation until that group has started.
    void submit(trace::GroupTrace group);
    ChipRun finish();
    /// After a stop request, `submit` and `finish` return at once, and their times are meaningless.
    bool is_stopped() const { return monitor_ != nullptr && monitor_->stop_requested; }

private:
    /// Room for one resident work-group on a compute unit.
    struct Place {
        Cycle free_at = 0;
        std::uint64_t order = 0;
        unsigned unit = 0;
        /// GroupTrace::work of the group that last occupied this place.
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
    /// The cycles that one unit of work took in the steady state; 0 if the run had no steady state.
    double steady_cycles_per_work() const;
    double end_of_all_work() const;

    const devices::Device& device_;
    const ChipShare& share_;
    const Monitor* monitor_;
    MemorySystem memory_;
    std::deque<ComputeUnit> units_;
    std::size_t place_count_;
    std::priority_queue<Place, std::vector<Place>, std::greater<>> places_;
    /// For each unit, when its empty places came free. A unit must not run past the time at which a group may
    /// start on it.
    std::vector<std::multiset<Cycle>> free_times_;
    /// A tournament tree over the units' next events. The leaves are the upper half, and index 1 holds the
    /// earliest.
    std::vector<Event> events_;
    Server dispatcher_;
    std::vector<Start> starts_;
    std::vector<ComputeUnit::EndedGroup> ended_;
    /// How many of the groups in `ended_` have given back their places.
    std::size_t noted_ends_ = 0;
    double work_left_out_ = 0;
    std::uint64_t next_order_ = 0;
    bool has_all_groups_ = false;
    Cycle now_ = 0;
    Cycle last_end_ = 0;
};

} // namespace stagesim::sim::model
