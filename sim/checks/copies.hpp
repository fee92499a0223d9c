#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Copies that cannot be made, and events that are misused. Their races are for the RaceChecker.
class CopyChecker : public Checker {
public:
    using Checker::Checker;

    void on(const InvalidCopy& event);
    void on(const EventMisuse& event);
    void on(const UnawaitedCopy& event);
};

} // namespace stagesim::sim::checks
