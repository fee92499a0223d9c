#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// All threads of a block must call its `memcpy_async` alike. They do not wait for each other there, so their
/// calls are compared by number.
class GroupCopyCallChecker : public Checker {
public:
    using Checker::Checker;

    void on(const GroupStarted& event);
    void on(const GroupCopyCalled& event);
    void on(const BarrierPassed& event);
    void on(const GroupFinished& event);

private:
    void require_equal_counts();
    void report(const GroupCopyCalled& call, std::uint32_t other, std::string_view problem);

    /// The calls since the last barrier, each as the first work-item made it.
    std::vector<GroupCopyCalled> calls_;
    /// How many of those each work-item has made.
    std::vector<std::size_t> counts_;
};

} // namespace stagesim::sim::checks
