#pragma once

#include "isa/program/instruction.hpp"

#include <stagesim/report.hpp>

namespace stagesim::tools::answers {

/// How the counts of several launches become one.
enum class Joining : std::uint8_t { sum, least, greatest };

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
    Joining joining = Joining::sum;
};

/// Throws an Error that lists the counts.
const Count& find_count(std::string_view name);

struct Measured {
    double value = 0;
    /// The line with the largest part, if any has one.
    std::optional<FindingLocation> worst;
    std::uint64_t part_of_worst = 0;
    bool has_launches = false;
};

/// Adds so many launches, all with this report. One without a profile adds nothing.
void add_launches(const Count& count, const Report& report, std::uint64_t times, Measured& measured);

} // namespace stagesim::tools::answers
