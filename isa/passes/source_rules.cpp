#include "isa/passes/passes.hpp"

#include <vector>

namespace stagesim::isa::passes {

Program without_source_rules(Program program) {
    bool has_spare_values = false;
    for (Block& block : program.blocks) {
        std::erase_if(block.instructions,
                      [](const Instruction& instruction) { return instruction.opcode == Opcode::declare; });
        const auto begins_copy = [](const Instruction& instruction) {
            return instruction.opcode == Opcode::begin_group_copy;
        };
        has_spare_values = std::erase_if(block.instructions, begins_copy) > 0 || has_spare_values;
        for (Instruction& instruction : block.instructions) {
            has_spare_values = has_spare_values || !instruction.bounds.empty();
            instruction.bounds.clear();
            instruction.lexical_scope.reset();
        }
    }
    const bool sees_layout = has_trait(program, Trait::sees_layout);
    for (Array& array : program.arrays) {
        array.is_packed = false;
        array.skew = sees_layout ? array.skew : 0;
        array.lexical_scope = 0;
    }
    program.enclosing_scopes = {0};
    program.unexpanded_blocks.clear();
    // Some values were computed only for the checks, such as the starts of bounds.
    if (has_spare_values) {
        remove_dead_code(program, UnusedFaults::kept);
    }
    return program;
}

} // namespace stagesim::isa::passes
