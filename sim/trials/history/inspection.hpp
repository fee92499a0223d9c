#pragma once

#include "sim/timing/trace/access_rules.hpp"
#include "sim/trials/history/steps/step_log.hpp"

#include <stagesim/kernel.hpp>

#include <map>

namespace stagesim::sim::history {

/// The costliest execution of one memory instruction in a work-group.
struct AccessSample {
    /// The instruction's index in the profile's listing.
    std::uint32_t index = 0;
    isa::Opcode opcode = isa::Opcode::load;
    /// The name of the array that the first active lane accesses.
    std::string array;
    std::uint32_t wavefront = 0;
    /// True if the access goes through the banks of local memory, and false if it goes to global memory.
    bool is_banked = false;
    unsigned bytes = 0;
    /// The bank passes or global transactions that the access took, and how many it would ideally take.
    unsigned count = 0;
    unsigned ideal = 0;
    /// For each lane, the byte offset from the array's start; nothing for an inactive lane.
    std::vector<std::optional<std::int64_t>> offsets;
    /// What was counted: these passes, each `repeats` times, or these transactions.
    std::vector<trace::Pass> passes;
    unsigned repeats = 1;
    std::vector<trace::Service> transactions;
};

/// The work-items that wrote a cell, or those that read it.
struct CellUsers {
    static constexpr std::int32_t copy = -1;

    /// The linear local id of the first work-item (or `copy`), and the source line of its access.
    std::int32_t first = 0;
    std::uint32_t line = 0;
    /// The number of accesses by all work-items and copies.
    std::uint32_t count = 0;
};

/// Two accesses that the checker's findings say are a race.
struct CellRace {
    struct Access {
        std::int32_t item = 0;
        std::uint32_t line = 0;
        bool writes = false;
    };

    Access first;
    Access second;
};

/// What happened to one element of a local array between two barriers.
struct Cell {
    CellUsers writers;
    CellUsers readers;
    std::optional<CellRace> race;
    /// The cell is read, but not written before the next barrier. If the checker reported an uninitialised
    /// read, the write must also precede the read.
    bool is_read_unwritten = false;
    /// An access came here from outside its row, or the cell lies outside the array.
    bool is_out_of_bounds = false;
};

/// An array, and the index of an element, which may lie outside it.
using CellPlace = std::pair<isa::ArrayId, std::int64_t>;

/// The accesses between one barrier and the next.
struct Phase {
    /// The line of the barrier that ends the phase; 0 for the last phase.
    std::uint32_t barrier_line = 0;
    /// The cells that were accessed.
    std::map<CellPlace, Cell> cells;
};

/// What one work-group did to its local arrays.
struct LocalHistory {
    /// The number of elements in each local array.
    std::map<isa::ArrayId, std::uint32_t> sizes;
    std::vector<Phase> phases;
    /// The group went on after the last phase.
    bool is_truncated = false;
};

/// A close look at one work-group, for the page.
struct Inspection {
    /// The kernel as written, before lowering.
    Kernel kernel;
    /// The work-group's linear number.
    std::uint64_t group = 0;
    LocalHistory local;
    StepLog steps;

    // The rest is set only where there is a profile.
    std::vector<AccessSample> accesses;
    unsigned banks = 0;
    unsigned bank_bytes = 0;
    unsigned segment_bytes = 0;
    /// If not 0, lanes share a transaction only if this many take the elements of an aligned block in order.
    unsigned lanes_in_order = 0;
};

} // namespace stagesim::sim::history
