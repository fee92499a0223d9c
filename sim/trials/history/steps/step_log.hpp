#pragma once

#include "isa/program/program.hpp"
#include "isa/program/shown_value.hpp"
#include "sim/memory/lanes.hpp"

#include <stagesim/finding.hpp>

#include <algorithm>

// What one work-group did, line by line, for the page's debugger. The page works out every state from it.
namespace stagesim::sim::history {

/// An array as a row of cells, each of which is one scalar of an element.
struct LoggedArray {
    std::string name;
    isa::Space space = isa::Space::global;
    isa::ElementType element;
    std::vector<std::uint64_t> shape;
    /// For a private array, that of one work-item's copy.
    std::uint64_t bytes = 0;

    /// The cell that holds a byte, which may lie outside the array.
    std::int64_t cell_at(std::int64_t offset) const;
    std::int64_t offset_of(std::int64_t cell) const;
    const isa::Field& field_of(std::int64_t cell) const;
};

struct LoggedVariable {
    isa::SourceVariable source;
    isa::Type type = isa::Type::i32;
};

/// One thing that a line did.
struct Effect {
    enum class Kind : std::uint8_t { assignment, read, write, copy, product };
    static constexpr std::uint32_t never = ~std::uint32_t{0};

    Kind kind = Kind::assignment;
    /// A position among the variables for an assignment, and else among the arrays.
    std::uint32_t target = 0;
    /// The lists below have an entry for each of these lanes, or for each cell that a copy writes.
    memory::LaneMask lanes = 0;
    std::vector<std::int64_t> cells{};
    /// A pointer is given by a position among the arrays, as in a program.
    std::vector<std::uint64_t> values{};
    /// The lanes whose access was dropped, and those that overtook a write.
    memory::LaneMask out_of_bounds = 0;
    memory::LaneMask stale = 0;
    /// Where a copy takes each cell from; -1 for one that it fills.
    std::uint32_t source = 0;
    std::vector<std::int64_t> source_cells{};
    /// Set for what goes on after its line: the step that waits for the last of it.
    std::optional<std::uint32_t> in_flight_until{};
};

/// Some lanes of one wavefront go through one line.
struct LineStep {
    std::uint32_t wavefront = 0;
    memory::LaneMask lanes = 0;
    std::uint32_t file = 0;
    std::uint32_t line = 0;
    bool is_barrier = false;
    /// How many barriers the wavefront has passed before.
    std::uint32_t phase = 0;
    std::vector<Effect> effects{};
};

/// The place in the log of one party to a finding.
struct StepMark {
    std::uint32_t step = 0;
    std::optional<std::uint32_t> lane{};
    /// Which effect, and which of its entries.
    std::optional<std::pair<std::uint32_t, std::uint32_t>> entry{};
    std::string role{};
};

struct StepLog {
    unsigned wavefront_width = 0;
    Extent group_size;
    /// The paths that the steps refer to.
    std::vector<std::string> files;
    std::vector<LoggedVariable> variables;
    std::vector<LoggedArray> arrays;
    std::vector<LineStep> steps;
    /// The steps before this one are kept only where they made a value that is still there.
    std::uint32_t first_whole_step = 0;
    /// The work-group went on after the last step.
    bool is_truncated = false;
    /// Other work-groups of its cluster may write its local memory.
    bool has_peers = false;
    /// The one that `marks` show.
    std::optional<Finding> finding;
    std::vector<StepMark> marks;
};

/// Whether each number is the one before plus a fixed step, so that the page can hold the list in three.
template <class Number>
bool is_progression(const std::vector<Number>& numbers) {
    constexpr std::size_t shortest = 4;
    const auto breaks_it = [&](Number one, Number next) {
        return next - one != numbers[1] - numbers[0];
    };
    return numbers.size() >= shortest && std::ranges::adjacent_find(numbers, breaks_it) == numbers.end();
}

} // namespace stagesim::sim::history
