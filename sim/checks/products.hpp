#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Reports a warpgroup's products whose registers or warps break PTX's rules. RaceChecker watches their
/// tiles.
class ProductChecker : public Checker {
public:
    using Checker::Checker;

    void on(const SumsInFlight& event);
    void on(const UnfencedProduct& event);
    void on(const WarpgroupDivergence& event);
    void on(const PartialRegisterChange& event);
    void on(const RegisterShortage& event);
};

} // namespace stagesim::sim::checks
