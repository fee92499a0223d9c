#pragma once

#include "sim/checks/checker.hpp"
#include "sim/checks/races/race_description.hpp"

namespace stagesim::sim::checks {

/// Looks for races in one work-group at a time, handing each access to its array's screen or history. It
/// needs the context's shadow, and must receive a barrier's event before HappensBefore does.
class RaceChecker : public Checker {
public:
    explicit RaceChecker(CheckerContext& context);

    void on(const GroupStarted& event);
    void on(const BarrierPassed& event);
    void on(const GridBarrierCompleted& event);
    void on(const MemoryAccess& event);
    void on(const AtomicPerformed& event);
    void on(const OperationStarted& event);
    void on(const QueueAwaited& event);
    void on(const LanesSynchronized& event);
    void on(const MbarrierInitialized& event);
    void on(const MbarrierInvalidated& event);
    void on(const AccessRecorded& event);
    void on(const AccessReplayed& event);

private:
    struct LocalArray {
        std::optional<LocalScreen> screen;
        std::optional<History> history;
    };

    /// One run of one side of a copy.
    struct CopySide {
        Pieces pieces;
        Use use = Use::read;
        Actor queue = 0;
        /// These two are copied from the Operation.
        Actor starter = 0;
        std::uint64_t number = 0;
        /// Whom a screen takes for the writer: the starter, or the whole group if any work-item might be it.
        Actor writer = 0;
    };

    /// Null if the array is only screened.
    History* history_of(isa::ArrayId array, Peer peer);
    GroupEpoch group_epoch() const { return {static_cast<std::uint32_t>(group_.number()), global_epoch_}; }
    isa::Scope scope_of(const Access& access) const;
    unsigned lane_cost(const Access& access) const;
    /// Requires the watch level that a screen asked for, unless that would only find a known race again.
    void require(isa::ArrayId array, WatchLevel level, std::uint32_t instruction);
    /// `store` is given for a plain store, if stores of equal values are accepted.
    void check(const Access& access, bool is_result_used, const Decoded* store = nullptr);
    void check_exactly(History& history, const Access& access, bool is_result_used, const Decoded* store);
    /// Checks an atomic or a volatile access, of which the lanes in `writers` write.
    void check_strong(const AtomicPerformed& performed, const Decoded* store);
    void check_write_of_mbarrier(const MbarrierCall& call);
    /// Requires an exact watch on an array that is both written and read non-coherently.
    void note_global_use(isa::ArrayId array, Use use, std::uint32_t instruction);
    /// Requires the work-groups to run in sequence, unless this global atomic gives the same result in any
    /// order.
    void note_global_atomic(const Access& access, bool is_result_used);
    void avoid_copies_in_flight(isa::ArrayId array, ByteRange range, Use use);
    void check_copy(const Operation& copy, const Operation::Side& side, Use use);
    void screen_copy(const CopySide& side);
    void finish_item_copies(std::uint32_t item, std::uint64_t last_number);
    void visit(History& history, isa::ArrayId array, const History::Visit& visit, ByteRange bytes);

    LaunchShadow& shadow_;
    Ordering& ordering_;
    /// Indexed by array. The entries of arrays that are not local stay empty.
    std::vector<LocalArray> locals_;
    std::vector<isa::ArrayId> local_ids_;
    std::uint32_t global_epoch_ = 0;
    PassedBarrier last_barrier_;
    /// By the wavefront's number.
    std::vector<PassedBarrier> last_wavefront_barriers_;
    /// The work-group copies in flight on screened arrays.
    std::vector<CopySide> in_flight_;
    /// For each work-item, its `copy_async` writes in flight, oldest first. Empty until the first such copy.
    std::vector<std::vector<CopySide>> item_copies_;
    std::vector<Conflict> conflicts_;
};

} // namespace stagesim::sim::checks
