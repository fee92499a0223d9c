#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Reports reads that overtake an unacknowledged write, in a kernel that places `wait_ack` by hand. It also
/// notes which waits were needed.
class AcknowledgementChecker : public Checker {
public:
    using Checker::Checker;

    void on(const StaleRead& event);
    void on(const QueueAwaited& event);
    void on(const AcknowledgementUsed& event);
};

} // namespace stagesim::sim::checks
