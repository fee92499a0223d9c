#include "sim/machine/decoding/stored_pointers.hpp"

#include <algorithm>

namespace stagesim::sim::decoding {
namespace {

bool may_touch_device_memory(const isa::Instruction& access) {
    const isa::Space space = access.attributes.space;
    return space != isa::Space::local && space != isa::Space::private_memory;
}

} // namespace

StoredPointers::StoredPointers(const isa::Program& program) {
    for (const isa::Register& each : program.registers) {
        becomes_pointer_.push_back(each.type == isa::Type::pointer);
    }
    const std::vector<const isa::Instruction*> instructions = isa::flatten(program);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (auto next = instructions.rbegin(); next != instructions.rend(); ++next) {
            const isa::Instruction& instruction = **next;
            if (!isa::is_pure(instruction.opcode) || instruction.opcode == isa::Opcode::element_address ||
                !becomes_pointer_[instruction.results[0].id()]) {
                continue;
            }
            for (const isa::Value& operand : instruction.operands) {
                if (operand.is_register() && operand.type == isa::Type::i64 &&
                    !becomes_pointer_[operand.id()]) {
                    becomes_pointer_[operand.id()] = true;
                    has_changed = true;
                }
            }
        }
    }
    matters_ = !std::ranges::all_of(program.arrays, isa::is_in_device_memory) &&
               std::ranges::any_of(instructions,
                                   [&](const isa::Instruction* each) { return may_load_pointer(*each); });
}

bool StoredPointers::may_load_pointer(const isa::Instruction& instruction) const {
    return isa::is_access(instruction) && may_touch_device_memory(instruction) &&
           std::ranges::any_of(instruction.results,
                               [&](const isa::Value& result) { return becomes_pointer_[result.id()]; });
}

bool StoredPointers::may_pass_through(const isa::Instruction& access) const {
    if (!matters_ || access.opcode == isa::Opcode::load) {
        return matters_ && may_load_pointer(access);
    }
    const isa::Type type = isa::component_type(access);
    return may_touch_device_memory(access) && (type == isa::Type::pointer || type == isa::Type::i64);
}

} // namespace stagesim::sim::decoding
