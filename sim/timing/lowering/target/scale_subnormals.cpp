#include "sim/timing/lowering/target/passes.hpp"

#include <set>

namespace stagesim::sim::lowering {
namespace {

/// As in nvcc's code for sm_90: a test, a guarded scaling of the operand, and one of the result.
constexpr unsigned scaling_instructions = 3;

bool needs_scaling(const Instruction& instruction, const std::set<Value>& integers) {
    const bool is_fast = instruction.attributes.is_approximate;
    switch (instruction.opcode) {
    case Opcode::rsqrt:
    case Opcode::exp2:
        return true;
    case Opcode::log2:
    case Opcode::exp:
    case Opcode::exp10:
    case Opcode::log:
    case Opcode::log10:
        return is_fast;
    case Opcode::float_divide:
        // The reciprocal that `expand_divisions` emits is of an integer, which is never subnormal.
        return is_fast && !integers.contains(instruction.operands[1]);
    default:
        return false;
    }
}

} // namespace

void scale_subnormals(Program& program, const LoweringOptions& /*options*/) {
    std::set<Value> integers;
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        if (instruction.opcode == Opcode::unsigned_to_float) {
            integers.insert(instruction.results[0]);
        }
        if (needs_scaling(instruction, integers) && instruction.results[0].type == Type::f32) {
            for (unsigned count = 0; count < scaling_instructions; ++count) {
                emitter.append(
                    marker(Marker::floating, "scale a subnormal number", {instruction.operands.back()}));
            }
        }
        emitter.append(std::move(instruction));
    });
}

} // namespace stagesim::sim::lowering
