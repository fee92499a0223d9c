#include "sim/lowering/analysis/aliasing.hpp"

namespace stagesim::sim::lowering {
namespace {

/// The text of a load whose source promises that the kernel never writes its place, as `__ldg` does.
constexpr std::string_view read_only_load = "read_only";

} // namespace

Aliasing::Aliasing(const Program& program, const LoweringOptions& options, View view)
    : program_(program), options_(options), view_(view), origins_(program.registers.size()) {
    std::vector<const Instruction*> writers = flatten(program);
    std::erase_if(writers, [](const Instruction* instruction) {
        return instruction->results.empty() || instruction->results[0].type != Type::pointer;
    });
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const Instruction* writer : writers) {
            for (const Value& result : writer->results) {
                const Origin wider = joined(origins_[result.id()], origin_of_result(*writer));
                has_changed = has_changed || wider != origins_[result.id()];
                origins_[result.id()] = wider;
            }
        }
    }
}

Aliasing::Origin Aliasing::joined(const Origin& first, const Origin& second) {
    if (!first.is_known || !second.is_known) {
        return first.is_known ? first : second;
    }
    return {true, first.array == second.array ? first.array : std::nullopt,
            first.space == second.space ? first.space : Space::generic};
}

Aliasing::Origin Aliasing::origin(const Value& pointer) const {
    if (pointer.is_register() && pointer.id() < origins_.size()) {
        return origins_[pointer.id()];
    }
    if (pointer.is_immediate() && array_of(pointer.bits) < program_.arrays.size()) {
        return {true, array_of(pointer.bits), program_.arrays[array_of(pointer.bits)].space};
    }
    // Nothing is accessed through a null pointer, so it does not widen what it is merged with.
    return {.is_known = !is_constant(pointer, 0)};
}

Aliasing::Origin Aliasing::origin_of_result(const Instruction& instruction) const {
    switch (instruction.opcode) {
    case Opcode::move:
        return origin(instruction.operands[0]);
    case Opcode::element_address:
        // A null base with an index is an integer made into a pointer.
        return is_constant(instruction.operands[0], 0) ? Origin{true} : origin(instruction.operands[0]);
    case Opcode::select:
        return joined(origin(instruction.operands[1]), origin(instruction.operands[2]));
    default:
        return {true};
    }
}

const Array* Aliasing::array(const Value& pointer) const {
    const std::optional<ArrayId> id = origin(pointer).array;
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
    return is_unrestricted(one) && is_unrestricted(other);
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
    return load.attributes.text == read_only_load ||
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
