#include "sim/timing/trace/data_flow.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace stagesim::sim::trace {
namespace {

std::vector<isa::Value> inputs_of(const isa::Instruction& instruction) {
    std::vector<isa::Value> inputs(instruction.operands.begin(), instruction.operands.end());
    if (instruction.guard) {
        inputs.push_back(*instruction.guard);
    }
    return inputs;
}

bool may_stay_in_group(const isa::Instruction& instruction) {
    return is_access(instruction) &&
           (!may_leave_group(instruction) || instruction.attributes.space == isa::Space::generic);
}

} // namespace

DataFlow::DataFlow(const isa::Program& program)
    : instructions(isa::flatten(program)), writers_(program.registers.size()),
      readers_(program.registers.size()) {
    for (std::uint32_t index = 0; index < instructions.size(); ++index) {
        for (const isa::Value& result : instructions[index]->results) {
            writers_[result.id()].push_back(index);
        }
        for (const isa::Value& input : inputs_of(*instructions[index])) {
            if (input.is_register()) {
                readers_[input.id()].push_back(index);
            }
        }
    }
}

DataFlow::Set DataFlow::sources_of(std::vector<isa::Value> values) const {
    Set sources(instructions.size());
    std::vector<bool> is_followed(writers_.size());
    bool has_stored_values = false;
    const auto add_stored_values = [&] {
        for (const isa::Instruction* const store : instructions) {
            if (may_stay_in_group(*store)) {
                values.insert(values.end(), store->operands.begin() + 1, store->operands.end());
            }
        }
    };
    while (!values.empty()) {
        const isa::Value value = values.back();
        values.pop_back();
        if (!value.is_register() || is_followed[value.id()]) {
            continue;
        }
        is_followed[value.id()] = true;
        for (const std::uint32_t writer : writers_[value.id()]) {
            sources[writer] = true;
            std::ranges::copy(inputs_of(*instructions[writer]), std::back_inserter(values));
            if (may_stay_in_group(*instructions[writer]) && !std::exchange(has_stored_values, true)) {
                add_stored_values();
            }
        }
    }
    return sources;
}

DataFlow::Set DataFlow::users_of(const Test& is_origin) const {
    Set users(instructions.size());
    std::vector<std::uint32_t> pending;
    for (std::uint32_t index = 0; index < instructions.size(); ++index) {
        if (is_origin(*instructions[index])) {
            pending.push_back(index);
        }
    }
    std::vector<bool> is_followed(readers_.size());
    while (!pending.empty()) {
        const std::uint32_t index = pending.back();
        pending.pop_back();
        users[index] = true;
        for (const isa::Value& result : instructions[index]->results) {
            if (!is_followed[result.id()]) {
                is_followed[result.id()] = true;
                pending.insert(pending.end(), readers_[result.id()].begin(), readers_[result.id()].end());
            }
        }
    }
    return users;
}

bool DataFlow::comes_from(const isa::Value& value, const Set& set) const {
    return value.is_register() &&
           std::ranges::any_of(writers_[value.id()], [&](std::uint32_t writer) { return set[writer]; });
}

std::vector<isa::Value> DataFlow::bases_of(const isa::Value& pointer) const {
    std::vector<isa::Value> bases;
    std::set<isa::Value> seen{pointer};
    for (std::vector<isa::Value> pending{pointer}; !pending.empty();) {
        const isa::Value value = pending.back();
        pending.pop_back();
        if (!value.is_register()) {
            bases.push_back(value.is_immediate() ? isa::Value::address(isa::array_of(value.bits)) : value);
            continue;
        }
        for (const std::uint32_t writer : writers_[value.id()]) {
            for (const isa::Value& operand : instructions[writer]->operands) {
                if (operand.type == isa::Type::pointer && seen.insert(operand).second) {
                    pending.push_back(operand);
                }
            }
        }
    }
    return bases;
}

std::vector<isa::Value> DataFlow::conditions() const {
    std::vector<isa::Value> conditions;
    for (const isa::Instruction* const instruction : instructions) {
        if (instruction->guard) {
            conditions.push_back(*instruction->guard);
        }
        if (instruction->opcode == isa::Opcode::branch) {
            conditions.push_back(instruction->operands[0]);
        }
    }
    return conditions;
}

} // namespace stagesim::sim::trace
