#pragma once

#include "sim/session/launch_effects.hpp"
#include "sim/trials/check.hpp"

#include <list>

namespace stagesim::sim::session {

/// The latest clean launches of one kernel. Most launches of a real program repeat an earlier one.
class LaunchHistory {
public:
    /// Tells whether a clean outcome holds whatever the buffers hold.
    using HoldsForAllData = std::function<bool(const checks::Outcome&)>;

    /// Gives what trials::check_launch would. A launch that repeats a clean one on the same contents is not
    /// run at all. On other contents it is not watched for races, if those cannot matter.
    checks::Outcome check(const decoding::Executable& executable, launch::Invocation invocation,
                          const trials::CheckOptions& options, const HoldsForAllData& holds_for_all_data);

private:
    struct Entry {
        /// All that makes the launch what it is, but for the contents of memory.
        std::string key;
        checks::Outcome outcome;
        bool was_advised = false;
        bool holds_for_all_data = false;
        std::optional<LaunchEffects> effects;
    };

    void forget_the_oldest();

    /// The latest first.
    std::list<Entry> entries_;
    /// The launches that had to run since one last did not.
    std::uint64_t runs_ = 0;
};

} // namespace stagesim::sim::session
