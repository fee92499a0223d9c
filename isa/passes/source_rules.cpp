#include "isa/passes/passes.hpp"

#include <vector>

namespace stagesim::isa::passes {

Program without_source_rules(Program program) {
    bool had_bounds = false;
    for (Block& block : program.blocks) {
        std::erase_if(block.instructions,
                      [](const Instruction& instruction) { return instruction.opcode == Opcode::declare; });
        for (Instruction& instruction : block.instructions) {
            had_bounds = had_bounds || !instruction.bounds.empty();
            instruction.bounds.clear();
            instruction.lexical_scope.reset();
        }
    }
    for (Array& array : program.arrays) {
        array.is_packed = false;
        array.skew = 0;
        array.lexical_scope = 0;
    }
    program.enclosing_scopes = {0};
    // Some addresses were computed only as the starts of bounds.
    if (had_bounds) {
        remove_dead_code(program, UnusedFaults::kept);
    }
    return program;
}

} // namespace stagesim::isa::passes
