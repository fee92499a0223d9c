#include "sim/checks/coverage.hpp"

namespace stagesim::sim::checks {
namespace {

std::vector<bool> reached_blocks(const isa::Program& program, std::span<const std::uint8_t> branches) {
    const std::vector<std::uint32_t> first_indices = isa::first_indices(program);
    std::vector<bool> is_reached(program.blocks.size());
    is_reached[0] = true;
    for (std::vector<isa::BlockId> pending{0}; !pending.empty();) {
        const isa::Block& block = program.blocks[pending.back()];
        const std::uint8_t ways = branches[first_indices[pending.back()] + block.instructions.size() - 1];
        pending.pop_back();
        for (std::size_t way = 0; way < block.successors.size(); ++way) {
            const isa::BlockId next = block.successors[way];
            if ((block.successors.size() == 1 || has_lane(ways, way)) && !is_reached[next]) {
                is_reached[next] = true;
                pending.push_back(next);
            }
        }
    }
    return is_reached;
}

/// A compiler charges these to lines such as a closing brace, where a reader sees no code.
bool is_glue(const isa::Instruction& instruction) {
    const isa::Opcode opcode = instruction.opcode;
    return opcode == isa::Opcode::jump || opcode == isa::Opcode::exit || opcode == isa::Opcode::move ||
           opcode == isa::Opcode::undefined || opcode == isa::Opcode::declare;
}

bool is_barrier(const isa::Instruction& instruction) {
    return isa::info(instruction.opcode).unit == isa::Unit::barrier &&
           !isa::has_trait(instruction.opcode, isa::Trait::combines) &&
           instruction.opcode != isa::Opcode::group_broadcast;
}

bool has_effect(const isa::Instruction& instruction) {
    return (isa::is_access(instruction) && instruction.attributes.space != isa::Space::private_memory) ||
           isa::family_of(instruction.opcode) == isa::Family::mbarrier ||
           isa::starts_copy(instruction.opcode) || instruction.opcode == isa::Opcode::print;
}

} // namespace

Coverage coverage_of(const Executable& executable, std::span<const std::uint8_t> branches) {
    const isa::Program& program = executable.program;
    const std::vector<bool> is_reached = reached_blocks(program, branches);
    Coverage coverage;
    std::vector<Coverage::Line> by_location(program.locations.size());
    std::vector<bool> has_code(program.locations.size());
    for (isa::BlockId block = 0; block < program.blocks.size(); ++block) {
        for (const isa::Instruction& instruction : program.blocks[block].instructions) {
            const bool stops = is_barrier(instruction);
            by_location[instruction.location].add({is_reached[block], stops, stops && is_reached[block]});
            has_code[instruction.location] =
                has_code[instruction.location] || is_reached[block] || !is_glue(instruction);
            coverage.touches_memory =
                coverage.touches_memory || (is_reached[block] && has_effect(instruction));
        }
    }
    // A call is always an earlier location than what it calls.
    for (isa::LocationId id = by_location.size(); id-- > 0;) {
        const isa::Location& place = program.locations[id];
        if (has_code[id] && place.caller) {
            has_code[*place.caller] = true;
            by_location[*place.caller].add({by_location[id].is_reached});
        }
        if (has_code[id] && place.line != 0 && place.file < program.files.size()) {
            coverage.files[program.files[place.file].path][place.line].add(by_location[id]);
        }
    }
    return coverage;
}

} // namespace stagesim::sim::checks
