#pragma once

#include "sim/timing/model/compute_unit.hpp"

#include <stagesim/settings.hpp>

#include <deque>
#include <queue>
#include <set>

namespace stagesim::sim::model {

/// When and where one work-group was resident.
struct GroupRun {
    std::uint64_t group = 0;
    /// The chip's places are numbered from 0, and each holds one work-group at a time.
    std::size_t place = 0;
    Cycle start = 0;
    Cycle end = 0;
};

/// The result of running work-groups on a chip.
struct ChipRun {
    /// Until the last work-group has ended and the last write has completed.
    double cycles = 0;
    /// The mean number of resident wavefronts on a compute unit while it is active.
    double mean_resident_wavefronts = 0;
    double dram_read_bytes = 0;
    double dram_written_bytes = 0;
    std::vector<Utilization> utilization;
    /// In the order of their starts.
    std::vector<GroupRun> groups;
    Timeline timeline;
};

/// The compute units that get a work-group.
unsigned busy_units(const trace::TimedLaunch& launch);
/// How many work-groups those units hold at once.
std::size_t place_count(const trace::TimedLaunch& launch);

/// Hands work-groups to compute units as places come free, and runs the units in the order of time. It jumps
/// from one event to the next.
class Chip {
public:
    struct Options {
        /// Continues the traces that are not complete.
        trace::TraceSource* source = nullptr;
        /// The most intervals in ChipRun::timeline.
        std::size_t timeline_intervals = 0;
        const Monitor* monitor = nullptr;
    };

    Chip(const trace::TimedLaunch& launch, MemorySystem& memory, const Options& options);

    /// Advances the simulation until another work-group can start. Returns false if it was stopped.
    bool wait_for_place();
    /// Starts a work-group in the place that was waited for.
    void start(trace::GroupTrace group);
    ChipRun finish();
    /// Once the monitor or the source has stopped the run, its times are meaningless.
    bool is_stopped() const;

private:
    /// Room for one resident work-group on a compute unit.
    struct Place {
        Cycle free_at = 0;
        std::uint64_t order = 0;
        unsigned unit = 0;
        std::size_t number = 0;

        auto operator<=>(const Place&) const = default;
    };
    struct Event {
        Cycle time = never;
        unsigned unit = 0;
    };

    void handle_next_event();
    void add_place(const Place& place);
    void note_progress(unsigned unit);
    /// When the next work-group can start in the first free place.
    Cycle start_time() const;

    const devices::Device& device_;
    Options options_;
    MemorySystem& memory_;
    Signals signals_;
    TimelineRecord timeline_;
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
    std::vector<GroupRun> groups_;
    std::vector<ComputeUnit::EndedGroup> ended_;
    std::uint64_t next_order_ = 0;
    bool has_all_groups_ = false;
    Cycle now_ = 0;
    Cycle last_end_ = 0;
};

} // namespace stagesim::sim::model
