#include "isa/frontends/dsl/conversion.hpp"
#include "isa/frontends/dsl/operation.hpp"

#include <stagesim/dsl/synchronization.hpp>

#include <fmt/format.h>

namespace stagesim::dsl::detail {
namespace {

isa::Instruction instruction_for(Operation& operation, std::string_view opcode, std::span<const Input> inputs,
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

void check_product(Recording& recording, const isa::Instruction& instruction) {
    const isa::MatrixProduct& product = instruction.attributes.product;
    const std::string spelling = isa::ptx_spelling(product);
    if (isa::first_target(product) == 0 ||
        product.is_of_warpgroup() != (instruction.opcode == isa::Opcode::warpgroup_multiply)) {
        recording.fail(fmt::format(
            "this function has no product {}. The reference of the DSL lists the shapes.", spelling));
    }
    if (!isa::fits_product(instruction)) {
        recording.fail(fmt::format("the fragments do not fit {}: A has {} registers, B {}, and the sums {}. "
                                   "A and B are uint, except for doubles.",
                                   spelling, product.a_registers(), product.b_registers(),
                                   product.sum_registers()));
    }
    recording.builder.require(spelling, isa::first_target(product));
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

void perform_into(std::string_view opcode, std::span<const Input> variables, std::span<const Input> inputs,
                  Where where, const Options& options) {
    Operation operation(inputs, where);
    Recording& recording = operation.recording;
    isa::Instruction instruction = instruction_for(operation, opcode, inputs, options);
    instruction.attributes = attributes_for(options, Scalar::i32);
    for (const Input& variable : variables) {
        instruction.results.push_back(recording.find(variable.handle).target->registers.front());
    }
    const std::size_t matrices = std::max(variables.size(), inputs.size() - 1);
    if (options.product) {
        check_product(recording, instruction);
    } else if (isa::moves_matrices(instruction) && matrices != 1 && matrices != 2 && matrices != 4) {
        recording.fail(fmt::format(
            "this function moves 1, 2 or 4 matrices, and the fragment has {}. Take a part() of it.",
            matrices));
    }
    recording.append(std::move(instruction));
    recording.end_statement();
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
