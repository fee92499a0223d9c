#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Reports mbarriers that are used against PTX's rules, or accessed as plain memory.
class MbarrierChecker : public Checker {
public:
    explicit MbarrierChecker(CheckerContext& context);

    void on(const GroupStarted& event);
    void on(const MbarrierInitialized& event);
    void on(const MbarrierUsed& event);
    void on(const MbarrierInvalidated& event);
    void on(const MbarrierMisuse& event);
    void on(const MemoryAccess& event);
    void on(const OperationStarted& event);

private:
    /// A call that has been made, for ordering later ones against it.
    struct PastCall {
        Site site;
        Moment moment;
    };
    struct Lifetime {
        PastCall initialization;
        /// The last use by each work-group's work-items. They are kept only if the kernel invalidates
        /// mbarriers.
        std::map<std::pair<std::uint64_t, Actor>, PastCall> last_uses;
    };
    /// The initialised mbarriers, keyed by address.
    using Live = std::map<std::uint64_t, Lifetime>;

    PastCall record(const MbarrierCall& call, std::string_view role) const;
    void report(const MbarrierCall& call, std::string_view problem, std::string_view rule,
                const PastCall* other = nullptr);
    /// Null if no mbarrier lies in these bytes.
    const Live::value_type* first_within(isa::ArrayId array, ByteRange range, Peer peer);
    void check_plain_access(Site site, Actor actor, isa::ArrayId array, ByteRange range, Peer peer);

    const bool invalidates_;
    Live live_;
    /// Keyed by address.
    std::map<std::uint64_t, PastCall> invalidations_;
};

} // namespace stagesim::sim::checks
