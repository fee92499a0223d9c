#include "isa/frontends/ptx/instructions.hpp"
#include "isa/program/evaluate.hpp"

#include <array>

namespace stagesim::isa::ptx {
namespace {

Value float_constant(Type type, double value) {
    return Value::immediate(type, float_bits(type, value));
}

DataType take_number_type(Translation& instruction) {
    const DataType type = instruction.take_type();
    if (type.type == Type::predicate) {
        instruction.fail("needs an integer or a float type");
    }
    return type;
}

Type take_float_type(Translation& instruction) {
    const Type type = instruction.take_type().type;
    if (!is_float(type)) {
        instruction.fail("needs a float type");
    }
    return type;
}

std::vector<Value> sources(Translation& instruction, Type type, std::size_t count) {
    std::vector<Value> values;
    for (std::size_t position = 1; position <= count; ++position) {
        values.push_back(instruction.source(position, type));
    }
    return values;
}

/// Writes one opcode's result to the first operand, with the qualifiers that floats may have.
void compute_result(Translation& instruction, Opcode opcode, std::vector<Value> operands) {
    const Type type = operands.front().type;
    Attributes attributes;
    if (is_float(type)) {
        if (has_trait(opcode, Trait::rounds) && type != Type::f16) {
            attributes.rounding = instruction
                                      .take<Rounding>({{"rn", Rounding::nearest_even},
                                                       {"rz", Rounding::toward_zero},
                                                       {"rm", Rounding::down},
                                                       {"rp", Rounding::up}})
                                      .value_or(Rounding::standard);
        }
        instruction.skip({"rn", "ftz", "full"});
        attributes.is_approximate = instruction.take("approx");
        if (instruction.take("sat")) {
            const Value exact = instruction.emit(opcode, type, std::move(operands), attributes);
            instruction.write(instruction.operand(0), saturate(instruction, exact));
            return;
        }
    }
    instruction.append(opcode, {instruction.result(0, type)}, std::move(operands), attributes);
}

template <Opcode if_signed, Opcode if_unsigned, Opcode if_float, std::size_t count = 2>
void by_type(Translation& instruction) {
    const DataType type = take_number_type(instruction);
    compute_result(instruction, type.choose(if_signed, if_unsigned, if_float),
                   sources(instruction, type.type, count));
}

/// `.relu` drops a negative result, and `.NaN` lets a NaN win.
template <Opcode if_signed, Opcode if_unsigned, Opcode if_float>
void extreme(Translation& instruction) {
    const DataType type = take_number_type(instruction);
    const Opcode opcode = type.choose(if_signed, if_unsigned, if_float);
    const std::vector<Value> operands = sources(instruction, type.type, 2);
    if (opcode == if_signed && instruction.take("relu")) {
        compute_result(instruction, Opcode::maximum_signed,
                       {instruction.compute(opcode, operands), Value::immediate(type.type, 0)});
    } else if (opcode == if_float && instruction.take("NaN")) {
        instruction.skip({"ftz"});
        const Value has_nan = instruction.compare(Opcode::float_unordered, operands[0], operands[1]);
        const Value nan = Value::immediate(type.type, value_mask(type.type) >> 1U);
        instruction.append(Opcode::select, {instruction.result(0, type.type)},
                           {has_nan, nan, instruction.compute(opcode, operands)});
    } else {
        compute_result(instruction, opcode, operands);
    }
}

template <Opcode opcode, std::size_t count = 1>
void float_function(Translation& instruction) {
    compute_result(instruction, opcode, sources(instruction, take_float_type(instruction), count));
}

/// Adds or subtracts integers, reading the carry flag for `addc`, `subc` and `madc`, and setting it for
/// `.cc`.
void integer_sum(Translation& instruction, Opcode opcode, Value left, Value right) {
    const bool takes_carry = instruction.name().ends_with('c');
    const bool sets_carry = instruction.take("cc");
    if (!takes_carry && !sets_carry) {
        compute_result(instruction, opcode, {left, right});
        return;
    }
    const auto wrapped = [&](Value before, Value after) {
        return opcode == Opcode::add ? instruction.compare(Opcode::less_unsigned, after, before)
                                     : instruction.compare(Opcode::less_unsigned, before, after);
    };
    const Value carry_in =
        takes_carry ? instruction.convert(instruction.carry(), left.type) : Value::immediate(left.type, 0);
    const Value partial = instruction.compute(opcode, {left, right});
    const Value total = instruction.compute(opcode, {partial, carry_in});
    if (sets_carry) {
        instruction.append(Opcode::bit_or, {instruction.carry()},
                           {wrapped(left, partial), wrapped(partial, total)});
    }
    instruction.write(instruction.operand(0), total);
}

template <Opcode if_integer, Opcode if_float>
void add_or_subtract(Translation& instruction) {
    const Type type = take_number_type(instruction).type;
    const std::vector<Value> operands = sources(instruction, type, 2);
    if (is_float(type)) {
        compute_result(instruction, if_float, operands);
    } else {
        integer_sum(instruction, if_integer, operands[0], operands[1]);
    }
}

/// The part of an integer product that `.lo`, `.hi` or `.wide` names.
Value integer_product(Translation& instruction, DataType type) {
    std::vector<Value> factors = sources(instruction, type.type, 2);
    if (instruction.take("hi")) {
        return instruction.compute(
            type.is_signed ? Opcode::multiply_high_signed : Opcode::multiply_high_unsigned, factors);
    }
    if (type.type != Type::i64 && instruction.take("wide")) {
        for (Value& factor : factors) {
            factor =
                instruction.convert(factor, type.type == Type::i32 ? Type::i64 : Type::i32, type.is_signed);
        }
    } else if (!instruction.take("lo")) {
        instruction.fail("needs .lo, .hi or .wide");
    }
    return instruction.compute(Opcode::multiply, factors);
}

void multiply(Translation& instruction) {
    const DataType type = take_number_type(instruction);
    if (is_float(type.type)) {
        compute_result(instruction, Opcode::float_multiply, sources(instruction, type.type, 2));
    } else {
        instruction.write(instruction.operand(0), integer_product(instruction, type));
    }
}

void multiply_add(Translation& instruction) {
    const DataType type = take_number_type(instruction);
    if (is_float(type.type)) {
        compute_result(instruction, Opcode::fused_multiply_add, sources(instruction, type.type, 3));
    } else {
        const Value product = integer_product(instruction, type);
        integer_sum(instruction, Opcode::add, product, instruction.source(3, product.type));
    }
}

void remainder(Translation& instruction) {
    const DataType type = instruction.take_integer_type();
    compute_result(instruction, type.is_signed ? Opcode::remainder_signed : Opcode::remainder_unsigned,
                   sources(instruction, type.type, 2));
}

void negate(Translation& instruction) {
    const Value value = instruction.source(1, take_number_type(instruction).type);
    if (is_float(value.type)) {
        compute_result(instruction, Opcode::float_negate, {value});
    } else {
        compute_result(instruction, Opcode::subtract, {Value::immediate(value.type, 0), value});
    }
}

void reciprocal(Translation& instruction) {
    const Type type = take_float_type(instruction);
    compute_result(instruction, Opcode::float_divide, {float_constant(type, 1), instruction.source(1, type)});
}

void copy_sign(Translation& instruction) {
    // PTX's `copysign` takes the sign as its first source, unlike C's.
    const std::vector<Value> operands = sources(instruction, take_float_type(instruction), 2);
    compute_result(instruction, Opcode::copy_sign, {operands[1], operands[0]});
}

void select_by_predicate(Translation& instruction) {
    const Type type = instruction.take_type().type;
    instruction.append(
        Opcode::select, {instruction.result(0, type)},
        {instruction.source(3, Type::predicate), instruction.source(1, type), instruction.source(2, type)});
}

} // namespace

Value saturate(Emitter& emitter, Value value) {
    const Value not_negative = emitter.compute(Opcode::float_maximum, {value, float_constant(value.type, 0)});
    return emitter.compute(Opcode::float_minimum, {not_negative, float_constant(value.type, 1)});
}

RuleTable arithmetic_rules() {
    static constexpr auto rules = std::to_array<Rule>({
        {"add", add_or_subtract<Opcode::add, Opcode::float_add>},
        {"addc", add_or_subtract<Opcode::add, Opcode::float_add>},
        {"sub", add_or_subtract<Opcode::subtract, Opcode::float_subtract>},
        {"subc", add_or_subtract<Opcode::subtract, Opcode::float_subtract>},
        {"mul", multiply},
        {"mad", multiply_add},
        {"madc", multiply_add},
        {"div", by_type<Opcode::divide_signed, Opcode::divide_unsigned, Opcode::float_divide>},
        {"rem", remainder},
        {"neg", negate},
        {"abs", by_type<Opcode::absolute, Opcode::move, Opcode::float_absolute, 1>},
        {"min", extreme<Opcode::minimum_signed, Opcode::minimum_unsigned, Opcode::float_minimum>},
        {"max", extreme<Opcode::maximum_signed, Opcode::maximum_unsigned, Opcode::float_maximum>},
        {"fma", float_function<Opcode::fused_multiply_add, 3>},
        {"rcp", reciprocal},
        {"sqrt", float_function<Opcode::sqrt>},
        {"rsqrt", float_function<Opcode::rsqrt>},
        {"ex2", float_function<Opcode::exp2>},
        {"lg2", float_function<Opcode::log2>},
        {"sin", float_function<Opcode::sin>},
        {"cos", float_function<Opcode::cos>},
        {"tanh", float_function<Opcode::tanh>},
        {"copysign", copy_sign},
        {"selp", select_by_predicate},
    });
    return rules;
}

} // namespace stagesim::isa::ptx
