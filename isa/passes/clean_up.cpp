#include "isa/analysis/pointer_origins.hpp"
#include "isa/passes/passes.hpp"

namespace stagesim::isa::passes {

void infer_spaces(Program& program) {
    const analysis::PointerOrigins origins(program);
    for (Block& block : program.blocks) {
        for (Instruction& instruction : block.instructions) {
            const Unit unit = info(instruction.opcode).unit;
            const bool has_address = (unit == Unit::memory || unit == Unit::copy || unit == Unit::mbarrier) &&
                                     !instruction.operands.empty() &&
                                     instruction.operands[0].type == Type::pointer;
            // The array's space overrides the pointer's declared one: a struct parameter is constant, not
            // private.
            if (has_address && origins.space(instruction.operands[0]) != Space::generic) {
                instruction.attributes.space = origins.space(instruction.operands[0]);
            }
        }
    }
}

void fold_space_tests(Program& program) {
    const analysis::PointerOrigins origins(program);
    for (Block& block : program.blocks) {
        for (Instruction& test : block.instructions) {
            if (test.opcode == Opcode::in_space && origins.space(test.operands[0]) != Space::generic) {
                test.opcode = Opcode::move;
                test.operands = {Value::predicate(origins.space(test.operands[0]) == test.attributes.space)};
                test.attributes = {};
            }
        }
    }
}

void clean_up(Program& program) {
    tidy_blocks(program);
    simplify_casts(program);
    remove_dead_code(program, UnusedFaults::kept);
    infer_spaces(program);
    coalesce_registers(program);
    tidy_blocks(program);
}

} // namespace stagesim::isa::passes
