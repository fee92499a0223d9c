#pragma once

#include "isa/program/program.hpp"

#include <functional>

namespace stagesim::sim::trace {

/// Which instructions of a program compute from which others, whatever the path between them.
class DataFlow {
public:
    /// A flag for each instruction, indexed by position in isa::flatten.
    using Set = std::vector<bool>;
    using Test = std::function<bool(const isa::Instruction&)>;

    explicit DataFlow(const isa::Program& program);

    /// The instructions that these values may come from. A load of local or private memory may come from any
    /// store there.
    Set sources_of(std::vector<isa::Value> values) const;
    /// The instructions that pass the test, and those that may compute from their results in registers.
    Set users_of(const Test& is_origin) const;
    /// Whether an instruction of the set may write this value.
    bool comes_from(const isa::Value& value, const Set& set) const;
    /// The constants and parameters that this pointer may be made from.
    std::vector<isa::Value> bases_of(const isa::Value& pointer) const;
    /// What all branches and guards test.
    std::vector<isa::Value> conditions() const;

    const std::vector<const isa::Instruction*> instructions;

private:
    /// For each register, the positions of the instructions that write it, and of those that read it.
    std::vector<std::vector<std::uint32_t>> writers_;
    std::vector<std::vector<std::uint32_t>> readers_;
};

/// Whether the access may reach global or constant memory.
inline bool may_leave_group(const isa::Instruction& access) {
    return access.attributes.space != isa::Space::local &&
           access.attributes.space != isa::Space::private_memory;
}

} // namespace stagesim::sim::trace
