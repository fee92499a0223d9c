#include "sim/timing/lowering/target/passes.hpp"

namespace stagesim::sim::lowering {
namespace {

/// Whether nvcc's code for the instruction branches on rare operands. Other library functions are
/// branch-free.
bool has_slow_path(const Instruction& instruction) {
    const Unit unit = info(instruction.opcode).unit;
    if ((unit != Unit::divide && unit != Unit::special && unit != Unit::routine) ||
        instruction.attributes.is_approximate || instruction.results[0].type == Type::f16) {
        return false;
    }
    const Type type = instruction.results[0].type;
    if (type == Type::f64 || is_integer(type)) {
        return type == Type::f64 || (type == Type::i64 && unit == Unit::divide);
    }
    switch (instruction.opcode) {
    case Opcode::float_divide:
    case Opcode::sqrt:
    case Opcode::sin:
    case Opcode::cos:
    case Opcode::tan:
    case Opcode::pow:
    case Opcode::atan2:
    case Opcode::tgamma:
    case Opcode::lgamma:
    case Opcode::fmod:
    case Opcode::remainder:
        return true;
    default:
        return false;
    }
}

} // namespace

void isolate_routines(Program& program, const LoweringOptions& /*options*/) {
    rewrite_program(program, [&](const Instruction& instruction, Emitter& emitter) {
        emitter.append(instruction);
        if (has_slow_path(instruction) && !instruction.attributes.is_paired) {
            emitter.append(
                marker(Marker::integer, "rejoin after a function's rare path", instruction.results));
        }
    });
}

} // namespace stagesim::sim::lowering
