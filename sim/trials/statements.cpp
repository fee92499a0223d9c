#include "sim/trials/statements.hpp"

#include "isa/analysis/control_flow.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace stagesim::sim::trials {
namespace {

/// How far from either instruction a place is still worth a try, in statements.
constexpr std::size_t farthest_place = 12;
constexpr std::string_view blanks = " \t\r";

std::string_view code_of(const isa::Program& program, std::uint32_t file, std::uint32_t line) {
    std::string_view text = isa::source_line(program, {file, line});
    text = text.substr(0, text.find("//"));
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Whether a statement can go before this line: not in the middle of another, nor in a branch without braces.
bool begins_statement(const isa::Program& program, const isa::Location& place) {
    const std::string_view own = code_of(program, place.file, place.line);
    if (own.empty() || own.starts_with('}') || own.starts_with("else") || own.starts_with("Else")) {
        return false;
    }
    for (std::uint32_t line = place.line - 1; line > 0; --line) {
        const std::string_view before = code_of(program, place.file, line);
        if (!before.empty() && !before.starts_with('#') && !before.ends_with("*/")) {
            return before.ends_with(';') || before.ends_with('{') || before.ends_with('}');
        }
    }
    return false;
}

} // namespace

Statements::Statements(const checks::CheckedLaunch& launch) : starts_up_to_(launch.instructions.size()) {
    const isa::Program& program = launch.program;
    const isa::analysis::ControlFlow flow(program);
    std::vector<std::uint32_t> first_of_block{0};
    for (const isa::Block& block : program.blocks) {
        first_of_block.push_back(first_of_block.back() + block.instructions.size());
    }

    /// A line's first instruction. Where the same column and opcode recur, an inlined or unrolled copy
    /// begins.
    struct Opening {
        std::uint32_t column = 0;
        isa::Opcode opcode{};
        std::optional<std::size_t> statement;
    };
    std::map<std::uint32_t, Opening> openings;
    std::optional<std::uint32_t> previous_line;
    for (const isa::BlockId block : flow.order) {
        const auto loop = flow.innermost_loop[block];
        const bool is_header = loop && flow.loops[*loop].header == block;
        for (std::uint32_t index = first_of_block[block]; index < first_of_block[block + 1]; ++index) {
            const isa::Instruction& instruction = *launch.instructions[index];
            const isa::Location& place = program.locations[instruction.location];
            const std::uint32_t line = launch.line_key(index);
            if (place.line != 0 && std::exchange(previous_line, line) != line) {
                const auto [entry, is_first] =
                    openings.try_emplace(line, Opening{place.column, instruction.opcode});
                Opening& opening = entry->second;
                // A loop's test runs on every pass, so it is not the place before the loop.
                const bool is_loop_test = is_header && launch.line_key(first_of_block[block + 1] - 1) == line;
                if (is_first && !is_loop_test && begins_statement(program, place)) {
                    opening.statement = statements_.size();
                    statements_.emplace_back();
                }
                if (opening.statement && !is_loop_test && opening.column == place.column &&
                    opening.opcode == instruction.opcode) {
                    statements_[*opening.statement].starts.push_back(index);
                    sequence_.push_back(*opening.statement);
                }
            }
            starts_up_to_[index] = sequence_.size();
        }
    }
}

std::vector<const Statement*> Statements::between(std::uint32_t earlier, std::uint32_t later) const {
    std::vector<const Statement*> places;
    const auto add = [&](std::size_t position) {
        if (position < sequence_.size() &&
            std::ranges::count(places, &statements_[sequence_[position]]) == 0) {
            places.push_back(&statements_[sequence_[position]]);
        }
    };
    for (std::size_t distance = 0; distance < farthest_place; ++distance) {
        add(starts_up_to_[later] - 1 - distance);
        add(starts_up_to_[earlier] + distance);
        // Another wavefront may have run ahead, so the earlier access can stand later in the program.
        add(starts_up_to_[earlier] - 1 - distance);
    }
    return places;
}

} // namespace stagesim::sim::trials
