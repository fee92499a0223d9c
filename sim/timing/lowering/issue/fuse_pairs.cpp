#include "sim/timing/lowering/issue/block_issue.hpp"

namespace stagesim::sim::lowering {
namespace {

bool is_sum(Opcode opcode) {
    return opcode == Opcode::add || opcode == Opcode::subtract;
}

bool is_integer_extreme(Opcode opcode) {
    return opcode == Opcode::minimum_signed || opcode == Opcode::maximum_signed ||
           opcode == Opcode::minimum_unsigned || opcode == Opcode::maximum_unsigned;
}

/// Compilers also fuse multiply and add across statements. That would change results, so only the cost is
/// fused.
bool is_contraction(const Instruction& inner, const Instruction& outer) {
    return inner.opcode == Opcode::float_multiply &&
           (outer.opcode == Opcode::float_add || outer.opcode == Opcode::float_subtract) &&
           inner.attributes.rounding == Rounding::standard && outer.attributes.rounding == Rounding::standard;
}

/// Whether one instruction does the work of both.
bool combine_into_one(const Instruction& inner, const Instruction& outer, const LoweringOptions& options) {
    const Opcode opcode = inner.opcode;
    if (inner.results[0].type == Type::predicate) {
        return has_trait(outer.opcode, Trait::bitwise) && outer.results[0].type == Type::predicate;
    }
    if (is_sum(outer.opcode)) {
        const bool shifts_right = opcode == Opcode::shift_right_signed ||
                                  opcode == Opcode::shift_right_unsigned || opcode == Opcode::rotate_left ||
                                  opcode == Opcode::funnel_shift_left;
        return is_sum(opcode) || (shifts_right && inner.operands.back().is_immediate());
    }
    if (is_integer_extreme(outer.opcode)) {
        return options.has_fused_extremes && outer.results[0].type != Type::i64 &&
               (opcode == Opcode::add || opcode == outer.opcode);
    }
    // nvcc tests `4 * i < 256` as `i < 64`.
    if (outer.opcode == Opcode::less_signed && opcode == Opcode::shift_left) {
        return outer.operands[1].is_immediate() && inner.operands[1].is_immediate();
    }
    // A bfloat16 becomes a float in one instruction, from either half of a word.
    if (outer.opcode == Opcode::shift_left && opcode == Opcode::resize_unsigned) {
        return outer.operands[1] == Value::i32(bits_of(inner.operands[0].type));
    }
    const bool tests_zero =
        has_trait(outer.opcode, Trait::tests_equality) && is_constant(outer.operands[1], 0);
    return is_contraction(inner, outer) || (has_trait(opcode, Trait::bitwise) && tests_zero);
}

/// Whether the outer instruction only clamps the inner one's result, which an instruction does on the side.
bool clamps(const Instruction& inner, const Instruction& outer, const LoweringOptions& options) {
    if (outer.opcode == Opcode::maximum_signed) {
        return options.has_fused_extremes && is_integer_extreme(inner.opcode) &&
               is_constant(outer.operands[1], 0);
    }
    return outer.opcode == Opcode::float_minimum && outer.operands[1] == Value::f32(1) &&
           inner.opcode == Opcode::float_maximum && inner.operands[1] == Value::f32(0);
}

} // namespace

void fuse_pairs(BlockIssue& block) {
    std::vector<bool> has_absorbed(block.code.size());
    for (std::uint32_t position = 0; position < block.code.size(); ++position) {
        const Instruction& outer = block.code[position];
        for (const Value& operand : outer.operands) {
            const std::optional<std::uint32_t> writer = block.position_of_private_writer(operand);
            if (!writer || block.issue[position] == Issue::folded || block.issue[*writer] == Issue::folded ||
                !is_pure(outer.opcode) || !is_pure(block.code[*writer].opcode)) {
                continue;
            }
            const Instruction& inner = block.code[*writer];
            if (clamps(inner, outer, block.options) ||
                (!has_absorbed[*writer] && combine_into_one(inner, outer, block.options))) {
                block.issue[*writer] = Issue::folded;
                has_absorbed[position] = true;
                break;
            }
        }
    }
}

} // namespace stagesim::sim::lowering
