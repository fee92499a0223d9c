#pragma once

#include "sim/checks/launch_shadow.hpp"
#include "sim/checks/race_description.hpp"

namespace stagesim::sim::checks {

/// One side of an asynchronous copy that is starting.
struct CopySide {
    Pieces pieces;
    Use use = Use::read;
    std::uint32_t instruction = 0;
    Actor copy = 0;
    /// A work-item, or actors::whole_group.
    Actor starter = 0;
    /// Counts the copies that the work-group has started, this one included.
    std::uint64_t number = 0;
};

/// Looks for races in one work-group at a time, handing each access to its array's screen or history.
class RaceChecker {
public:
    /// `ordering` and `log` are the work-group's.
    RaceChecker(LaunchShadow& shadow, const Ordering& ordering, FaultLog& log, unsigned wavefront_width,
                unsigned pack_size);

    void begin_group();
    /// Comes before the Ordering hears of the barrier.
    void barrier(std::uint32_t instruction, std::uint32_t fences);
    void access(const Access& access);
    /// Asks for a defined order of work-groups unless this atomic, on a global array, gives the same in any
    /// order.
    void note_global_atomic(const Access& access, bool is_result_used);

    void start_copy(const CopySide& side);
    /// Every work-item has waited for this work-group copy.
    void finish_group_copy(Actor copy);
    /// A work-item has waited for its own copies, up to the one of this number.
    void finish_item_copies(std::uint32_t item, std::uint64_t last_number);

private:
    struct LocalArray {
        std::optional<LocalScreen> screen;
        std::optional<History> history;
    };

    History* history_of(isa::ArrayId array);
    GroupEpoch group_epoch() const { return {ordering_.now(0).group, global_epoch_}; }
    bool is_device_wide(const Access& access) const;
    /// What a screen asks for, unless that would only find a known race again.
    void require(isa::ArrayId array, Scrutiny scrutiny, std::uint32_t instruction);
    void avoid_copies_in_flight(isa::ArrayId array, ByteRange range, Use use);
    void screen_copy(const CopySide& side);
    void visit(History& history, isa::ArrayId array, const History::Visit& visit, ByteRange bytes);

    LaunchShadow& shadow_;
    const Subject& subject_;
    const Ordering& ordering_;
    FaultLog& log_;
    unsigned wavefront_width_;
    /// By array; those of other spaces stay empty.
    std::vector<LocalArray> locals_;
    std::vector<isa::ArrayId> local_ids_;
    std::uint32_t global_epoch_ = 0;
    PassedBarrier last_barrier_;
    /// The work-group copies in flight on screened arrays.
    std::vector<CopySide> in_flight_;
    /// By work-item, its own, oldest first. Empty until there is one.
    std::vector<std::vector<CopySide>> item_copies_;
    std::vector<Conflict> conflicts_;
};

/// Whether such atomics leave the same value in whatever order they come.
bool commutes(isa::Operation operation);

} // namespace stagesim::sim::checks
