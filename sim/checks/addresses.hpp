#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Reports accesses that leave their array, are misaligned, or write constant memory.
class AddressChecker : public Checker {
public:
    using Checker::Checker;

    void on(const OutOfBounds& event);
    void on(const Misaligned& event);
    void on(const ConstantWrite& event);

private:
    Description describe(const AddressUse& touch, std::string message, std::string explanation) const;
};

} // namespace stagesim::sim::checks
