#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Reports barriers and other work-group functions that not all work-items reach with the same arguments.
class DivergenceChecker : public Checker {
public:
    using Checker::Checker;

    void on(const Divergence& event);
    void on(const GridDivergence& event);
    void on(const UnequalArguments& event);
    void on(const NamedBarrierMisuse& event);
    void on(const WavefrontDivergence& event);
    void on(const InvalidShuffleWidth& event);

private:
    Site site_of(std::uint32_t instruction) const;
    Site site_of(const Arrivals& arrivals) const;
    Kind kind_at(const Site& site) const;
    std::string absence(std::span<const Arrivals> instances) const;
    std::string absence(const WavefrontDivergence& event) const;
};

} // namespace stagesim::sim::checks
