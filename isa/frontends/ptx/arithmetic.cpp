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

/// Every comparison is one of a few relations, with the operands swapped or the answer negated.
struct Comparison {
    enum class Relation : std::uint8_t { equal, less, less_equal, less_or_greater, unordered };

    Relation relation;
    bool is_swapped = false;
    bool is_negated = false;
};

Comparison take_comparison(Translation& instruction) {
    using enum Comparison::Relation;
    const auto comparison = instruction.take<Comparison>({
        {"eq", {equal}},
        {"ne", {less_or_greater}},
        {"lt", {less}},
        {"lo", {less}},
        {"le", {less_equal}},
        {"ls", {less_equal}},
        {"gt", {less, true}},
        {"hi", {less, true}},
        {"ge", {less_equal, true}},
        {"hs", {less_equal, true}},
        {"equ", {less_or_greater, false, true}},
        {"neu", {equal, false, true}},
        {"ltu", {less_equal, true, true}},
        {"leu", {less, true, true}},
        {"gtu", {less_equal, false, true}},
        {"geu", {less, false, true}},
        {"nan", {unordered}},
        {"num", {unordered, false, true}},
    });
    return instruction.require(comparison, "a comparison");
}

Value relate(Emitter& emitter, Comparison::Relation relation, DataType type, Value left, Value right) {
    using enum Opcode;
    switch (relation) {
    case Comparison::Relation::equal:
        return emitter.compare(type.choose(equal, equal, float_equal), left, right);
    case Comparison::Relation::less:
        return emitter.compare(type.choose(less_signed, less_unsigned, float_less), left, right);
    case Comparison::Relation::less_equal:
        return emitter.compare(type.choose(less_equal_signed, less_equal_unsigned, float_less_equal), left,
                               right);
    case Comparison::Relation::less_or_greater:
        if (!is_float(type.type)) {
            return emitter.compare(not_equal, left, right);
        }
        return emitter.compute(
            bit_or, {emitter.compare(float_less, left, right), emitter.compare(float_less, right, left)});
    default:
        return is_float(type.type) ? emitter.compare(float_unordered, left, right) : Value::predicate(false);
    }
}

void set_predicate(Translation& instruction) {
    const Comparison comparison = take_comparison(instruction);
    const DataType type = take_number_type(instruction);
    instruction.skip({"ftz"});
    std::vector<Value> operands = sources(instruction, type.type, 2);
    if (comparison.is_swapped) {
        std::swap(operands[0], operands[1]);
    }
    Value holds = relate(instruction, comparison.relation, type, operands[0], operands[1]);
    if (comparison.is_negated) {
        holds = instruction.negation(holds);
    }
    const auto [first, second] = instruction.result_pair(0);
    const auto combination = instruction.take<Opcode>(
        {{"and", Opcode::bit_and}, {"or", Opcode::bit_or}, {"xor", Opcode::bit_xor}});
    const auto combined = [&](Value value) {
        return combination
                   ? instruction.compute(*combination, {value, instruction.source(3, Type::predicate)})
                   : value;
    };
    const Value answer = combined(holds);
    if (!is_sink(second)) {
        instruction.write(second, combined(instruction.negation(holds)));
    }
    instruction.write(first, answer);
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
        {"min", by_type<Opcode::minimum_signed, Opcode::minimum_unsigned, Opcode::float_minimum>},
        {"max", by_type<Opcode::maximum_signed, Opcode::maximum_unsigned, Opcode::float_maximum>},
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
        {"setp", set_predicate},
        {"selp", select_by_predicate},
    });
    return rules;
}

} // namespace stagesim::isa::ptx
