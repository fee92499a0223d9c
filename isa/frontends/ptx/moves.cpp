#include "isa/frontends/ptx/instructions.hpp"

#include <array>

namespace stagesim::isa::ptx {
namespace {

/// The type of each of the parts that `mov` packs into a whole, or unpacks from it.
Type part_type(const Translation& instruction, Type whole, std::size_t parts) {
    for (const Type part : {Type::i8, Type::i16, Type::i32, Type::i64}) {
        if (bits_of(part) * parts == bits_of(whole)) {
            return part;
        }
    }
    instruction.fail("cannot be split into so many parts");
}

void unpack(Translation& instruction, Type type, const std::vector<Operand>& parts) {
    const Type part = part_type(instruction, type, parts.size());
    const Value whole = instruction.source(1, type);
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Value start = Value::immediate(type, index * bits_of(part));
        const Value lowered =
            index == 0 ? whole : instruction.compute(Opcode::shift_right_unsigned, {whole, start});
        instruction.write(parts[index], instruction.convert(lowered, part));
    }
}

void pack(Translation& instruction, Type type, const std::vector<Operand>& parts) {
    const Type part = part_type(instruction, type, parts.size());
    Value whole = instruction.convert(instruction.read(parts.front(), part), type);
    for (std::size_t index = 1; index < parts.size(); ++index) {
        const Value widened = instruction.convert(instruction.read(parts[index], part), type);
        const Value start = Value::immediate(type, index * bits_of(part));
        whole = instruction.compute(Opcode::bit_or,
                                    {whole, instruction.compute(Opcode::shift_left, {widened, start})});
    }
    instruction.write(instruction.operand(0), whole);
}

void move(Translation& instruction) {
    const Type type = instruction.take_type().type;
    const Operand& to = instruction.operand(0);
    const Operand& from = instruction.operand(1);
    if (to.kind == Operand::Kind::vector) {
        unpack(instruction, integer_like(type), to.elements);
    } else if (from.kind == Operand::Kind::vector) {
        pack(instruction, integer_like(type), from.elements);
    } else {
        instruction.write(to, instruction.read(from, type));
    }
}

Value clamp_to_integer(Emitter& emitter, Value value, DataType from, DataType to) {
    const std::uint64_t highest = value_mask(to.type) >> (to.is_signed ? 1 : 0);
    Value wide = emitter.convert(value, Type::i64, from.is_signed);
    if (from.is_signed) {
        wide = emitter.compute(Opcode::maximum_signed,
                               {wide, Value::immediate(Type::i64, to.is_signed ? ~highest : 0)});
    }
    const Opcode minimum = from.is_signed && to.is_signed ? Opcode::minimum_signed : Opcode::minimum_unsigned;
    return emitter.convert(emitter.compute(minimum, {wide, Value::immediate(Type::i64, highest)}), to.type);
}

Value convert_number(Translation& instruction, Value value, DataType from, DataType to) {
    using enum Opcode;
    if (is_float(from.type)) {
        if (const auto to_whole =
                instruction.take<Opcode>({{"rni", rint}, {"rzi", trunc}, {"rmi", floor}, {"rpi", ceil}})) {
            value = instruction.compute(*to_whole, {value});
        }
    }
    if (!is_float(to.type)) {
        const bool saturates = instruction.take("sat");
        if (is_float(from.type)) {
            return instruction.emit(to.is_signed ? float_to_signed : float_to_unsigned, to.type, {value});
        }
        return saturates ? clamp_to_integer(instruction, value, from, to)
                         : instruction.convert(value, to.type, from.is_signed);
    }
    const auto rounding = instruction.take<Rounding>({{"rn", Rounding::standard},
                                                      {"rz", Rounding::toward_zero},
                                                      {"rm", Rounding::down},
                                                      {"rp", Rounding::up}});
    if (from.type != to.type) {
        value = instruction.emit(from.choose(signed_to_float, unsigned_to_float, resize_float), to.type,
                                 {value}, {.rounding = rounding.value_or(Rounding::standard)});
    }
    return instruction.take("sat") ? saturate(instruction, value) : value;
}

void convert_type(Translation& instruction) {
    instruction.skip({"ftz"});
    const DataType to = instruction.take_type();
    const DataType from = instruction.take_type();
    if (to.type == Type::predicate || from.type == Type::predicate) {
        instruction.fail("cannot convert a predicate; use selp or setp");
    }
    const Value converted = convert_number(instruction, instruction.source(1, from.type), from, to);
    instruction.write(instruction.operand(0), converted, to.is_signed);
}

/// An address means the same in every space, so only its width may change.
void convert_address(Translation& instruction) {
    instruction.skip({"to"});
    instruction.require(instruction.take_space(), "a state space");
    instruction.take_integer_type();
    instruction.write(instruction.operand(0), instruction.source(1, Type::pointer));
}

void map_address(Translation& instruction) {
    instruction.take_space();
    instruction.take_integer_type();
    const Value mapped =
        instruction.emit(Opcode::cluster_address, Type::pointer,
                         {instruction.source(1, Type::pointer), instruction.source(2, Type::i32)});
    instruction.write(instruction.operand(0), mapped);
}

void test_space(Translation& instruction) {
    const Space space = instruction.require(instruction.take_space(), "a state space");
    instruction.append(Opcode::in_space, {instruction.result(0, Type::predicate)},
                       {instruction.source(1, Type::pointer)}, {.space = space});
}

} // namespace

RuleTable move_rules() {
    static constexpr auto rules = std::to_array<Rule>({
        {"mov", move},
        {"cvt", convert_type},
        {"cvta", convert_address},
        {"mapa", map_address},
        {"isspacep", test_space},
    });
    return rules;
}

} // namespace stagesim::isa::ptx
