#pragma once

#include "sim/timing/model/server.hpp"
#include "sim/timing/trace/group_trace.hpp"
#include "sim/timing/trace/ledger.hpp"

#include <map>

// The state of the work-groups that are resident on a compute unit.
namespace stagesim::sim::model {

/// A time that something waits for, and why.
struct Wait {
    Cycle until = 0;
    std::uint32_t cause = trace::no_instruction;
    Stall reason = Stall::dependency;
    /// The last `tail_cycles` of the wait are charged to `tail_reason` rather than `reason`.
    Stall tail_reason = Stall::bank_conflict;
    Cycle tail_cycles = 0;

    void keep_later(const Wait& other) {
        if (other.until > until) {
            *this = other;
        }
    }
};

struct CopyInFlight {
    std::uint32_t index = 0;
    Cycle start = 0;
    Cycle source_read = 0;
    Cycle done = 0;
    /// The copy's commit group: the number of commits before it.
    std::uint32_t commit_group = 0;
    bool was_waited_for = false;
};

/// Copies that are waited for by commit group.
struct CommitGroups {
    std::vector<CopyInFlight> copies;
    std::uint32_t commits = 0;
};

/// The pipe or queue that must have room before a step can issue.
enum class Resource : std::uint8_t {
    first_pipe = 0,
    local_queue = devices::pipe_names.size(),
    global_queue,
    constant_queue,
    barrier_queue,
    none
};

struct ResidentGroup;

struct ResidentWavefront {
    /// A stall that is known, and is booked when the wavefront next issues.
    struct Stalled {
        std::uint32_t index = 0;
        std::uint32_t cause = trace::no_instruction;
        Stall reason = Stall::dependency;
        Cycle cycles = 0;
    };

    /// A barrier at which the wavefront has arrived, but has not yet waited.
    struct Arrival {
        std::uint32_t index = 0;
        /// Until this cycle the wavefront may still issue arithmetic.
        Cycle blocks_at = 0;
        std::optional<Wait> release;
        bool is_blocked = false;
    };

    /// When the wavefront's next step could issue; `never` while it waits for another wavefront.
    Cycle ready = never;
    Resource resource = Resource::none;
    /// The cycles since its last issue in which the wavefront was ready, but another was chosen.
    Cycle passed_over = 0;

    ResidentGroup* group = nullptr;
    std::uint32_t number = 0;
    std::uint32_t scheduler = 0;
    const trace::TraceStep* step = nullptr;
    const trace::TraceStep* last_step = nullptr;
    const trace::Request* requests = nullptr;
    const trace::Effect* effects = nullptr;
    std::vector<Wait> scoreboard;

    Cycle start = 0;
    Cycle last_issue = 0;
    std::uint32_t last_index = 0;
    /// The line of code that the wavefront is in, and when it got there.
    std::uint32_t code_line = 0;
    Cycle code_line_entered = 0;
    /// Every cycle before this one has been attributed to an issue or to a stall reason.
    Cycle explained = 0;
    std::vector<Stalled> stalls;
    /// The scheduler's count of issue cycles when this wavefront last issued.
    Cycle scheduler_issued = 0;
    /// The wavefront's longest stall since the last barrier.
    Stalled longest;
    std::size_t timeline_row = trace::no_instruction;

    /// The delay that the last instruction imposes on the next, such as a branch's latency.
    Wait hold;
    /// A wait that has already issued, and that holds back the next step other than arithmetic.
    Wait deferred;
    std::optional<Arrival> arrival;
    Cycle next_memory_issue = 0;
    /// Accesses leave the queue, and loads return, in order.
    Cycle last_dequeued = 0;
    Cycle last_load = 0;
    /// When the wavefront's last write is accepted.
    Wait last_write;
    CommitGroups item_copies;
    CommitGroups bulk_copies;
    CommitGroups products;

    void follow(const trace::WavefrontTrace& trace) {
        step = trace.steps.data();
        last_step = step + trace.steps.size();
        requests = trace.requests.data();
        effects = trace.effects.data();
    }
    /// Attributes the cycles not yet explained, up to the wait's end, to a stall of the instruction at
    /// `index`.
    void stall(std::uint32_t index, const Wait& wait) {
        if (wait.until > explained) {
            stall(index, wait.cause, wait.reason, wait.until - wait.tail_cycles);
            stall(index, wait.cause, wait.tail_reason, wait.until);
        }
    }
    void stall(std::uint32_t index, std::uint32_t cause, Stall reason, Cycle until) {
        if (until > explained) {
            stalls.push_back({index, cause, reason, until - explained});
            explained = until;
        }
    }
};

struct Barrier {
    /// The number of wavefronts that take part; 0 means every wavefront that has not ended.
    std::uint32_t expected = 0;
    std::uint32_t arrived = 0;
    Wait last_arrival;
    std::vector<ResidentWavefront*> waiting;
};

struct Mbarrier {
    std::int64_t expected = 0;
    std::int64_t pending = 0;
    std::int64_t bytes = 0;
    std::uint32_t phase = 0;
    /// The latest event of the current phase, and the latest event of the previous phase.
    Wait latest;
    Wait completed;
    std::vector<CopyInFlight> copies;
    std::vector<CopyInFlight> completed_copies;
    /// For each wavefront, the phase in which it last arrived.
    std::map<std::uint32_t, std::uint32_t> arrival_phase;
};

struct ResidentGroup {
    trace::GroupTrace trace;
    /// The position of the group's record in ChipRun::groups.
    std::size_t record = 0;
    std::vector<ResidentWavefront> wavefronts;
    std::uint32_t running = 0;
    Cycle end = 0;
    std::map<std::uint8_t, Barrier> barriers;
    std::map<std::uint64_t, Mbarrier> mbarriers;
    std::vector<CopyInFlight> group_copies;
    /// The wavefronts that wait for an mbarrier's phase to complete, or for a work-group copy to start.
    std::vector<ResidentWavefront*> parked;
    /// The wavefronts whose next steps are not known until another wavefront has got further.
    std::vector<ResidentWavefront*> starved;
    /// A wavefront has asked for more steps, which may have brought some for the starved ones.
    bool has_advanced = false;

    trace::Account& account(std::uint32_t index) const { return trace.ledger->accounts[index]; }
};

} // namespace stagesim::sim::model
