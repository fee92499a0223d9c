#include "isa/passes/editing.hpp"

#include <algorithm>
#include <utility>

namespace stagesim::isa::passes {

void Emitter::append(Instruction instruction) {
    instruction.location = location_;
    output_.push_back(std::move(instruction));
}

Value Emitter::emit(Opcode opcode, Type result, std::vector<Value> operands) {
    const Value value = program_.add_register(result);
    append({opcode, {value}, std::move(operands)});
    return value;
}

Value Emitter::binary(Opcode opcode, Value left, std::int64_t right) {
    return binary(opcode, left, Value::immediate(left.type, right));
}

Value Emitter::compare(Opcode opcode, Value left, Value right) {
    return emit(opcode, Type::predicate, {left, right});
}

Value Emitter::select(Value condition, Value if_true, Value if_false) {
    return emit(Opcode::select, if_true.type, {condition, if_true, if_false});
}

Value Emitter::element_address(Value base, Value index, std::int64_t stride) {
    return emit(Opcode::element_address, Type::pointer, {base, index, Value::i64(stride)});
}

Value Emitter::convert(Value value, Type type) {
    if (value.type == type) {
        return value;
    }
    const bool is_resize = is_integer(value.type) && is_integer(type);
    return emit(is_resize ? Opcode::resize_unsigned : Opcode::bitcast, type, {value});
}

void Emitter::assign(Value destination, Value source) {
    append({Opcode::move, {destination}, {source}});
}

void expand_instructions(Program& program, const std::function<bool(const Instruction&)>& is_chosen,
                         const std::function<void(Builder&, const Instruction&)>& expand) {
    Builder builder(program);
    const std::size_t original_blocks = program.blocks.size();
    for (BlockId block = 0; block < original_blocks; ++block) {
        std::vector<BlockId> successors = std::exchange(program.blocks[block].successors, {});
        builder.move_to(block);
        for (Instruction& instruction : std::exchange(program.blocks[block].instructions, {})) {
            builder.set_location(instruction.location);
            if (is_chosen(instruction)) {
                expand(builder, instruction);
            } else {
                builder.append(std::move(instruction));
            }
        }
        program.blocks[builder.block()].successors = std::move(successors);
    }
}

void insert_before_terminator(Block& block, std::vector<Instruction> instructions) {
    block.instructions.insert(block.instructions.end() - 1, std::make_move_iterator(instructions.begin()),
                              std::make_move_iterator(instructions.end()));
}

void end_with_jump(Block& block, BlockId target) {
    block.instructions.back() = {.opcode = Opcode::jump, .location = block.instructions.back().location};
    block.successors = {target};
}

BlockId add_jump_block(Program& program, BlockId target, LocationId location) {
    program.blocks.push_back({{{.opcode = Opcode::jump, .location = location}}, {target}});
    return program.blocks.size() - 1;
}

void retarget(Block& block, BlockId from, BlockId to) {
    std::ranges::replace(block.successors, from, to);
}

} // namespace stagesim::isa::passes
