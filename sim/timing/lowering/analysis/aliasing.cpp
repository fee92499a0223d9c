#include "sim/timing/lowering/analysis/aliasing.hpp"

namespace stagesim::sim::lowering {

Aliasing::Aliasing(const Program& program, const LoweringOptions& options, View view)
    : program_(program), options_(options), view_(view), origins_(program) {}

const Array* Aliasing::array(const Value& pointer) const {
    const std::optional<ArrayId> id = origins_.array(pointer);
    return id ? &program_.arrays[*id] : nullptr;
}

bool Aliasing::is_narrow(const Value& pointer) const {
    const Space where = space(pointer);
    return options_.address_bits <= 32 || where == Space::local || where == Space::private_memory;
}

bool Aliasing::may_share_array(const Instruction& first, const Instruction& second) const {
    const Space first_space = first.attributes.space;
    const Space second_space = second.attributes.space;
    if (first_space != second_space && first_space != Space::generic && second_space != Space::generic) {
        const auto is_in_one_buffer = [](Space where) {
            return where == Space::local || where == Space::global;
        };
        return options_.local_is_global && is_in_one_buffer(first_space) && is_in_one_buffer(second_space);
    }
    const Array* one = array(first.operands[0]);
    const Array* other = array(second.operands[0]);
    if (one == nullptr || other == nullptr || one == other) {
        return true;
    }
    if (view_ == View::back_end && one->space == Space::local && other->space == Space::local) {
        return first.operands[0].is_register() || second.operands[0].is_register();
    }
    const auto is_unrestricted = [](const Array* buffer) {
        return buffer->storage == Array::Storage::argument && !buffer->is_restrict;
    };
    // The host can pass the address of a module's variable.
    const auto is_variable = [](const Array* variable) {
        return variable->storage == Array::Storage::declared && is_in_device_memory(*variable);
    };
    return (is_unrestricted(one) && (is_unrestricted(other) || is_variable(other))) ||
           (is_variable(one) && is_unrestricted(other));
}

bool Aliasing::may_overlap(const Instruction& first, const Instruction& second) const {
    if (first.operands[0] != second.operands[0]) {
        return may_share_array(first, second);
    }
    const std::int64_t distance = second.attributes.offset - first.attributes.offset;
    return distance >= 0 ? distance < access_bytes(first) : -distance < access_bytes(second);
}

bool Aliasing::is_unchanging(const Instruction& load) const {
    const Array* source = array(load.operands[0]);
    return load.attributes.is_read_only ||
           (source != nullptr &&
            (source->space == Space::constant || (source->is_read_only && source->is_restrict)));
}

bool Aliasing::may_change(const Instruction& load, const Instruction& instruction) const {
    const bool writes = is_access(instruction) && instruction.opcode != Opcode::load;
    return !is_unchanging(load) && (orders_memory(instruction) || (writes && may_overlap(load, instruction)));
}

bool is_same_place(const Instruction& first, const Instruction& second) {
    return first.attributes.offset == second.attributes.offset && first.operands[0] == second.operands[0] &&
           component_count(first) == component_count(second) && access_bytes(first) == access_bytes(second);
}

bool is_off_chip(Space space, const LoweringOptions& options) {
    return space != Space::local || options.local_is_global;
}

bool is_constant_operand(const Instruction& instruction) {
    return is_plain_load(instruction) && instruction.attributes.space == Space::constant &&
           instruction.operands[0].is_immediate();
}

} // namespace stagesim::sim::lowering
