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
};

/// Turns the executor's steps into a trace for each work-group, and counts instructions, passes and
/// transactions on the way. traced_copies.cpp has the copies and the mbarriers.
class TraceBuilder final : public machine::Observer {
public:
    using WeightOf = std::function<double(std::uint64_t group)>;
    using Sink = std::function<void(GroupTrace)>;

    TraceBuilder(const TimedLaunch& launch, Ledger& ledger, WeightOf weight_of, Sink sink);

    void on_step(const machine::Step& step) override;
    void on_outcome(const machine::Step& step, std::uint64_t outcome) override;
    void on_event(std::uint64_t group, const machine::Event& event) override;

private:
    /// What is remembered of a wavefront between its steps.
    struct Progress {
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
    struct OpenGroup {
        GroupTrace trace;
        std::vector<Progress> progress;
        std::uint64_t dropped_steps = 0;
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

    void close(std::uint64_t group);
    OpenGroup& open(std::uint64_t group);
    void describe(Entry& entry);
    void describe_access(Entry& entry);
    void describe_local_access(Entry& entry, const LaneAccess& access);
    void describe_global_access(Entry& entry, const LaneAccess& access, const launch::BoundArray* array);
    void combine_writes(Entry& entry);
    void describe_item_copy(Entry& entry);
    void describe_group_copy(Entry& entry);
    void describe_bulk_copies(Entry& entry);
    void describe_event_wait(Entry& entry);
    void describe_mbarrier_update(Entry& entry);
    void add_engine_copy(Entry& entry, Effect copy, const StridedRange& range);
    void add_requests(Entry& entry, const LaneAccess& access, bool is_counted);

    bool is_local(std::uint64_t address) const;
    /// Translates the lanes' addresses in a local or private array to where the device keeps that array.
    LaneAccess placed(const machine::Step& step, const LaneAccess& access, Addresses& storage) const;

    const TimedLaunch& launch_;
    Ledger& ledger_;
    WeightOf weight_of_;
    Sink sink_;
    BankRules banks_;
    CoalescingRules coalescing_;
    Placement placement_;
    /// For each local array, its offset in the work-group's local memory.
    std::vector<std::uint64_t> local_offsets_;
    std::size_t most_steps_;
    std::map<std::uint64_t, OpenGroup> groups_;
    OpenGroup* current_ = nullptr;
    /// Receives the steps past `most_steps_`, which are discarded.
    WavefrontTrace overflow_;
};

} // namespace stagesim::sim::trace
