#include "sim/lowering/analysis/aliasing.hpp"
#include "sim/lowering/optimizer/passes.hpp"

namespace stagesim::sim::lowering {

void infer_spaces(Program& program, const LoweringOptions& options) {
    const Aliasing aliasing(program, options);
    for (Block& block : program.blocks) {
        for (Instruction& instruction : block.instructions) {
            const bool has_space = is_access(instruction) || instruction.opcode == Opcode::group_copy;
            if (has_space && aliasing.space(instruction.operands[0]) != Space::generic) {
                instruction.attributes.space = aliasing.space(instruction.operands[0]);
            }
        }
    }
}

} // namespace stagesim::sim::lowering
