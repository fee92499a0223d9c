#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Reports uninitialised values, wrong lane masks, divisions by zero, and failed assertions.
class ValueChecker : public Checker {
public:
    using Checker::Checker;

    void on(const UnwrittenValue& event);
    void on(const LanesOutsideMask& event);
    void on(const DivisionByZero& event);
    void on(const Trap& event);

private:
    Description describe_unwritten(const UnwrittenValue& event) const;
};

} // namespace stagesim::sim::checks
