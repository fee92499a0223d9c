#pragma once

#include "sim/timing/model/memory_system.hpp"
#include "sim/timing/trace/group_trace.hpp"

namespace stagesim::sim::model {

/// The times at which one access passes each stage.
struct AccessTimes {
    /// When the access leaves its scheduler's queue.
    Cycle dequeued = 0;
    /// When the banks, or the load/store path, start to serve the access.
    Cycle started = 0;
    /// When a load's result is ready, or a write has been accepted.
    Cycle done = 0;
    /// How many of the cycles until `done` are due to bank conflicts, in this access or in those ahead of it.
    Cycle conflict_cycles = 0;
};

/// The accesses that have left the schedulers' queues, and wait for their turn.
class Pipeline {
public:
    explicit Pipeline(unsigned places) : places_(std::max(places, 1U)), exists_(places != 0) {}

    /// Returns when an access that is issued at `now`, and is served from `start`, can enter the pipeline.
    Cycle enter(Cycle now, Cycle start) {
        const Cycle entry = exists_ ? std::clamp(places_.has_room_at(), now, start) : start;
        places_.push(start);
        return entry;
    }

private:
    BoundedQueue places_;
    bool exists_;
};

/// One compute unit's way to memory: the banks, the first-level cache, the port to the rest of the chip, and
/// the copy engine.
class MemoryPath {
public:
    /// `local_bytes` is the local memory that the resident work-groups use.
    MemoryPath(const devices::Device& device, MemorySystem& memory, std::uint64_t local_bytes);

    AccessTimes local(const trace::TraceStep& step, Cycle now, double pass_cycles);
    /// Times an operation other than a local access, such as a shuffle, that passes the banks without
    /// conflicts.
    AccessTimes through_banks(Cycle now, double cycles, unsigned latency);
    /// Times an operation that visits each of the lanes' distinct values in turn.
    AccessTimes match(Cycle now, unsigned values);
    /// Returns when the banks are free again.
    Cycle hold_banks(Cycle now, double cycles) {
        return static_cast<Cycle>(banks_.book(static_cast<double>(now), cycles) + cycles);
    }
    /// Times the read of an id. It leaves the queue after the entry `ahead` of it, and uses only the constant
    /// cache.
    AccessTimes read_id(Cycle now, Cycle ahead, unsigned latency);
    AccessTimes constant(const trace::TraceStep& step, Cycle now);
    AccessTimes load(const trace::TraceStep& step, std::span<const trace::Request> requests, Cycle now,
                     bool uses_l1);
    AccessTimes store(const trace::TraceStep& step, std::span<const trace::Request> requests, Cycle now);
    AccessTimes atomic(const trace::TraceStep& step, std::span<const trace::Request> requests, Cycle now,
                       bool is_float);
    /// An atomic load takes its turn among the atomics on its line. Returns how long it waits for that.
    Cycle queue_among_atomics(std::span<const trace::Request> requests, Cycle now);
    /// An acquire must not be followed by stale reads, so it empties the first-level cache.
    void invalidate_l1(Cycle now) { invalidated_at_ = now; }
    /// `dequeued` is when the engine has read the source.
    AccessTimes engine_copy(const trace::Effect& copy, std::span<const trace::Request> requests, Cycle now);

    Cycle engine_has_room_at() const { return engine_queue_.has_room_at(); }
    /// The share of the banks' recent time that conflicts took, and the last instruction that had a conflict.
    double conflict_share() const { return conflict_share_; }
    std::uint32_t last_conflict() const { return last_conflict_; }
    double busy_cycles() const { return std::max(banks_.busy_cycles(), global_path_.busy_cycles()); }

private:
    double global_cycles(const trace::TraceStep& step) const;
    /// Returns when the access starts.
    double enter_global_path(const trace::TraceStep& step, Cycle now);
    AccessTimes global_times(Cycle now, double start, double done);
    /// The bytes that a write sends to the second-level cache, including any byte mask.
    unsigned packet_bytes(const trace::Request& request, bool is_private) const;
    double send_write(unsigned bytes, double now, double start);

    const devices::Device& device_;
    MemorySystem& memory_;
    LineShape shape_;
    Cache l1_;
    Cycle invalidated_at_ = 0;
    Server banks_;
    Server global_path_;
    Server constant_cache_;
    Server matcher_;
    Pipeline local_pipeline_;
    Pipeline global_pipeline_;
    /// The two directions of the port.
    Server outgoing_;
    Server incoming_;
    /// The arrival times of the lines that the first-level cache requested most recently.
    std::optional<BoundedQueue> pending_lines_;
    Server engine_;
    BoundedQueue engine_queue_;
    double conflict_share_ = 0;
    std::uint32_t last_conflict_ = 0;
};

} // namespace stagesim::sim::model
