#pragma once

#include "sim/machine/observer.hpp"
#include "sim/timing/trace/group_trace.hpp"
#include "sim/timing/trace/ledger.hpp"
#include "sim/timing/trace/placement.hpp"

#include <bit>
#include <functional>
#include <map>

namespace stagesim::sim::trace {

/// A lowered program, its launch and its device.
struct TimedLaunch {
    const isa::Program& program;
    const TimedProgram& timed;
    const launch::Invocation& invocation;
    const launch::AddressSpace& space;
    const devices::Device& device;
    unsigned group_wavefronts = 1;
    /// Work-groups that fit on one compute unit.
    unsigned unit_groups = 1;

    /// The same launch on a device with the same kind of compute unit.
    TimedLaunch on(const devices::Device& other) const {
        return {program, timed, invocation, space, other, group_wavefronts, unit_groups};
    }
};

/// The parts of a wavefront that are traced: one window of `steps` in every `period`.
struct Windows {
    std::uint64_t steps = 1;
    std::uint64_t period = 1;

    bool contain(std::uint64_t position) const { return period == 1 || position / steps % period == 0; }
};

/// Turns the executor's steps into a trace for each work-group, and counts instructions, passes and
/// transactions on the way. traced_copies.cpp has the copies and the mbarriers.
class TraceBuilder final : public machine::Observer {
public:
    /// Gives the ledger of a work-group, or null if the group is not to be traced.
    using LedgerOf = std::function<Ledger*(std::uint64_t group)>;

    TraceBuilder(const TimedLaunch& launch, LedgerOf ledger_of, Windows windows = {});

    /// Replaces `trace` with the wavefront's steps since the last call. Returns false, leaving it, if there
    /// are none.
    bool take_steps(std::uint64_t group, std::uint32_t wavefront, bool has_ended, WavefrontTrace& trace);
    /// How many of the group's steps lay outside the windows. They are counted in its ledger all the same.
    std::uint64_t skipped_steps(std::uint64_t group) { return open(group).skipped_steps; }
    /// Drops what is kept of a work-group whose last steps were taken.
    void forget(std::uint64_t group);

    void on_step(const machine::Step& step) override;
    void on_outcome(const machine::Step& step, std::uint64_t outcome) override;
    void on_event(std::uint64_t group, const machine::Event& event) override;

private:
    /// What is remembered of a wavefront between its steps.
    struct Progress {
        /// The steps so far. A barrier sets it to the group's highest, so that all keep or skip that barrier.
        std::uint64_t position = 0;
        bool is_in_window = true;
        std::uint32_t group_copies = 0;
        /// The events not yet waited for, oldest first, each with the number of a copy that uses it.
        std::vector<std::pair<std::uint64_t, std::uint32_t>> events;
        /// Where the trace stood when an mbarrier test last failed, if only arithmetic has followed.
        std::optional<std::size_t> failed_poll;
        /// The last store's step, and the requests that a further store can merge with.
        std::size_t last_store = 0;
        std::size_t open_begin = 0;
        std::size_t open_end = 0;
    };
    /// A work-group of a cluster is timed as if the others kept pace with it. So what they add to one of its
    /// mbarriers comes just when it is waited for.
    struct SharedMbarrier {
        std::int64_t expected = 0;
        /// What the work-group itself has done in the present phase.
        std::int64_t own_arrivals = 0;
        std::int64_t own_bytes = 0;
        /// What the others added to each phase that has not been waited for.
        std::vector<Effect> of_peers;
    };

    struct OpenGroup {
        Ledger* ledger = nullptr;
        std::vector<WavefrontTrace> wavefronts;
        std::vector<Progress> progress;
        std::uint64_t skipped_steps = 0;
        /// By address. It is empty without clusters.
        std::map<std::uint64_t, SharedMbarrier> mbarriers;
    };
    /// One step, with the places where its record goes.
    struct Entry {
        const machine::Step& step;
        const TimedOperation& operation;
        OpenGroup& group;
        WavefrontTrace& trace;
        Account& account;
        TraceStep record;
    };
    using Addresses = std::array<std::uint64_t, 64>;

    static unsigned first_lane(const machine::Step& step) { return std::countr_zero(step.lanes); }

    OpenGroup& open(std::uint64_t group);
    /// Counts the step, and returns the trace that takes it.
    WavefrontTrace& trace_for(OpenGroup& group, const machine::Step& step);
    void describe(Entry& entry);
    void describe_access(Entry& entry);
    void describe_local_access(Entry& entry, const LaneAccess& access);
    void describe_global_access(Entry& entry, const LaneAccess& access, const launch::BoundArray* array);
    void combine_writes(Entry& entry);
    void describe_item_copy(Entry& entry);
    void describe_group_copy(Entry& entry);
    void describe_product(Entry& entry);
    /// Adds the copy to the step that has just started it.
    void add_bulk_copy(OpenGroup& group, const machine::Operation& copy);
    void describe_event_wait(Entry& entry);
    void describe_mbarrier_update(Entry& entry);
    /// The address as its owner has it; nothing if it lies in another work-group than the open one.
    std::optional<std::uint64_t> own_address(std::uint64_t address) const;
    void note_completed_phase(OpenGroup& group, std::uint64_t mbarrier) const;
    void add_share_of_peers(OpenGroup& group, const machine::Step& step, std::uint64_t mbarrier) const;
    void add_engine_copy(Entry& entry, Effect copy, const StridedRange& range);
    void add_requests(Entry& entry, const LaneAccess& access, bool is_counted);

    bool is_local(std::uint64_t address) const;
    /// Translates the lanes' addresses in a local or private array to where the device keeps that array.
    LaneAccess placed(const machine::Step& step, const LaneAccess& access, Addresses& storage) const;

    const TimedLaunch& launch_;
    LedgerOf ledger_of_;
    Windows windows_;
    BankRules banks_;
    CoalescingRules coalescing_;
    Placement placement_;
    /// For each local array, its offset in the work-group's local memory.
    std::vector<std::uint64_t> local_offsets_;
    std::map<std::uint64_t, OpenGroup> groups_;
    OpenGroup* current_ = nullptr;
    std::uint64_t current_number_ = 0;
    /// Receives the steps outside the windows, which are discarded.
    WavefrontTrace skipped_;
};

} // namespace stagesim::sim::trace
