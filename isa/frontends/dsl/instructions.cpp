#include "isa/frontends/dsl/conversion.hpp"
#include "isa/frontends/dsl/operation.hpp"

#include <stagesim/dsl/synchronization.hpp>

namespace stagesim::dsl::detail {
namespace {

isa::Instruction instruction_for(Operation& operation, std::string_view opcode, Inputs inputs,
                                 const Options& options) {
    constexpr unsigned dimensions = 3;
    if (options.dimension >= dimensions) {
        operation.recording.fail("a launch has three dimensions. Write 0, 1 or 2.");
    }
    isa::Instruction instruction{opcode_for(opcode)};
    for (const Input& input : inputs) {
        if (const std::size_t position = instruction.operands.size();
            isa::can_be_bounded(instruction, position)) {
            for (const isa::Bound& bound : operation.bounds_of(input)) {
                instruction.bounds.emplace_back(bound).operand = position;
            }
        }
        const Components components = operation.operand(input);
        instruction.operands.insert(instruction.operands.end(), components.begin(), components.end());
    }
    return instruction;
}

} // namespace

Handle emit(std::string_view opcode, Type result, Inputs inputs, Where where, const Options& options) {
    Operation operation(inputs, where);
    isa::Instruction instruction = instruction_for(operation, opcode, inputs, options);
    instruction.attributes = attributes_for(options, result.scalar);
    while (instruction.results.size() < result.components) {
        instruction.results.push_back(operation.recording.program.add_register(register_type(result.scalar)));
    }
    operation.recording.append(instruction);
    return operation.result(result, instruction.results);
}

void perform(std::string_view opcode, Inputs inputs, Where where, const Options& options) {
    Operation operation(inputs, where);
    isa::Instruction instruction = instruction_for(operation, opcode, inputs, options);
    instruction.attributes = attributes_for(options, Scalar::i32);
    operation.recording.append(std::move(instruction));
    operation.recording.end_statement();
}

void poll(std::string_view opcode, Inputs inputs, Where where, const Options& options) {
    Operation operation(inputs, where);
    Recording& recording = operation.recording;
    const isa::Instruction test = instruction_for(operation, opcode, inputs, options);
    recording.mark(Entry::Kind::begin_loop);
    const isa::Value is_done = recording.emit(test.opcode, isa::Type::predicate, test.operands,
                                              attributes_for(options, Scalar::i32));
    recording.mark(Entry::Kind::leave_loop_unless, {recording.emit(isa::Opcode::bit_xor, isa::Type::predicate,
                                                                   {is_done, isa::Value::predicate(true)})});
    recording.mark(Entry::Kind::end_loop);
    recording.end_statement();
}

} // namespace stagesim::dsl::detail

void stagesim::dsl::grid_barrier(detail::Where where) {
    detail::Recording& recording = detail::Recording::at(where);
    recording.append(
        isa::Instruction{isa::Opcode::grid_barrier, {}, {recording.builder.grid_barrier_counter()}});
    recording.end_statement();
}
