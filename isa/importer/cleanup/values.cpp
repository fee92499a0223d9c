#include "isa/importer/cleanup/steps.hpp"

namespace stagesim::isa::cleanup {
namespace {

class ValueSimplifier {
public:
    explicit ValueSimplifier(Program& program) : writers_(writers_by_register(program)) {}

    void simplify(Instruction& instruction) const {
        for_each_read(instruction, [&](Value& operand) {
            if (const Instruction* copy = made_by(operand, Opcode::move)) {
                operand = copy->operands[0];
            }
        });
        if (is_access(instruction)) {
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
        if (!value.is_register() || writers_[value.id()].size() != 1) {
            return nullptr;
        }
        const Instruction* writer = writers_[value.id()].front();
        return writer->guard ? nullptr : writer;
    }

    /// The value's writer, if it has this opcode and its operands still hold wherever the value does.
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
        const bool is_position = source != nullptr && info(source->opcode).unit == Unit::query &&
                                 source->operands.empty() && source->opcode != Opcode::active_mask;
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

    /// C makes an int of each comparison, only to compare it with zero again.
    void simplify_truth_test(Instruction& test) const {
        const Instruction* extension = made_by(test.operands[0], Opcode::resize_unsigned);
        if (extension != nullptr && extension->operands[0].type == Type::predicate &&
            test.operands[1] == Value::immediate(test.operands[1].type, 0)) {
            test.opcode = Opcode::move;
            test.operands = {extension->operands[0]};
        }
    }

    std::vector<std::vector<Instruction*>> writers_;
};

bool matters_without_its_result(const Instruction& instruction) {
    const Unit unit = info(instruction.opcode).unit;
    if (unit == Unit::divide && is_integer(instruction.results[0].type)) {
        const Value& divisor = instruction.operands[1];
        return !divisor.is_immediate() || divisor.bits == 0;
    }
    return unit > Unit::query;
}

} // namespace

void simplify_values(Program& program) {
    const ValueSimplifier simplifier(program);
    for_each_instruction(program, [&](Instruction& instruction) { simplifier.simplify(instruction); });
}

void remove_unused_values(Program& program) {
    const auto writers = writers_by_register(program);
    std::vector<bool> is_used(program.registers.size());
    std::vector<Instruction*> pending;
    for_each_instruction(program, [&](Instruction& instruction) {
        if (matters_without_its_result(instruction)) {
            pending.push_back(&instruction);
        }
    });
    while (!pending.empty()) {
        Instruction& needed = *pending.back();
        pending.pop_back();
        for_each_read(needed, [&](const Value& operand) {
            if (!is_used[operand.id()]) {
                is_used[operand.id()] = true;
                pending.insert(pending.end(), writers[operand.id()].begin(), writers[operand.id()].end());
            }
        });
    }
    for_each_instruction(program, [&](Instruction& instruction) {
        // The order of atomics matters less if nothing reads what they return.
        if (instruction.opcode == Opcode::atomic && instruction.attributes.operation != Operation::load) {
            std::erase_if(instruction.results, [&](const Value& result) { return !is_used[result.id()]; });
        }
    });
    for (Block& block : program.blocks) {
        std::erase_if(block.instructions, [&](const Instruction& instruction) {
            return !matters_without_its_result(instruction) && !is_used[instruction.results[0].id()];
        });
    }
}

} // namespace stagesim::isa::cleanup
