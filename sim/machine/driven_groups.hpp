#pragma once

#include "sim/machine/dispatch.hpp"

#include <map>

namespace stagesim::sim::machine {

class ResidentGroup;
class RunningLaunch;

/// The work-groups of a launch in the hands of Pacing::driver. Each is a fiber, which runs until all its
/// wavefronts are held or wait, and is resumed when the driver advances one of them.
class DrivenGroups {
public:
    explicit DrivenGroups(RunningLaunch& running);
    ~DrivenGroups();
    DrivenGroups(const DrivenGroups&) = delete;
    DrivenGroups& operator=(const DrivenGroups&) = delete;

    bool are_all_started() const;
    /// Starts the next work-group of the launch, and returns its linear number.
    std::uint64_t start_next();
    /// Lets a held wavefront go on to its next hold, or a spinning one poll again. The others of its group go
    /// as far as that allows. Nothing happens if the wavefront waits for them.
    void advance(std::uint64_t group, std::uint32_t wavefront);
    bool has_ended(std::uint64_t group, std::uint32_t wavefront) const;
    /// How many work-groups have started and not finished.
    std::size_t unfinished() const { return residents_.size(); }

    /// Whether it is proved that no started work-group will ever change anything again.
    bool are_all_stuck() const;
    /// Ends the launch with a Deadlock event. The work-groups must all be stuck.
    void report_deadlock();
    /// A work-group could not finish, or the launch was stopped. Nothing moves after that.
    bool has_failed() const { return has_failed_; }

    DispatchResult take_result();

private:
    /// Values of `changes_`. A wavefront that polls and spins again while that stays the same polls in vain.
    struct Polling {
        std::optional<std::uint64_t> woken_at;
        std::optional<std::uint64_t> in_vain_at;
    };
    struct Entry {
        std::unique_ptr<ResidentGroup> resident;
        std::vector<Polling> polling;
    };
    using Entries = std::map<std::uint64_t, Entry>;

    /// Returns false if the work-group has finished, which removes its entry.
    bool resume(Entries::iterator entry);

    RunningLaunch& running_;
    DispatchResult result_;
    /// Keyed by the work-group's linear number.
    Entries residents_;
    std::vector<std::unique_ptr<ResidentGroup>> spares_;
    std::uint64_t next_place_ = 0;
    /// The sum of Progress::changes over the launch.
    std::uint64_t changes_ = 0;
    bool has_failed_ = false;
};

} // namespace stagesim::sim::machine
