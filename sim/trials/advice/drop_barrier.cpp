#include "sim/findings/kind.hpp"
#include "sim/trials/advice/idea.hpp"

// The checker names the barriers that ordered nothing; this tells what each one costs.
namespace stagesim::sim::advice {
namespace {

/// A barrier in a function may be needed on one call and not on another, so the calls have to match too.
bool is_named_by(const Finding& finding, const Program& program, LocationId location) {
    std::optional<LocationId> next = location;
    for (const FindingLocation& place : finding.locations) {
        if (&place != &finding.locations.front() && place.role != "call") {
            break;
        }
        if (!next || program.locations[*next].line != place.line ||
            program.files[program.locations[*next].file].path != place.file) {
            return false;
        }
        next = program.locations[*next].caller;
    }
    return true;
}

Program without_barrier(const Program& original, const Finding& finding) {
    Program program = original;
    for (Block& block : program.blocks) {
        std::erase_if(block.instructions, [&](const Instruction& instruction) {
            return instruction.opcode == Opcode::barrier &&
                   is_named_by(finding, original, instruction.location);
        });
    }
    return program;
}

} // namespace

Ideas drop_barrier(const Situation& situation) {
    std::multimap<std::uint32_t, LocationId> barriers_by_line;
    for (const Instruction* instruction : flatten(situation.program)) {
        if (instruction->opcode == Opcode::barrier) {
            barriers_by_line.emplace(situation.program.locations[instruction->location].line,
                                     instruction->location);
        }
    }
    std::multimap<double, std::pair<const Finding*, LocationId>, std::greater<>> worst_first;
    for (const Finding& finding : situation.findings) {
        if (findings::kind_of(finding) != findings::Kind::redundant_barrier || finding.locations.empty()) {
            continue;
        }
        const auto [first, end] = barriers_by_line.equal_range(finding.locations.front().line);
        const auto named = std::find_if(first, end, [&](const auto& barrier) {
            return is_named_by(finding, situation.program, barrier.second);
        });
        if (named != end) {
            worst_first.emplace(situation.weight(named->second), std::pair(&finding, named->second));
        }
    }
    Ideas ideas;
    for (auto next = worst_first.begin(); next != worst_first.end() && ideas.size() < most_ideas_of_a_kind;
         ++next) {
        ideas.push_back({situation.place(next->second.second),
                         {{"Drop this barrier: it orders nothing in this launch.",
                           without_barrier(situation.program, *next->second.first)}}});
    }
    return ideas;
}

} // namespace stagesim::sim::advice
