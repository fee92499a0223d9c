#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa {

/// The memory that each pointer of a program points into, where all its assignments agree on one.
class PointerSpaces {
public:
    explicit PointerSpaces(const Program& program);

    /// `generic` where only a run can tell.
    Space of(const Value& pointer) const { return known(pointer).value_or(Space::generic); }

private:
    /// Nothing for a null or unwritten pointer, which suits any space.
    std::optional<Space> known(const Value& pointer) const;
    bool learn_from(const Instruction& instruction);
    bool merge(const Value& result, std::optional<Space> space);

    const Program& program_;
    std::vector<std::optional<Space>> registers_;
};

} // namespace stagesim::isa
