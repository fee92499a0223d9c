#include "isa/frontends/ptx/instructions.hpp"

#include <array>

namespace stagesim::isa::ptx {
namespace {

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

/// A type whose values may be bfloat16, or lie in pairs.
struct ComparedType {
    DataType number;
    bool is_bfloat = false;
    bool is_pair = false;
};

ComparedType take_compared_type(Translation& instruction) {
    const auto narrow = instruction.take<ComparedType>({{"f16", {{Type::f16}}},
                                                        {"f16x2", {{Type::f16}, false, true}},
                                                        {"bf16", {{Type::f32}, true}},
                                                        {"bf16x2", {{Type::f32}, true, true}}});
    const ComparedType type = narrow ? *narrow : ComparedType{instruction.take_type()};
    if (type.number.type == Type::predicate) {
        instruction.fail("needs an integer or a float type");
    }
    return type;
}

Value compared_source(Translation& instruction, std::size_t position, ComparedType type, bool is_upper) {
    const Value half_width = Value::i32(bits_of(Type::i16));
    if (!type.is_pair && !type.is_bfloat) {
        return instruction.source(position, type.number.type);
    }
    Value word =
        instruction.convert(instruction.source(position, type.is_pair ? Type::i32 : Type::i16), Type::i32);
    if (is_upper) {
        word = instruction.compute(Opcode::shift_right_unsigned, {word, half_width});
    }
    return type.is_bfloat
               ? instruction.convert(instruction.compute(Opcode::shift_left, {word, half_width}), Type::f32)
               : instruction.convert(instruction.convert(word, Type::i16), Type::f16);
}

/// The answers for the two halves of a pair. For other types, the answer and, if it is wanted, its opposite.
std::array<Value, 2> compare_sources(Translation& instruction, ComparedType type, bool wants_opposite) {
    const Comparison comparison = take_comparison(instruction);
    instruction.skip({"ftz"});
    const auto answer = [&](bool is_upper) {
        const Value left = compared_source(instruction, comparison.is_swapped ? 2 : 1, type, is_upper);
        const Value right = compared_source(instruction, comparison.is_swapped ? 1 : 2, type, is_upper);
        const Value holds = relate(instruction, comparison.relation, type.number, left, right);
        return comparison.is_negated ? instruction.negation(holds) : holds;
    };
    const auto combination = instruction.take<Opcode>(
        {{"and", Opcode::bit_and}, {"or", Opcode::bit_or}, {"xor", Opcode::bit_xor}});
    const auto combined = [&](Value value) {
        return combination
                   ? instruction.compute(*combination, {value, instruction.source(3, Type::predicate)})
                   : value;
    };
    const Value holds = answer(false);
    const Value first = combined(holds);
    if (type.is_pair) {
        return {first, combined(answer(true))};
    }
    return {first, wants_opposite ? combined(instruction.negation(holds)) : first};
}

void set_predicate(Translation& instruction) {
    const ComparedType type = take_compared_type(instruction);
    const auto [first, second] = instruction.result_pair(0);
    const std::array answers = compare_sources(instruction, type, !is_sink(second));
    if (!is_sink(second)) {
        instruction.write(second, answers[1]);
    }
    instruction.write(first, answers[0]);
}

/// `set` gives 1.0 in a float, and all ones in an integer.
void set_number(Translation& instruction) {
    constexpr std::uint32_t half_one = 0x3c00;
    constexpr std::uint32_t bfloat_one = 0x3f80;
    constexpr std::uint32_t float_one = 0x3f80'0000;
    // The result's type comes first, and `take` finds the leftmost.
    const std::uint32_t truth = instruction.require(instruction.take<std::uint32_t>({{"u32", ~0U},
                                                                                     {"s32", ~0U},
                                                                                     {"u16", ~0U},
                                                                                     {"s16", ~0U},
                                                                                     {"f32", float_one},
                                                                                     {"f16", half_one},
                                                                                     {"f16x2", half_one},
                                                                                     {"bf16", bfloat_one},
                                                                                     {"bf16x2", bfloat_one}}),
                                                    "a result's type");
    const ComparedType type = take_compared_type(instruction);
    const std::array answers = compare_sources(instruction, type, false);
    const auto number = [&](Value answer, std::uint64_t bits) {
        return instruction.emit(Opcode::select, Type::i32,
                                {answer, Value::immediate(Type::i32, bits), Value::i32(0)});
    };
    const std::uint64_t in_half = truth & value_mask(Type::i16);
    Value result = number(answers[0], type.is_pair ? in_half : truth);
    if (type.is_pair) {
        result =
            instruction.compute(Opcode::bit_or, {result, number(answers[1], in_half << bits_of(Type::i16))});
    }
    instruction.write(instruction.operand(0), result);
}

} // namespace

RuleTable comparison_rules() {
    static constexpr auto rules = std::to_array<Rule>({
        {"setp", set_predicate},
        {"set", set_number},
    });
    return rules;
}

} // namespace stagesim::isa::ptx
