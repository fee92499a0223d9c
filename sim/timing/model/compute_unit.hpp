#pragma once

#include "sim/timing/model/instruction_cache.hpp"
#include "sim/timing/model/memory_path.hpp"
#include "sim/timing/model/signals.hpp"
#include "sim/timing/model/wavefront.hpp"
#include "sim/timing/trace/trace_builder.hpp"

#include <list>

namespace stagesim::sim::model {

/// A timeline in the making.
struct TimelineRecord {
    Timeline timeline;
    /// How many more entries it takes.
    std::size_t room = 0;
};

/// One SIMD or multiprocessor, which follows the traces of its resident work-groups.
/// compute_unit.cpp schedules and keeps the accounts, stretches.cpp asks for more steps, steps.cpp gives each
/// action its time, and synchronization.cpp has the barriers and the waits for copies.
class ComputeUnit {
public:
    struct EndedGroup {
        Cycle time = 0;
        std::size_t record = 0;
    };

    /// `source` is null if all traces are complete, and `timeline` if this unit is not drawn.
    ComputeUnit(const trace::TimedLaunch& launch, MemorySystem& memory, Signals& signals,
                trace::TraceSource* source, TimelineRecord* timeline);

    /// `record` comes back when the work-group ends.
    void start(trace::GroupTrace trace, std::size_t record, Cycle now);
    /// When a wavefront may next issue.
    Cycle next_event() const;
    /// Issues on every scheduler that can, and appends the work-groups that end. It then runs ahead of the
    /// other units, up to `limit`, until a work-group ends or a step needs the shared memory system.
    void advance(Cycle now, Cycle limit, std::vector<EndedGroup>& ended);
    /// Releases wavefronts that would wait for ever, because a trace has gaps or the kernel misuses a
    /// barrier.
    void release_stuck(Cycle now, std::vector<EndedGroup>& ended);

    /// Cycles with a work-group resident, and the wavefront-cycles in them.
    Cycle active_cycles() const { return active_cycles_; }
    Cycle resident_cycles() const { return resident_cycles_; }
    double issue_cycles() const;
    double tensor_cycles() const;
    double load_store_cycles() const { return path_.busy_cycles(); }

private:
    struct Scheduler {
        explicit Scheduler(const devices::Device& device)
            : local_queue(device.local_queue), global_queue(device.global_queue),
              constant_queue(device.constant_queue), barrier_queue(device.barrier_queue) {}

        Cycle& free_at(Resource resource) { return free[static_cast<unsigned>(resource)]; }

        /// Oldest first.
        std::vector<ResidentWavefront*> wavefronts;
        Cycle next_event = never;
        Cycle busy_until = 0;
        /// The part of a cycle that conflicts in the register file have cost, and that is still to be lost.
        double register_conflicts = 0;
        Cycle issued = 0;
        std::array<Cycle, static_cast<unsigned>(Resource::none) + 1> free{};
        std::array<Server, devices::pipe_names.size()> pipes;
        BoundedQueue local_queue;
        BoundedQueue global_queue;
        BoundedQueue constant_queue;
        BoundedQueue barrier_queue;
        /// When the newest entry of the local queue leaves it.
        Cycle local_tail = 0;
    };

    // compute_unit.cpp
    /// Returns false, without issuing, if the step needs the shared memory system while this unit is ahead.
    bool select(Scheduler& scheduler, Cycle now, bool is_ahead);
    void issue(ResidentWavefront& wavefront, Cycle now);
    /// Works out when the next step can issue, or ends the wavefront.
    void prepare(ResidentWavefront& wavefront);
    void retire(ResidentWavefront& wavefront);
    void book_stalls(ResidentWavefront& wavefront);
    void draw(ResidentWavefront& wavefront, const Timeline::Interval& interval);
    void collect_ended(std::vector<EndedGroup>& ended);

    // stretches.cpp
    /// Gets the wavefront's next stretch of steps. Returns false if it has ended, or has to wait for them.
    bool fetch_steps(ResidentWavefront& wavefront);
    /// Continues the wavefronts that waited for steps. `cause` is the instruction that has let them go on.
    void feed_starved(ResidentGroup& group, std::uint32_t cause);

    // steps.cpp
    Wait latest_operand(const ResidentWavefront& wavefront, const trace::TimedOperation& operation) const;
    /// Makes the wavefront wait for the lines of code that hold its next step.
    void fetch_code(ResidentWavefront& wavefront, const trace::TimedOperation& operation);
    void pass_through(ResidentWavefront& wavefront, const trace::TimedOperation& operation,
                      const Wait& operand);
    /// Carries out the wavefront's next step, and returns when its results will be ready.
    Wait perform(ResidentWavefront& wavefront, const trace::TimedOperation& operation, Cycle now);
    void start_product(ResidentWavefront& wavefront, const trace::TimedOperation& operation, Cycle now);
    Wait perform_local(ResidentWavefront& wavefront, const trace::TimedOperation& operation, Cycle now);
    Wait perform_global(ResidentWavefront& wavefront, const trace::TimedOperation& operation, Cycle now);
    /// For a volatile or atomic access that would be done at `done`: returns when its result is ready.
    Cycle exchange_signals(const trace::TraceStep& step, std::span<const trace::Request> requests,
                           Cycle done);
    void enqueue(ResidentWavefront& wavefront, const AccessTimes& times, Cycle now);

    // synchronization.cpp
    /// What a waiting step waits for; nothing if that depends on what another wavefront has yet to do.
    std::optional<Wait> condition(ResidentWavefront& wavefront);
    Wait wait_for_commit_groups(ResidentWavefront& wavefront, CommitGroups& groups);
    std::optional<Wait> wait_for_group_copies(ResidentWavefront& wavefront);
    std::optional<Wait> wait_for_phase(ResidentWavefront& wavefront);
    void note_wait(const ResidentWavefront& wavefront, CopyInFlight& copy);
    CopyInFlight note_copy(const ResidentWavefront& wavefront, Cycle now, const AccessTimes& times);
    void start_engine_copies(ResidentWavefront& wavefront, Cycle now);
    void update_mbarriers(ResidentWavefront& wavefront, Cycle now);
    void advance_phase(ResidentGroup& group, Mbarrier& mbarrier);
    void wake_parked(ResidentGroup& group);
    void arrive(ResidentWavefront& wavefront, Cycle now);
    /// Whether the barrier at which the wavefront last arrived lets its next step issue.
    static bool passes_barrier(ResidentWavefront& wavefront, bool fits_shadow);
    void release_if_complete(ResidentGroup& group, Barrier& barrier);

    const trace::TimedLaunch& launch_;
    const devices::Device& device_;
    Signals& signals_;
    trace::TraceSource* source_;
    TimelineRecord* timeline_;
    MemoryPath path_;
    InstructionCache instruction_cache_;
    std::vector<Scheduler> schedulers_;
    std::list<ResidentGroup> groups_;
    /// Scratch space in which select() lists the ready wavefronts.
    std::vector<ResidentWavefront*> candidates_;
    Server launcher_;
    Server barrier_unit_;
    bool takes_turns_;
    bool has_ended_groups_ = false;
    std::uint32_t next_scheduler_ = 0;
    /// The time of the event that is being handled.
    Cycle now_ = 0;
    /// When the instructions and arguments of the kernel have come in.
    std::optional<Cycle> warm_at_;
    Cycle active_until_ = 0;
    Cycle active_cycles_ = 0;
    Cycle resident_cycles_ = 0;
};

} // namespace stagesim::sim::model
