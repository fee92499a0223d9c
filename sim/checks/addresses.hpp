#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// Reports accesses that leave their array or a part of it, outlive it, are misaligned, or write constant
/// memory.
class AddressChecker : public Checker {
public:
    using Checker::Checker;

    void on(const OutOfBounds& event);
    void on(const BoundBroken& event);
    void on(const DeadArray& event);
    void on(const Misaligned& event);
    void on(const AlignedByLuck& event);
    void on(const ConstantWrite& event);

private:
    /// "thread 3 of block 0 reads tile[1][0]"
    std::string action(const AddressUse& touch) const;
    Kind kind_outside(std::uint64_t address) const;
    /// For an address that lies in no array.
    Description describe_stray(const AddressUse& touch, const std::string& deed) const;
    /// How the source asks for an array's alignment.
    std::string alignment_attribute(std::uint64_t alignment) const;
    Description describe(const AddressUse& touch, std::string message, std::string explanation) const;
};

} // namespace stagesim::sim::checks
