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

} // namespace

Ideas drop_barrier(const Situation& situation) {
    std::multimap<double, Idea, std::greater<>> worst_first;
    for (const Finding& finding : situation.findings) {
        if (findings::kind_of(finding) != findings::Kind::redundant_barrier || finding.locations.empty()) {
            continue;
        }
        Program program = situation.program;
        std::optional<LocationId> location;
        for (Block& block : program.blocks) {
            std::erase_if(block.instructions, [&](const Instruction& instruction) {
                const bool is_named = instruction.opcode == Opcode::barrier &&
                                      is_named_by(finding, situation.program, instruction.location);
                location = is_named ? instruction.location : location;
                return is_named;
            });
        }
        if (location) {
            Idea idea{situation.place(*location)};
            idea.variants.push_back(
                {"Drop this barrier: it orders nothing in this launch.", std::move(program)});
            worst_first.emplace(situation.weight(*location), std::move(idea));
        }
    }
    Ideas ideas;
    for (auto& [weight, idea] : worst_first) {
        ideas.push_back(std::move(idea));
    }
    return ideas;
}

} // namespace stagesim::sim::advice
