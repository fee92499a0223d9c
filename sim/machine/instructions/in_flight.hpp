#pragma once

#include "sim/machine/group_memory.hpp"
#include "sim/machine/instructions/unacknowledged_writes.hpp"

#include <deque>

namespace stagesim::sim::machine {

/// A work-group's operations in flight: copies of every kind, and writes that are not acknowledged. Each
/// joins a queue when it starts, and a wait covers the oldest operations of a queue. The schedule decides
/// whether a copy's data moves at its start or at the last moment; listeners see only the start and the wait.
class InFlight {
public:
    explicit InFlight(WorkGroup& group) : group_(group), writes_(group) {}

    void reset();
    /// Makes a queue for an event or an mbarrier.
    Actor new_queue() { return next_queue_++; }

    /// Numbers the operation and adds it to its queue. Call this for a write just before it changes memory.
    void start(Operation&& operation);
    /// Makes a commit group of the operations that joined the queue since its last commit.
    void commit(Actor queue);
    /// Waits until at most `pending` commit groups are left. `data_queue` is the queue of the copies'
    /// destinations.
    void wait_for_groups(Wait wait, std::uint64_t pending, Actor data_queue);
    void wait_for_all(Wait wait);
    /// A barrier completes no operation, but makes the earlier waits count for the other wavefronts.
    void pass_barrier();

    /// Moves the data of the queue's delayed copies now, for when something other than a wait needs it.
    void land(Actor queue) { land(queue, started_); }
    /// Moves the data of all delayed copies, and emits an UnawaitedCopy for each bulk group that may still
    /// read.
    void finish();

    UnacknowledgedWrites& writes() { return writes_; }

private:
    bool lands_late(const Operation& copy);
    void land(Actor queue, std::uint64_t up_to);
    void move_data(const Operation& copy);
    void move_run(const Operation& copy, Pieces to, Pieces from);
    void check_source(std::uint32_t instruction, const Region& source, ByteRange bytes);

    WorkGroup& group_;
    Actor next_queue_ = actors::first_numbered;
    std::uint64_t started_ = 0;
    /// The copies whose data has not moved yet, keyed by the queue of their destinations.
    std::map<Actor, std::deque<Operation>> delayed_;
    /// For each queue and each of its commit groups not yet waited for, the value of `started_` at the
    /// commit.
    std::unordered_map<Actor, std::vector<std::uint64_t>> commits_;
    UnacknowledgedWrites writes_;

    struct Started {
        std::uint32_t instruction = 0;
        std::uint64_t number = 0;
    };
    /// For each queue of a bulk group's reads, its last copy, unless a wait has covered that.
    std::map<Actor, Started> unawaited_reads_;
};

} // namespace stagesim::sim::machine
