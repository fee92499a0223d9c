#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Reports invalid asynchronous copies and misused events. RaceChecker reports races with copies.
class CopyChecker : public Checker {
public:
    using Checker::Checker;

    void on(const InvalidCopy& event);
    void on(const EventMisuse& event);
    void on(const UnawaitedCopy& event);
};

} // namespace stagesim::sim::checks
