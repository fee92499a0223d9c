#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Decides whether the verdict on a recorded work-group holds for all that match the recording, and which of
/// their accesses the race checker must still see.
class ReplayChecker : public Checker {
public:
    explicit ReplayChecker(CheckerContext& context) : Checker(context), shadow_(*context.shadow) {}

    void on(const GroupStarted& /*event*/) { locals_.clear(); }
    void on(const RecordingStarted& event);
    void on(const AccessRecorded& event);
    void on(const BarrierPassed& event);
    void on(const OperationStarted& event);
    void on(const MbarrierInitialized& event);
    void on(const RecordingFinished& event);

private:
    /// Screens all accesses that any replay could make, as if one work-group made them all.
    struct LocalArray {
        std::optional<LocalScreen> screen;
        /// A bit for each Use since the last barrier: of all accesses, and of those that may go anywhere.
        unsigned uses = 0;
        unsigned uses_anywhere = 0;
        bool has_uncertain_access = false;
        bool may_race = false;
    };

    /// Whether the values that the access moves, or its address, can decide what is ordered.
    bool orders_by_data(const AccessRecorded& event) const;
    Attention attention_to_global(const AccessRecorded& event) const;
    bool may_race(LocalArray& array, const AccessRecorded& event) const;

    const LaunchShadow& shadow_;
    /// By position in the AddressSpace. Empty unless the work-group is recorded.
    std::vector<LocalArray> locals_;
    bool has_copies_ = false;
};

} // namespace stagesim::sim::checks
