#pragma once

#include "isa/program/evaluate.hpp"
#include "isa/program/verifier.hpp"
#include "tests/isa/frontends/ptx/registers.hpp"
#include "tests/support/catch.hpp"

#include <algorithm>

namespace stagesim::isa::ptx::test {

/// A verified program of some PTX, which may use the registers of `add_registers`.
struct Snippet {
    Program program;
    Bindings bindings = add_registers(program);

    explicit Snippet(std::string_view text) {
        Builder builder(program);
        translate(builder, text, bindings);
        builder.exit();
        verify(program);
    }

    Value operator[](const std::string& name) const { return bindings.at(name).value; }

    /// The only instruction with this opcode.
    const Instruction& only(Opcode opcode) const {
        const std::vector<const Instruction*> all = flatten(program);
        REQUIRE(std::ranges::count(all, opcode, &Instruction::opcode) == 1);
        return **std::ranges::find(all, opcode, &Instruction::opcode);
    }

    /// Runs arithmetic and branches from these register values, and gives one register's final value.
    std::uint64_t run(const std::map<std::string, std::uint64_t>& inputs, const std::string& output) const {
        std::vector<std::uint64_t> registers(program.registers.size());
        for (const auto& [name, bits] : inputs) {
            registers[(*this)[name].id()] = bits;
        }
        const auto read = [&](const Value& value) {
            return value.is_register() ? registers[value.id()] : value.bits;
        };
        for (const Block* block = &program.blocks.front();;) {
            for (const Instruction& instruction : block->instructions) {
                if (is_pure(instruction.opcode) && (!instruction.guard || read(*instruction.guard) != 0)) {
                    std::vector<std::uint64_t> operands;
                    std::ranges::transform(instruction.operands, std::back_inserter(operands), read);
                    registers[instruction.results.front().id()] = evaluate(instruction, operands);
                }
            }
            const Instruction& last = block->instructions.back();
            if (last.opcode == Opcode::exit) {
                return read((*this)[output]);
            }
            const bool falls_through = last.opcode == Opcode::branch && read(last.operands.front()) == 0;
            block = &program.blocks[block->successors[falls_through ? 1 : 0]];
        }
    }
};

} // namespace stagesim::isa::ptx::test
