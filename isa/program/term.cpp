#include "isa/program/term.hpp"

#include "isa/program/evaluate.hpp"
#include "isa/program/folding.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <fmt/format.h>
#include <limits>

namespace stagesim::isa {

Value compute(Builder& builder, Opcode opcode, Type result, std::vector<Value> operands,
              Attributes attributes) {
    if (opcode == Opcode::select && operands[0].is_immediate()) {
        return operands[0].bits != 0 ? operands[1] : operands[2];
    }
    const Instruction instruction{opcode, {Value::immediate(result, 0)}, operands, attributes};
    // Where a local array lies is known only once the whole kernel is.
    const bool needs_local_address = result != Type::pointer && !has_trait(opcode, Trait::tests_equality) &&
                                     std::ranges::any_of(operands, [&](const Value& operand) {
                                         const Array* array = array_named_by(builder.program(), operand);
                                         return array != nullptr && array->space == Space::local;
                                     });
    const std::optional<Value> constant = may_divide_by_zero(instruction) || needs_local_address
                                              ? std::nullopt
                                              : fold(builder.program(), instruction);
    return constant ? *constant : builder.emit(opcode, result, std::move(operands), std::move(attributes));
}

Type integer_of_bits(unsigned bits) {
    for (const Type type : {Type::predicate, Type::i8, Type::i16, Type::i32, Type::i64}) {
        if (bits_of(type) == bits) {
            return type;
        }
    }
    throw Error(fmt::format(
        "integers and runs of bit-fields of {} bits are not supported: use 8, 16, 32 or 64", bits));
}

Term Term::constant(double number) const {
    return with_bits(is_float(type()) ? float_bits(type(), number) : static_cast<std::int64_t>(number));
}

Term Term::with_bits(std::uint64_t bits) const {
    return {*builder_, Value::immediate(type(), bits), is_signed_};
}

Term Term::lowest_integer() const {
    return with_bits(~highest_integer().value().bits);
}

Term Term::highest_integer() const {
    return with_bits(value_mask(type()) >> (is_signed_ ? 1 : 0));
}

Term Term::reinterpret(Type target) const {
    return target == type()
               ? *this
               : Term(*builder_, compute(*builder_, Opcode::bitcast, target, {value_}), is_signed_);
}

Term Term::convert(Type target, bool to_signed, Rounding rounding) const {
    if (target == type()) {
        return as_signed(to_signed);
    }
    const Opcode from_float = to_signed ? Opcode::float_to_signed : Opcode::float_to_unsigned;
    const Opcode resize = bits_of(target) > width() ? Opcode::resize_signed : Opcode::resize_unsigned;
    const Opcode opcode =
        is_float(target) ? by_kind(Opcode::resize_float, Opcode::signed_to_float, Opcode::unsigned_to_float)
                         : by_kind(from_float, resize, Opcode::resize_unsigned);
    return {*builder_, compute(*builder_, opcode, target, {value_}, {.rounding = rounding}), to_signed};
}

Term Term::apply(Opcode opcode, std::initializer_list<Operand> others, Attributes attributes) const {
    std::vector<Value> operands{value_};
    for (const Operand& other : others) {
        operands.push_back(resolve(other).value_);
    }
    return {*builder_, compute(*builder_, opcode, type(), std::move(operands), std::move(attributes)),
            is_signed_};
}

Term Term::choose(const Term& if_true, Operand if_false) const {
    const std::vector operands{value_, if_true.value_, if_true.resolve(if_false).value_};
    return {*builder_, compute(*builder_, Opcode::select, if_true.type(), operands), if_true.is_signed_};
}

Term Term::operator+(Operand other) const {
    return apply(is_float(type()) ? Opcode::float_add : Opcode::add, {other});
}

Term Term::operator-(Operand other) const {
    return apply(is_float(type()) ? Opcode::float_subtract : Opcode::subtract, {other});
}

Term Term::operator*(Operand other) const {
    return apply(is_float(type()) ? Opcode::float_multiply : Opcode::multiply, {other});
}

Term Term::operator/(Operand other) const {
    return apply(by_kind(Opcode::float_divide, Opcode::divide_signed, Opcode::divide_unsigned), {other});
}

Term Term::operator>>(Operand other) const {
    return apply(is_signed_ ? Opcode::shift_right_signed : Opcode::shift_right_unsigned, {other});
}

Term Term::operator-() const {
    return is_float(type()) ? apply(Opcode::float_negate) : constant(0) - *this;
}

Term Term::operator<(Operand other) const {
    return compare(by_kind(Opcode::float_less, Opcode::less_signed, Opcode::less_unsigned), other);
}

Term Term::operator<=(Operand other) const {
    return compare(by_kind(Opcode::float_less_equal, Opcode::less_equal_signed, Opcode::less_equal_unsigned),
                   other);
}

Term Term::equals(Operand other) const {
    return compare(is_float(type()) ? Opcode::float_equal : Opcode::equal, other);
}

Term Term::differs_from(Operand other) const {
    return compare(is_float(type()) ? Opcode::float_not_equal : Opcode::not_equal, other);
}

Term Term::min(Operand other) const {
    return apply(by_kind(Opcode::float_minimum, Opcode::minimum_signed, Opcode::minimum_unsigned), {other});
}

Term Term::max(Operand other) const {
    return apply(by_kind(Opcode::float_maximum, Opcode::maximum_signed, Opcode::maximum_unsigned), {other});
}

Term Term::abs() const {
    return apply(by_kind(Opcode::float_absolute, Opcode::absolute, Opcode::move));
}

Term Term::multiply_high(Operand other) const {
    return apply(is_signed_ ? Opcode::multiply_high_signed : Opcode::multiply_high_unsigned, {other});
}

Term Term::add_saturating(const Term& other) const {
    const Term limited = min(highest_integer() - other.max(0));
    return (is_signed_ ? limited.max(lowest_integer() - other.min(0)) : limited) + other;
}

Term Term::subtract_saturating(const Term& other) const {
    const Term limited = max(lowest_integer() + other.max(0));
    return (is_signed_ ? limited.min(highest_integer() + other.min(0)) : limited) - other;
}

Term Term::is_infinite() const {
    return abs().equals(std::numeric_limits<double>::infinity());
}

Term Term::is_finite() const {
    return abs() < std::numeric_limits<double>::infinity();
}

Term Term::is_normal() const {
    // The smallest normal number has only the exponent's lowest bit set, which is the lowest set bit of
    // infinity.
    const std::uint64_t infinity = constant(std::numeric_limits<double>::infinity()).value().bits;
    const Term is_large_enough = abs() >= with_bits(infinity & -infinity);
    return is_large_enough & is_finite();
}

Term Term::resolve(const Operand& operand) const {
    return operand.value_ ? Term(*builder_, *operand.value_, is_signed_) : constant(operand.number_);
}

Term Term::compare(Opcode opcode, const Operand& other) const {
    return {*builder_, compute(*builder_, opcode, Type::predicate, {value_, resolve(other).value_}), false};
}

Opcode Term::by_kind(Opcode for_float, Opcode for_signed, Opcode for_unsigned) const {
    if (is_float(type())) {
        return for_float;
    }
    return is_signed_ ? for_signed : for_unsigned;
}

} // namespace stagesim::isa
