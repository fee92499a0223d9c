#pragma once

#include "sim/machine/instructions/unacknowledged_writes.hpp"

#include <deque>

namespace stagesim::sim::machine {

/// A work-group's operations in flight: copies of every kind, and writes that are not acknowledged. Each
/// joins a queue when it starts, and a wait covers the oldest ones of a queue. The schedule decides whether a
/// copy's data lands at its start or at the last moment; listeners hear only of the start and of the wait.
class InFlight {
public:
    explicit InFlight(WorkGroup& group) : group_(group), writes_(group) {}

    void reset();
    /// For an event or an mbarrier.
    Actor new_queue() { return next_queue_++; }

    /// Gives the operation its number. A write is started just before it changes memory.
    void start(Operation&& operation);
    /// Makes a commit group of what the queue has got since the last one.
    void commit(Actor queue);
    /// Waits until at most `pending` commit groups are left. `data_queue` is that of the copies'
    /// destinations.
    void wait_for_groups(Wait wait, std::uint64_t pending, Actor data_queue);
    void wait_for_all(Wait wait);
    /// A barrier completes nothing, but tells the other wavefronts of the waits before it.
    void pass_barrier();

    /// Moves the data that is still to be moved, where something other than a wait needs it to be there.
    void land(Actor queue) { land(queue, started_); }
    void land_all();

    UnacknowledgedWrites& writes() { return writes_; }

private:
    bool lands_late();
    void land(Actor queue, std::uint64_t up_to);
    void move_data(const Operation& copy);
    void move_run(std::uint32_t instruction, Pieces to, Pieces from);
    void check_source(std::uint32_t instruction, const Region& source, ByteRange bytes);

    WorkGroup& group_;
    Actor next_queue_ = actors::first_numbered;
    std::uint64_t started_ = 0;
    /// By the queue of their destinations, the copies whose data has not moved yet.
    std::map<Actor, std::deque<Operation>> delayed_;
    /// By queue, how many operations had been started at each commit that no wait has covered.
    std::unordered_map<Actor, std::vector<std::uint64_t>> commits_;
    UnacknowledgedWrites writes_;
};

} // namespace stagesim::sim::machine
