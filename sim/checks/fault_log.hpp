#pragma once

#include "sim/checks/fault.hpp"

#include <algorithm>
#include <unordered_map>

namespace stagesim::sim::checks {

/// Collects faults: one for each kind and pair of source lines, with a count and its first occurrence.
class FaultLog {
public:
    explicit FaultLog(const CheckedLaunch& launch) : launch_(&launch) {}

    void begin_group(std::uint64_t group);

    /// `describe` gives a Description, and is called for a new fault only. Returns the fault, or null if it
    /// is left out because it follows from another.
    template <class Describe>
    Fault* add(Kind kind, Site earlier, Site later, Describe describe, std::uint64_t count = 1) {
        return log(count_or_create(kind, earlier, later, count, false), describe);
    }

    /// Logs a broken rule of synchronisation that hides no other fault. If the launch also has a race or a
    /// deadlock, that is the finding, and this is given as its cause.
    template <class Describe>
    void suspect(Kind kind, Site site, Describe describe) {
        log(count_or_create(kind, site, site, 1, true), describe);
    }

    template <class Describe>
    void add(Kind kind, Site site, Describe describe, std::uint64_t count = 1) {
        add(kind, site, site, describe, count);
    }

    /// Adds the faults of later work-groups, as if they had happened this many times.
    void add_all(const FaultLog& later, std::uint64_t times);
    void clear();

    std::uint64_t racing_accesses() const;
    std::uint64_t races_in_group() const { return races_in_group_; }
    bool is_empty() const { return faults_.empty(); }
    bool has_errors() const { return std::ranges::any_of(faults_, is_error); }
    bool has_only_races_and_warnings() const {
        return std::ranges::all_of(
            faults_, [](const Fault& fault) { return is_race(fault.kind) || !is_error(fault); });
    }
    bool is_synchronization_broken() const { return is_synchronization_broken_; }
    /// The faults, sorted so that causes come before their consequences.
    std::vector<Fault> sorted() const;

private:
    template <class Describe>
    static Fault* log(Fault* fault, Describe describe) {
        if (fault != nullptr && fault->description.message.empty()) {
            describe_fault(*fault, describe());
        }
        return fault;
    }

    Fault* count_or_create(Kind kind, Site earlier, Site later, std::uint64_t count, bool is_suspicion);
    static void describe_fault(Fault& fault, Description description);

    const CheckedLaunch* launch_;
    std::vector<Fault> faults_;
    std::unordered_map<std::uint64_t, std::size_t> position_by_key_;
    std::size_t last_counted_ = 0;
    std::uint64_t group_ = 0;
    std::uint64_t races_in_group_ = 0;
    bool is_synchronization_broken_ = false;
};

} // namespace stagesim::sim::checks
