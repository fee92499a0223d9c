#include "isa/passes/editing.hpp"
#include "isa/passes/passes.hpp"
#include "isa/program/shown_value.hpp"

namespace stagesim::isa::passes {
namespace {

void show_parameters(Program& program) {
    std::vector<Instruction>& entry = program.blocks.front().instructions;
    for (std::size_t number = program.parameters.size(); number-- > 0;) {
        if (const Parameter& parameter = program.parameters[number];
            parameter.kind == Parameter::Kind::scalar) {
            const Field& field = parameter.element.fields.front();
            entry.insert(entry.begin(), {Opcode::marker,
                                         {},
                                         {{Value::Kind::parameter, field.type, number}},
                                         showing({parameter.name, 0, field.is_unsigned})});
        }
    }
}

} // namespace

Program with_shown_values(Program program) {
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        if (instruction.opcode == Opcode::atomic && instruction.results.empty() &&
            instruction.attributes.operation != Operation::store) {
            instruction.results = {program.add_register(component_type(instruction))};
        }
        emitter.append(instruction);
        if (is_access(instruction)) {
            emitter.append({Opcode::marker, {}, instruction.results});
        }
        if (!program.registers_are_variables || instruction.opcode == Opcode::undefined) {
            return;
        }
        for (const Value& result : instruction.results) {
            if (const Register& variable = program.registers[result.id()]; !variable.name.empty()) {
                emitter.append({.opcode = Opcode::marker,
                                .operands = {result},
                                .attributes = showing({variable.name, 0, variable.is_unsigned}),
                                .guard = instruction.guard});
            }
        }
    });
    if (program.registers_are_variables) {
        show_parameters(program);
    }
    return program;
}

} // namespace stagesim::isa::passes
