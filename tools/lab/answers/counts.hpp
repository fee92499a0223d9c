#pragma once

#include "isa/program/instruction.hpp"

#include <stagesim/profile.hpp>

namespace stagesim::tools::answers {

/// Something that a budget can limit.
struct Count {
    /// As a rubric names it.
    std::string_view name;
    /// Follows the number.
    std::string_view unit;
    /// One instruction's part in the count.
    std::uint64_t (*part)(const InstructionProfile&, const isa::Instruction&, const Profile&);
    /// Set where the count is not the sum of the parts, which then only tell the line to blame.
    double (*whole)(const Profile&) = nullptr;
};

/// Throws an Error that lists the counts.
const Count& find_count(std::string_view name);

struct Measured {
    double value = 0;
    /// The line with the largest part, if any has one.
    std::optional<FindingLocation> worst;
};

Measured measure(const Count& count, const Profile& profile);

} // namespace stagesim::tools::answers
