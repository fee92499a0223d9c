#pragma once

#include "sim/timing/compute_unit.hpp"

#include <deque>
#include <queue>

namespace stagesim::sim {

/// The course of the timed work-groups on the timed compute units.
struct ChipRun {
    double cycles = 0;
    /// In the steady state, the cycles for one unit of GroupTrace::work; 0 if the run had none.
    double cycles_per_work = 0;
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
    Chip(const TimedLaunch& launch, const ChipShare& share, Ledger& ledger);

    /// Runs until the group has started.
    void submit(GroupTrace group);
    ChipRun finish();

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
        std::uint64_t work_ended = 0;
    };
    struct Event {
        Cycle time = never;
        unsigned unit = 0;
    };

    void handle_next_event();
    void note_progress(unsigned unit);
    double steady_cycles_per_work() const;

    const Device& device_;
    const ChipShare& share_;
    MemorySystem memory_;
    std::deque<ComputeUnit> units_;
    std::size_t place_count_;
    std::priority_queue<Place, std::vector<Place>, std::greater<>> places_;
    /// A tournament over the units' next events: the leaves are the upper half, and the earliest is at 1.
    std::vector<Event> events_;
    Server dispatcher_;
    std::vector<Start> starts_;
    std::vector<ComputeUnit::EndedGroup> ended_;
    std::uint64_t next_order_ = 0;
    Cycle now_ = 0;
    Cycle last_end_ = 0;
};

} // namespace stagesim::sim
