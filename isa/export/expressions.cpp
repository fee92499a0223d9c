#include "isa/export/addresses.hpp"
#include "isa/export/instructions.hpp"
#include "isa/program/builder.hpp"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::isa::exporting {
namespace {

using Terms = std::vector<Term>;

struct Operator {
    Opcode opcode;
    std::string_view symbol;
    Precedence precedence;
};

constexpr Operator operators[] = {
    {Opcode::add, "+", Precedence::sum},
    {Opcode::subtract, "-", Precedence::sum},
    {Opcode::multiply, "*", Precedence::product},
    {Opcode::divide_signed, "/", Precedence::product},
    {Opcode::divide_unsigned, "/", Precedence::product},
    {Opcode::remainder_signed, "%", Precedence::product},
    {Opcode::remainder_unsigned, "%", Precedence::product},
    {Opcode::bit_and, "&", Precedence::bits},
    {Opcode::bit_or, "|", Precedence::bits},
    {Opcode::bit_xor, "^", Precedence::bits},
    {Opcode::shift_left, "<<", Precedence::shift},
    {Opcode::shift_right_signed, ">>", Precedence::shift},
    {Opcode::shift_right_unsigned, ">>", Precedence::shift},
    {Opcode::equal, "==", Precedence::comparison},
    {Opcode::not_equal, "!=", Precedence::comparison},
    {Opcode::less_signed, "<", Precedence::comparison},
    {Opcode::less_unsigned, "<", Precedence::comparison},
    {Opcode::less_equal_signed, "<=", Precedence::comparison},
    {Opcode::less_equal_unsigned, "<=", Precedence::comparison},
    {Opcode::float_equal, "==", Precedence::comparison},
    {Opcode::float_not_equal, "!=", Precedence::comparison},
    {Opcode::float_less, "<", Precedence::comparison},
    {Opcode::float_less_equal, "<=", Precedence::comparison},
    {Opcode::float_add, "+", Precedence::sum},
    {Opcode::float_subtract, "-", Precedence::sum},
    {Opcode::float_multiply, "*", Precedence::product},
    {Opcode::float_divide, "/", Precedence::product},
};

/// The suffixes of CUDA's intrinsics, indexed by Rounding.
constexpr std::array cuda_roundings{"rz", "rn", "rz", "ru", "rd"};

/// The functions that have a fast form in both languages, and those that have one only in OpenCL C.
constexpr std::array fast_functions{Opcode::sin, Opcode::cos,  Opcode::tan,   Opcode::exp, Opcode::exp10,
                                    Opcode::log, Opcode::log2, Opcode::log10, Opcode::pow};
constexpr std::array fast_opencl_functions{Opcode::sqrt, Opcode::rsqrt, Opcode::exp2};

/// OpenCL's functions of integers. CUDA gets them from a snippet, for every width.
constexpr std::pair<Opcode, std::string_view> integer_functions[] = {
    {Opcode::multiply_high_signed, "mul_hi"},
    {Opcode::multiply_high_unsigned, "mul_hi"},
    {Opcode::minimum_signed, "min"},
    {Opcode::minimum_unsigned, "min"},
    {Opcode::maximum_signed, "max"},
    {Opcode::maximum_unsigned, "max"},
    {Opcode::absolute, "abs"},
    {Opcode::rotate_left, "rotate"},
    {Opcode::population_count, "popcount"},
    {Opcode::leading_zeros, "clz"},
    {Opcode::trailing_zeros, "ctz"},
    {Opcode::reverse_bits, "reverse_bits"},
};

/// A function of floats goes by its mnemonic, which is its name in C. A packed opcode goes by its own name,
/// under which a snippet defines it.
constexpr bool is_all_arithmetic_spelled() {
    for (std::size_t row = 0; row < opcode_table.size(); ++row) {
        const auto opcode = static_cast<Opcode>(row);
        const bool needs_spelling = family_of(opcode) == Family::arithmetic &&
                                    !takes_floats(info(opcode).domain) && !has_trait(opcode, Trait::packed) &&
                                    opcode != Opcode::multiply_add;
        if (needs_spelling && std::ranges::count(operators, opcode, &Operator::opcode) == 0 &&
            std::ranges::count(integer_functions, opcode, &std::pair<Opcode, std::string_view>::first) == 0) {
            return false;
        }
    }
    return true;
}

static_assert(is_all_arithmetic_spelled(),
              "an integer opcode needs a row in operators or in integer_functions");

Term call(std::string_view function, const Terms& arguments, const CType& type) {
    std::vector<std::string_view> texts;
    for (const Term& argument : arguments) {
        texts.push_back(argument.text);
    }
    return {fmt::format("{}({})", function, fmt::join(texts, ", ")), Precedence::primary, type};
}

bool is_narrow(Type type) {
    return type == Type::i8 || type == Type::i16;
}

bool computes_unsigned(const Writer& writer, const Instruction& instruction, const Terms& operands) {
    const OpcodeInfo& opcode = info(instruction.opcode);
    if (opcode.domain != Domain::unsigned_integer || opcode.name.ends_with("_unsigned")) {
        return opcode.domain == Domain::unsigned_integer;
    }
    const bool may_overflow =
        has_trait(instruction.opcode, Trait::wraps) || instruction.opcode == Opcode::shift_left;
    const bool works_on_bits = has_trait(instruction.opcode, Trait::bit_function);
    return (may_overflow && writer.uses[instruction.results[0].id()].wraps) || works_on_bits ||
           std::ranges::any_of(operands, [](const Term& operand) { return operand.type.is_unsigned; });
}

Term logical(const Instruction& instruction, const Terms& operands) {
    const CType truth{Type::predicate};
    if (instruction.opcode == Opcode::bit_xor) {
        return operands[1].constant == 1
                   ? negation(operands[0])
                   : binary(operands[0], "!=", operands[1], Precedence::comparison, truth);
    }
    return binary(operands[0], instruction.opcode == Opcode::bit_and ? "&&" : "||", operands[1],
                  Precedence::logic, truth);
}

Term apply_operator(Syntax& syntax, const Operator& form, Terms operands) {
    const CType type = operands[0].type;
    if (form.precedence == Precedence::comparison) {
        if (operands[0].constant && form.symbol.starts_with('<')) {
            return binary(operands[1], form.symbol == "<" ? ">" : ">=", operands[0], form.precedence,
                          {Type::predicate});
        }
        return binary(operands[0], form.symbol, operands[1], form.precedence, {Type::predicate});
    }
    // Drops additions of zero, with which unrolled C++ loops often start.
    if (form.opcode == Opcode::add && (operands[0].constant == 0 || operands[1].constant == 0)) {
        return operands[operands[0].constant == 0 ? 1 : 0];
    }
    if (form.precedence == Precedence::shift) {
        const std::uint64_t mask = bits_of(type.type) - 1;
        if (operands[1].constant) {
            operands[1] = syntax.literal({}, *operands[1].constant & mask);
        } else if (syntax.is_cuda() || is_narrow(type.type)) {
            operands[1] = binary(operands[1], "&", syntax.literal({}, mask), Precedence::bits, type);
        }
    }
    if (!is_narrow(type.type)) {
        return binary(operands[0], form.symbol, operands[1], form.precedence, type);
    }
    const CType wide{Type::i32, type.is_unsigned};
    return syntax.cast(
        binary(syntax.cast(operands[0], wide), form.symbol, operands[1], form.precedence, wide), type);
}

Term integer_function(Syntax& syntax, Opcode opcode, const Terms& operands) {
    const std::string_view name =
        std::ranges::find(integer_functions, opcode, &std::pair<Opcode, std::string_view>::first)->second;
    const CType type = operands[0].type;
    CType returned = type;
    if (name == "min" || name == "max" || name == "abs") {
        returned.is_unsigned = type.is_unsigned || (name == "abs" && !syntax.is_cuda());
        returned = syntax.is_cuda() && is_narrow(type.type) ? CType{Type::i32} : returned;
    } else if (syntax.is_cuda()) {
        syntax.need_snippet("integers.cuh");
    } else if (opcode == Opcode::trailing_zeros || opcode == Opcode::reverse_bits) {
        syntax.need_snippet("integers.cl");
        const Term bits{std::to_string(bits_of(type.type))};
        return syntax.cast(call(fmt::format("{}_of", name), {operands[0], bits}, {Type::i64, true}), type);
    }
    return syntax.cast(call(name, operands, returned), type);
}

Term packed_function(Syntax& syntax, Opcode opcode, const Terms& operands) {
    syntax.need_snippet(syntax.pick("packed.cl", "packed.cuh"));
    const CType type = operands[0].type;
    return syntax.cast(call(info(opcode).name, operands, {type.type, true}), type);
}

/// Only CUDA has arithmetic that rounds in a chosen direction.
Term directed_function(Writer& writer, const Instruction& instruction, const Terms& operands) {
    if (!writer.syntax.is_cuda()) {
        writer.refuse("arithmetic that rounds in a chosen direction");
    }
    const bool is_double = operands[0].type.type == Type::f64;
    const std::string_view mnemonic = info(instruction.opcode).mnemonic;
    std::string name =
        fmt::format("{}{}", is_double ? 'd' : 'f', mnemonic.substr(mnemonic.starts_with('f') ? 1 : 0));
    if (instruction.opcode == Opcode::fused_multiply_add) {
        name = is_double ? "fma" : "fmaf";
    }
    const std::string_view suffix = cuda_roundings[static_cast<unsigned>(instruction.attributes.rounding)];
    return call(fmt::format("__{}_{}", name, suffix), operands, operands[0].type);
}

bool has_fast_form(const Syntax& syntax, Opcode opcode) {
    return std::ranges::count(fast_functions, opcode) != 0 ||
           (!syntax.is_cuda() && std::ranges::count(fast_opencl_functions, opcode) != 0);
}

Term float_function(Syntax& syntax, const Instruction& instruction, Terms operands) {
    const CType type = operands[0].type;
    std::string name(info(instruction.opcode).mnemonic);
    const CType computed = syntax.is_cuda() && type.type == Type::f16 ? CType{Type::f32} : type;
    if (computed != type && instruction.opcode == Opcode::fused_multiply_add) {
        return call("__hfma", operands, type);
    }
    for (Term& operand : operands) {
        operand = syntax.cast(operand, computed);
    }
    if (instruction.opcode == Opcode::float_unordered) {
        return binary(call("isnan", {operands[0]}, {}), "||", call("isnan", {operands[1]}, {}),
                      Precedence::logic, {Type::predicate});
    }
    if (instruction.opcode == Opcode::ldexp) {
        operands[1] = syntax.cast(operands[1], {Type::i32});
    }
    if (instruction.attributes.is_approximate && computed.type == Type::f32 &&
        has_fast_form(syntax, instruction.opcode)) {
        name = syntax.is_cuda() ? "__" + name : "native_" + (name == "pow" ? "powr" : name);
    }
    name += syntax.is_cuda() && computed.type == Type::f32 ? "f" : "";
    return syntax.cast(call(name, operands, computed), type);
}

Term arithmetic(Writer& writer, const Instruction& instruction, Terms operands) {
    Syntax& syntax = writer.syntax;
    const Opcode opcode = instruction.opcode;
    const Type type = instruction.operands[0].type;
    if (type == Type::predicate && has_trait(opcode, Trait::bitwise)) {
        return logical(instruction, operands);
    }
    const bool is_unsigned = computes_unsigned(writer, instruction, operands);
    for (Term& operand : operands) {
        operand = type == Type::pointer ? syntax.cast(plain_pointer(syntax, operand), {Type::i64, true})
                                        : syntax.with_sign(operand, is_unsigned);
    }
    if (has_trait(opcode, Trait::packed)) {
        return packed_function(syntax, opcode, operands);
    }
    if (is_directed(instruction.attributes.rounding)) {
        return directed_function(writer, instruction, operands);
    }
    if (!syntax.is_cuda() &&
        (opcode == Opcode::erfinv || opcode == Opcode::erfcinv || opcode == Opcode::normcdf)) {
        writer.refuse(std::string(info(opcode).name));
    }
    if (opcode == Opcode::multiply_add) {
        const Term product =
            apply_operator(syntax, {Opcode::multiply, "*", Precedence::product}, {operands[0], operands[1]});
        return apply_operator(syntax, {Opcode::add, "+", Precedence::sum}, {product, operands[2]});
    }
    if (opcode == Opcode::float_negate) {
        return {"-" + operands[0].within(Precedence::primary), Precedence::unary, {type}};
    }
    if (opcode == Opcode::float_divide && instruction.attributes.is_approximate && type == Type::f32) {
        return call(syntax.pick("native_divide", "__fdividef"), operands, {type});
    }
    if (opcode == Opcode::float_multiply && syntax.is_cuda()) {
        // CUDA has no pragma against contraction, but never fuses these intrinsics into an fma.
        static constexpr std::array names{"__hmul_rn", "__fmul_rn", "__dmul_rn"};
        return call(names[static_cast<int>(type) - static_cast<int>(Type::f16)], operands, {type});
    }
    if (const auto* const form = std::ranges::find(operators, opcode, &Operator::opcode);
        form != std::end(operators)) {
        return apply_operator(syntax, *form, std::move(operands));
    }
    return is_float(type) ? float_function(syntax, instruction, std::move(operands))
                          : integer_function(syntax, opcode, operands);
}

Term opencl_conversion(Syntax& syntax, const Term& value, const CType& to, Rounding rounding) {
    static constexpr std::array suffixes{"", "_rte", "_rtz", "_rtp", "_rtn"};
    return call(fmt::format("convert_{}{}{}", syntax.name_of(to), is_integer(to.type) ? "_sat" : "",
                            suffixes[static_cast<unsigned>(rounding)]),
                {value}, to);
}

Term cuda_conversion(Writer& writer, Term value, const CType& to, Rounding rounding) {
    Syntax& syntax = writer.syntax;
    const auto short_name = [&](const CType& type) {
        const std::string name =
            is_float(type.type) ? isa::element_type(type.type).name : (type.type == Type::i64 ? "ll" : "int");
        return (type.is_unsigned ? "u" : "") + name;
    };
    if (value.type.type == Type::f16 || is_narrow(value.type.type)) {
        value = syntax.cast(value, {is_float(value.type.type) ? Type::f32 : Type::i32});
    }
    if (is_float(to.type) && size_of(to.type) > size_of(value.type.type)) {
        return syntax.cast(value, to);
    }
    if (value.type.type == Type::f64 && to.type == Type::f16) {
        writer.refuse("rounding a double to a half in a chosen direction");
    }
    const CType direct = is_narrow(to.type) ? CType{Type::i32} : to;
    value = call(fmt::format("__{}2{}_{}", short_name(value.type), short_name(direct),
                             cuda_roundings[static_cast<unsigned>(rounding)]),
                 {value}, direct);
    if (direct != to) {
        const std::uint64_t largest = value_mask(to.type) >> (to.is_unsigned ? 0 : 1);
        const Term smallest = syntax.literal(direct, to.is_unsigned ? 0 : ~largest & value_mask(Type::i32));
        value =
            call("min", {call("max", {value, smallest}, direct), syntax.literal(direct, largest)}, direct);
    }
    return syntax.cast(value, to);
}

Term conversion(Writer& writer, const Instruction& instruction, const Term& operand) {
    Syntax& syntax = writer.syntax;
    const Opcode opcode = instruction.opcode;
    const Type to = instruction.results[0].type;
    const Rounding rounding = instruction.attributes.rounding;
    if (to == Type::predicate) {
        return syntax.cast(binary(operand, "&", {"1"}, Precedence::bits, operand.type), {to});
    }
    const bool extends_with_zeros =
        opcode == Opcode::resize_unsigned && bits_of(to) > bits_of(operand.type.type);
    Term value = opcode == Opcode::resize_unsigned && !extends_with_zeros
                     ? operand
                     : syntax.with_sign(operand, extends_with_zeros || opcode == Opcode::unsigned_to_float);
    if (value.type.type == Type::predicate) {
        value = syntax.cast(value, {Type::i32});
        if (opcode == Opcode::resize_signed || opcode == Opcode::signed_to_float) {
            value = {"-" + value.text, Precedence::unary, value.type};
        }
    }
    const bool saturates = opcode == Opcode::float_to_signed || opcode == Opcode::float_to_unsigned;
    const bool stays_unsigned =
        opcode == Opcode::resize_unsigned && value.type.is_unsigned && !is_narrow(value.type.type);
    const CType type{to, opcode == Opcode::float_to_unsigned || stays_unsigned};
    if (!saturates && (rounding <= Rounding::nearest_even || is_integer(to))) {
        return syntax.cast(value, type);
    }
    return syntax.is_cuda() ? cuda_conversion(writer, value, type, rounding)
                            : opencl_conversion(syntax, value, type, rounding);
}

Term from_bits(Syntax& syntax, Term value, Type to) {
    if (to == Type::pointer) {
        value = syntax.cast(syntax.with_sign(value, true), {Type::i64, true});
        return pointer_as(syntax, {value.text, value.precedence, {Type::pointer}, 0}, {});
    }
    if (value.type.type == Type::pointer) {
        return syntax.cast(plain_pointer(syntax, value), {Type::i64});
    }
    if (!syntax.is_cuda()) {
        return call("as_" + syntax.name_of({to}), {value}, {to});
    }
    static constexpr std::array to_float{"__short_as_half", "__int_as_float", "__longlong_as_double"};
    static constexpr std::array to_integer{"__half_as_short", "__float_as_int", "__double_as_longlong"};
    return call((is_float(to) ? to_float : to_integer).at(std::countr_zero(size_of(to)) - 1), {value}, {to});
}

Term selection(Syntax& syntax, const Terms& operands) {
    Term first = operands[1];
    Term second = operands[2];
    if (first.type.type == Type::pointer) {
        const Space space = first.target.space == second.target.space || second.constant ? first.target.space
                                                                                         : Space::generic;
        const Target target{first.target.element, space, first.target.is_const};
        first = pointer_as(syntax, first, target);
        second = pointer_as(syntax, second, target);
    } else if (first.type != second.type) {
        first = syntax.with_sign(first, true);
        second = syntax.with_sign(second, true);
    }
    Term chosen{fmt::format("{} ? {} : {}", operands[0].within(Precedence::logic),
                            first.within(Precedence::logic), second.within(Precedence::logic)),
                Precedence::conditional, first.type, std::nullopt, first.target};
    if (is_narrow(first.type.type)) {
        chosen.type = {Type::i32};
        return syntax.cast(chosen, first.type);
    }
    return chosen;
}

} // namespace

Term expression_for(Writer& writer, const Instruction& instruction) {
    if (instruction.opcode == Opcode::element_address) {
        return element_address(writer, instruction);
    }
    Terms operands;
    for (const Value& operand : instruction.operands) {
        operands.push_back(writer.read(operand));
    }
    switch (instruction.opcode) {
    case Opcode::move:
        return operands[0];
    case Opcode::select:
        return selection(writer.syntax, operands);
    case Opcode::bitcast:
    case Opcode::to_pointer:
        return from_bits(writer.syntax, operands[0], instruction.results[0].type);
    default:
        return info(instruction.opcode).domain == Domain::any
                   ? conversion(writer, instruction, operands[0])
                   : arithmetic(writer, instruction, std::move(operands));
    }
}

} // namespace stagesim::isa::exporting
