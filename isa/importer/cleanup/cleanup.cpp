#include "isa/importer/cleanup/cleanup.hpp"

#include "isa/importer/cleanup/steps.hpp"

namespace stagesim::isa {
namespace {

void renumber_registers(Program& program) {
    std::vector<Register> used;
    std::vector<std::optional<RegisterId>> numbers(program.registers.size());
    cleanup::for_each_instruction(program, [&](Instruction& instruction) {
        cleanup::for_each_register(instruction, [&](Value& value) {
            std::optional<RegisterId>& number = numbers[value.id()];
            if (!number) {
                number = used.size();
                used.push_back(std::move(program.registers[value.id()]));
            }
            value.bits = *number;
        });
    });
    program.registers = std::move(used);
}

} // namespace

std::vector<std::vector<Instruction*>> cleanup::writers_by_register(Program& program) {
    std::vector<std::vector<Instruction*>> writers(program.registers.size());
    for_each_instruction(program, [&](Instruction& instruction) {
        for (const Value& result : instruction.results) {
            writers[result.id()].push_back(&instruction);
        }
    });
    return writers;
}

void clean_up(Program& program) {
    cleanup::tidy_blocks(program);
    cleanup::simplify_values(program);
    cleanup::remove_unused_values(program);
    cleanup::trace_spaces(program);
    cleanup::coalesce_moves(program);
    cleanup::tidy_blocks(program);
    renumber_registers(program);
}

} // namespace stagesim::isa
