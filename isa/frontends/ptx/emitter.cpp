#include "isa/frontends/ptx/emitter.hpp"

namespace stagesim::isa::ptx {

Type integer_like(Type type) {
    switch (type) {
    case Type::f16:
        return Type::i16;
    case Type::f32:
        return Type::i32;
    case Type::f64:
    case Type::pointer:
        return Type::i64;
    default:
        return type;
    }
}

void Emitter::append(Opcode opcode, std::vector<Value> results, std::vector<Value> operands,
                     Attributes attributes) {
    builder_.append({.opcode = opcode,
                     .results = std::move(results),
                     .operands = std::move(operands),
                     .attributes = std::move(attributes),
                     .guard = guard_});
}

Value Emitter::emit(Opcode opcode, Type result, std::vector<Value> operands, Attributes attributes) {
    const Value value = builder_.program().add_register(result);
    append(opcode, {value}, std::move(operands), std::move(attributes));
    return value;
}

Value Emitter::compute(Opcode opcode, std::vector<Value> operands) {
    const Type type = operands.back().type;
    return emit(opcode, type, std::move(operands));
}

Value Emitter::compare(Opcode opcode, Value left, Value right) {
    return emit(opcode, Type::predicate, {left, right});
}

Value Emitter::negation(Value predicate) {
    return compute(Opcode::bit_xor, {predicate, Value::predicate(true)});
}

bool Emitter::is_plain_constant(const Value& value) const {
    const Array* array = array_named_by(builder_.program(), value);
    return value.is_immediate() && (array == nullptr || array->space == Space::private_memory);
}

Value Emitter::convert(Value value, Type type, bool is_signed) {
    if (value.type == type) {
        return value;
    }
    if (is_plain_constant(value)) {
        if (type == Type::predicate) {
            return Value::predicate(value.bits != 0);
        }
        if (type == Type::pointer) {
            return Value::immediate(type, widen_address(value.bits));
        }
        return Value::immediate(type, is_signed ? sign_extend(value.bits, value.type) : value.bits);
    }
    const Value converted = builder_.program().add_register(type);
    convert_into(converted, value, is_signed);
    return converted;
}

void Emitter::convert_into(Value destination, Value value, bool is_signed) {
    const Type from = value.type;
    const Type to = destination.type;
    if (from == to || is_plain_constant(value)) {
        append(Opcode::move, {destination}, {convert(value, to, is_signed)});
    } else if (to == Type::pointer) {
        append(Opcode::to_pointer, {destination}, {convert(value, integer_like(from))});
    } else if (to == Type::predicate) {
        const Value bits = convert(value, integer_like(from));
        append(Opcode::not_equal, {destination}, {bits, Value::immediate(bits.type, 0)});
    } else if (is_integer(from) && is_integer(to)) {
        append(is_signed ? Opcode::resize_signed : Opcode::resize_unsigned, {destination}, {value});
    } else if (bits_of(from) == bits_of(to)) {
        append(Opcode::bitcast, {destination}, {value});
    } else {
        const Type between = integer_like(is_integer(from) ? to : from);
        convert_into(destination, convert(value, between, is_signed), is_signed);
    }
}

} // namespace stagesim::isa::ptx
