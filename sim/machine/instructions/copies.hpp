#pragma once

#include "sim/machine/events.hpp"

namespace stagesim::sim::machine {

class WorkGroup;

/// OpenCL's work-group copies, and the events by which a kernel waits for them. Each live event is a queue.
class GroupCopies {
public:
    explicit GroupCopies(WorkGroup& group) : group_(group) {}

    void reset();
    /// Emits an UnawaitedCopy for each event that was never waited for.
    void finish();

    /// Takes the operands of `group_copy` as this work-item gave them, and returns the event.
    std::uint64_t start(const Decoded& operation, std::span<const std::uint64_t> operands,
                        std::uint32_t item);
    void wait_events(const Decoded& operation, std::span<const std::uint64_t> events);

private:
    struct LiveEvent {
        Actor queue = 0;
        /// The instruction of the first copy that used the event.
        std::uint32_t instruction = 0;
    };

    void tell_misuse(const Decoded& operation, std::uint64_t event);

    WorkGroup& group_;
    std::vector<Actor> free_queues_;
    std::uint64_t next_event_ = 1;
    std::map<std::uint64_t, LiveEvent> events_;
};

} // namespace stagesim::sim::machine
