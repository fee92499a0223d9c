#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Reports mbarriers that are used against PTX's rules, or accessed as plain memory.
class MbarrierChecker : public Checker {
public:
    using Checker::Checker;

    void on(const GroupStarted& event);
    void on(const MbarrierInitialized& event);
    void on(const MbarrierUsed& event);
    void on(const MbarrierInvalidated& event);
    void on(const MbarrierMisuse& event);
    void on(const MemoryAccess& event);
    void on(const OperationStarted& event);

private:
    struct Initialization {
        std::uint32_t instruction = 0;
        Moment moment;
    };
    /// The initialised mbarriers, keyed by address.
    using Live = std::map<std::uint64_t, Initialization>;

    void report(const MbarrierCall& call, std::string_view problem, std::string_view rule,
                const Initialization* initialization = nullptr);
    Live::const_iterator first_within(isa::ArrayId array, ByteRange range) const;
    void check_plain_access(Site site, Actor actor, isa::ArrayId array, ByteRange range);

    Live live_;
};

} // namespace stagesim::sim::checks
