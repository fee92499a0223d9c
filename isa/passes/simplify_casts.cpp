#include "isa/analysis/definitions.hpp"
#include "isa/passes/passes.hpp"

#include <algorithm>

namespace stagesim::isa::passes {
namespace {

class CastSimplifier {
public:
    explicit CastSimplifier(const Program& program) : definitions_(program) {}

    void simplify(Instruction& instruction) const {
        for_each_use(instruction, [&](Value& operand) {
            if (const Instruction* copy = made_by(operand, Opcode::move)) {
                operand = copy->operands[0];
            }
        });
        if (is_access(instruction) || moves_matrices(instruction)) {
            fold_offset(instruction);
        } else if (instruction.opcode == Opcode::element_address) {
            narrow_index(instruction.operands[1]);
        } else if (instruction.opcode == Opcode::resize_unsigned) {
            simplify_resize(instruction);
        } else if (instruction.opcode == Opcode::not_equal) {
            simplify_truth_test(instruction);
        } else if (instruction.opcode == Opcode::bitcast || instruction.opcode == Opcode::to_pointer) {
            undo(instruction, Opcode::bitcast);
        }
    }

private:
    const Instruction* only_writer(const Value& value) const {
        const Instruction* writer = definitions_.writer(value);
        return writer == nullptr || writer->guard ? nullptr : writer;
    }

    /// The value's writer, if it has this opcode and its operands are never overwritten; otherwise null.
    const Instruction* made_by(const Value& value, Opcode opcode) const {
        const Instruction* writer = only_writer(value);
        const auto is_stable = [&](const Value& operand) {
            return !operand.is_register() || only_writer(operand);
        };
        return writer != nullptr && writer->opcode == opcode &&
                       std::ranges::all_of(writer->operands, is_stable)
                   ? writer
                   : nullptr;
    }

    void fold_offset(Instruction& access) const {
        for (const Instruction* step = nullptr;
             (step = made_by(access.operands[0], Opcode::element_address)) != nullptr &&
             step->operands[1].is_immediate();) {
            const Value& index = step->operands[1];
            access.attributes.offset += sign_extend(index.bits, index.type) * step->operands[2].bits;
            access.operands[0] = step->operands[0];
        }
    }

    void narrow_index(Value& index) const {
        const Instruction* extension = made_by(index, Opcode::resize_signed);
        if (extension != nullptr && extension->operands[0].type == Type::i32 && index.type == Type::i64) {
            index = extension->operands[0];
        }
    }

    /// Turns a cast into a move, if it takes a value back to the type that a lossless cast took it from.
    void undo(Instruction& cast, Opcode earlier_opcode) const {
        const Instruction* earlier = made_by(cast.operands[0], earlier_opcode);
        const Type type = cast.results[0].type;
        if (earlier != nullptr && earlier->operands[0].type == type &&
            bits_of(cast.operands[0].type) >= bits_of(type)) {
            cast.opcode = Opcode::move;
            cast.operands = {earlier->operands[0]};
        }
    }

    void simplify_resize(Instruction& resize) const {
        const Instruction* source = only_writer(resize.operands[0]);
        const bool is_position = source != nullptr && family_of(source->opcode) == Family::query &&
                                 source->operands.empty() && is_speculable(source->opcode);
        if (is_position && resize.results[0].type == Type::i32) {
            resize.opcode = source->opcode;
            resize.operands.clear();
            resize.attributes = source->attributes;
            return;
        }
        undo(resize, Opcode::resize_signed);
        if (resize.opcode == Opcode::resize_unsigned) {
            undo(resize, Opcode::resize_unsigned);
        }
    }

    /// C turns each comparison into an int, only to compare that with zero again. This removes the round
    /// trip.
    void simplify_truth_test(Instruction& test) const {
        const Instruction* extension = made_by(test.operands[0], Opcode::resize_unsigned);
        if (extension != nullptr && extension->operands[0].type == Type::predicate &&
            test.operands[1] == Value::immediate(test.operands[1].type, 0)) {
            test.opcode = Opcode::move;
            test.operands = {extension->operands[0]};
        }
    }

    analysis::Definitions definitions_;
};

} // namespace

void simplify_casts(Program& program) {
    const CastSimplifier simplifier(program);
    for (Block& block : program.blocks) {
        for (Instruction& instruction : block.instructions) {
            simplifier.simplify(instruction);
        }
    }
}

} // namespace stagesim::isa::passes
