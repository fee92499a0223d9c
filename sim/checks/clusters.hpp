#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Reports uses of a work-group's local memory that can come before its start or after its end, and misuse of
/// the cluster's barrier.
class ClusterChecker : public Checker {
public:
    using Checker::Checker;

    void on(const GroupStarted& event);
    void on(const GroupFinished& event);
    void on(const MemoryAccess& event);
    void on(const OperationStarted& event);
    void on(const MbarrierUsed& event);
    void on(const AbsentPeer& event);
    void on(const PeerOutOfReach& event);
    void on(const RepeatedClusterArrival& event);

private:
    /// A use of local memory that its owner must outlive.
    struct Visit {
        /// Its actor is the work-item that made the access or started the copy.
        AddressUse touch;
        Moment moment;
    };

    void visit(const AddressUse& touch, Actor actor, Peer owner);
    void report_early_exit(const AddressUse& touch, std::uint64_t visitor, std::uint64_t owner);

    /// The last visit by each work-group's actors.
    std::map<std::pair<std::uint32_t, Actor>, Visit> visits_;
};

} // namespace stagesim::sim::checks
