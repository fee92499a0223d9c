#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Reports work-groups that cannot finish: deadlocks and endless loops. A loop that passes the limit on
/// instructions, and may yet end, is no finding: see Outcome::passed_limit.
class DeadlockChecker : public Checker {
public:
    using Checker::Checker;

    void on(const Deadlock& event);
    void on(const InstructionLimit& event);

private:
    /// Work-items that wait for the same thing at the same place.
    struct Waiters {
        /// What the work-items are doing, worded to follow "they are".
        std::string state;
        std::vector<Site> sites;
        std::uint32_t first_item = 0;
        std::uint32_t count = 0;
    };

    std::vector<Site> loop_sites(const DecodedLoop& loop) const;
    std::optional<std::uint32_t> endless_loop(const InstructionLimit& event) const;
    std::string describe_mbarrier(std::uint64_t address) const;
    void add_waiters(const Wavefront& wavefront, LaneMask lanes, const std::string& state,
                     const std::vector<Site>& sites);
    void add_parked(const Wavefront& wavefront, Batch batch, const std::string& awaited);
    void add_spinning(const Wavefront& wavefront, const Spin& spin);
    void add_held_by_lockstep(const Wavefront& wavefront);
    bool list_waiters();
    std::string explanation(bool is_divergence) const;

    std::vector<Waiters> waiters_;
    bool is_held_by_lockstep_ = false;
    bool lacks_warps_ = false;
    /// An awaited mbarrier that got other bytes than were announced.
    std::optional<Mbarriers::State> odd_announcement_;
};

} // namespace stagesim::sim::checks
