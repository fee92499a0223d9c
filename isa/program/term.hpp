#pragma once

#include "isa/program/builder.hpp"

namespace stagesim::isa {

/// Like Builder::emit, but folds a pure opcode on constants. A division by zero is kept so that it can be
/// reported, and so is the test of a buffer for null.
Value compute(Builder& builder, Opcode opcode, Type result, std::vector<Value> operands,
              Attributes attributes = {});

Type integer_of_bits(unsigned bits);

/// A scalar whose operators emit instructions, so that a built-in function reads like its definition.
class Term {
public:
    /// Another term, or a number that takes the type of the term that it is combined with.
    class Operand {
    public:
        Operand(const Term& term) : value_(term.value()) {}
        Operand(double number) : number_(number) {}

    private:
        friend Term;
        std::optional<Value> value_;
        double number_ = 0;
    };

    Term(Builder& builder, Value value, bool is_signed = true)
        : builder_(&builder), value_(value), is_signed_(is_signed) {}

    Value value() const { return value_; }
    Type type() const { return value_.type; }
    unsigned width() const { return bits_of(type()); }
    bool is_signed() const { return is_signed_; }

    // Constants of the same type.
    Term constant(double number) const;
    Term with_bits(std::uint64_t bits) const;
    Term lowest_integer() const;
    Term highest_integer() const;

    Term as_signed(bool is_signed = true) const { return {*builder_, value_, is_signed}; }
    Term as_unsigned() const { return as_signed(false); }
    /// The same bits as another type.
    Term reinterpret(Type target) const;
    Term bits() const { return reinterpret(integer_of_bits(width())); }
    /// The same number as another type, as a C cast gives it.
    Term convert(Type target, bool to_signed = true, Rounding rounding = Rounding::standard) const;

    /// Emits an opcode with this term as the first operand. The result has this term's type.
    Term apply(Opcode opcode, std::initializer_list<Operand> others = {}, Attributes attributes = {}) const;
    /// Selects one of two values, with this term as the predicate.
    Term choose(const Term& if_true, Operand if_false) const;

    Term operator+(Operand other) const;
    Term operator-(Operand other) const;
    Term operator*(Operand other) const;
    Term operator/(Operand other) const;
    Term operator&(Operand other) const { return apply(Opcode::bit_and, {other}); }
    Term operator|(Operand other) const { return apply(Opcode::bit_or, {other}); }
    Term operator^(Operand other) const { return apply(Opcode::bit_xor, {other}); }
    Term operator<<(Operand other) const { return apply(Opcode::shift_left, {other}); }
    Term operator>>(Operand other) const;
    Term operator-() const;
    Term operator~() const { return *this ^ with_bits(~std::uint64_t{0}); }

    Term operator<(Operand other) const;
    Term operator<=(Operand other) const;
    Term operator>(Operand other) const { return resolve(other) < *this; }
    Term operator>=(Operand other) const { return resolve(other) <= *this; }
    Term equals(Operand other) const;
    Term differs_from(Operand other) const;

    Term min(Operand other) const;
    Term max(Operand other) const;
    Term abs() const;
    Term fma(Operand factor, Operand addend) const {
        return apply(Opcode::fused_multiply_add, {factor, addend});
    }
    Term with_sign_of(const Term& other) const { return apply(Opcode::copy_sign, {other}); }
    Term multiply_high(Operand other) const;
    Term add_saturating(const Term& other) const;
    Term subtract_saturating(const Term& other) const;

    Term is_unordered_with(const Term& other) const { return compare(Opcode::float_unordered, other); }
    Term is_nan() const { return is_unordered_with(*this); }
    Term is_infinite() const;
    Term is_finite() const;
    Term is_normal() const;
    Term sign_bit() const { return bits().as_signed() < 0; }

private:
    Term resolve(const Operand& operand) const;
    Term compare(Opcode opcode, const Operand& other) const;
    Opcode by_kind(Opcode for_float, Opcode for_signed, Opcode for_unsigned) const;

    Builder* builder_;
    Value value_;
    bool is_signed_;
};

} // namespace stagesim::isa
