#include "sim/timing/lowering/optimizer/algebra.hpp"

#include "isa/program/folding.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace stagesim::sim::lowering {
namespace {

bool is_associative(Opcode opcode) {
    return opcode == Opcode::add || opcode == Opcode::multiply || opcode == Opcode::bit_and ||
           opcode == Opcode::bit_or || opcode == Opcode::bit_xor;
}

bool is_resize(Opcode opcode) {
    return opcode == Opcode::resize_signed || opcode == Opcode::resize_unsigned;
}

class Rewriter {
public:
    Rewriter(const Expression& expression, ExpressionPool& pool)
        : pool_(pool), opcode_(expression.opcode), type_(expression.type), a_(expression.operands[0]),
          b_(expression.operands[1]), c_(expression.operands[2]), inner_(pool.source(a_)) {}

    std::optional<Value> apply() {
        if (is_associative(opcode_)) {
            return associative();
        }
        switch (opcode_) {
        case Opcode::subtract:
            return difference();
        case Opcode::multiply_add:
            return make(Opcode::add, {make(Opcode::multiply, {a_, b_}), c_});
        case Opcode::shift_left:
        case Opcode::shift_right_signed:
        case Opcode::shift_right_unsigned:
            return shift();
        case Opcode::equal:
        case Opcode::not_equal:
            return equality();
        case Opcode::select:
            return selection();
        case Opcode::resize_signed:
        case Opcode::resize_unsigned:
            return resize();
        case Opcode::bitcast:
            return reinterpretation();
        case Opcode::to_pointer:
            return pointer_from_integer();
        case Opcode::element_address:
            return address();
        case Opcode::float_divide:
            return quotient();
        default:
            return std::nullopt;
        }
    }

private:
    Value make(Opcode opcode, Type type, std::initializer_list<Value> operands) {
        Expression expression{opcode, type, static_cast<std::uint8_t>(operands.size())};
        std::ranges::copy(operands, expression.operands.begin());
        return pool_.value_of(expression);
    }
    Value make(Opcode opcode, std::initializer_list<Value> operands) { return make(opcode, type_, operands); }
    Value constant(std::uint64_t bits) const { return Value::immediate(type_, bits); }
    Value negation(Value predicate) {
        return make(Opcode::bit_xor, Type::predicate, {predicate, Value::predicate(true)});
    }

    std::optional<Value> associative() {
        const bool is_idempotent = opcode_ == Opcode::bit_and || opcode_ == Opcode::bit_or;
        if (a_ == b_ && is_idempotent) {
            return a_;
        }
        if (!b_.is_immediate()) {
            return std::nullopt;
        }
        const std::int64_t ones = -1;
        const std::int64_t neutral_factor = opcode_ == Opcode::multiply ? 1 : 0;
        if (is_constant(b_, opcode_ == Opcode::bit_and ? ones : neutral_factor)) {
            return a_;
        }
        if ((is_idempotent || opcode_ == Opcode::multiply) &&
            is_constant(b_, opcode_ == Opcode::bit_or ? ones : 0)) {
            return b_;
        }
        if (inner_.opcode == opcode_ && inner_.operands[1].is_immediate()) {
            return make(opcode_, {inner_.operands[0], make(opcode_, {inner_.operands[1], b_})});
        }
        return opcode_ == Opcode::bit_xor && type_ == Type::predicate ? opposite_comparison() : std::nullopt;
    }

    std::optional<Value> opposite_comparison() {
        constexpr std::array<std::pair<Opcode, Opcode>, 3> opposites{
            {{Opcode::equal, Opcode::not_equal},
             {Opcode::less_signed, Opcode::less_equal_signed},
             {Opcode::less_unsigned, Opcode::less_equal_unsigned}}};
        for (const auto& [one, other] : opposites) {
            if (inner_.opcode == one || inner_.opcode == other) {
                return make(inner_.opcode == one ? other : one, {inner_.operands[1], inner_.operands[0]});
            }
        }
        return std::nullopt;
    }

    std::optional<Value> difference() {
        if (a_ == b_) {
            return constant(0);
        }
        if (b_.is_immediate()) {
            return make(Opcode::add, {a_, constant(-b_.bits)});
        }
        if (inner_.opcode == Opcode::add && (inner_.operands[0] == b_ || inner_.operands[1] == b_)) {
            return inner_.operands[inner_.operands[0] == b_ ? 1 : 0];
        }
        return std::nullopt;
    }

    // A left shift by a constant is treated as a multiplication until select_instructions turns it back.
    std::optional<Value> shift() {
        if (!b_.is_immediate() || type_ == Type::predicate) {
            return std::nullopt;
        }
        const unsigned count = b_.bits % bits_of(type_);
        if (opcode_ == Opcode::shift_left) {
            return make(Opcode::multiply, {a_, constant(std::uint64_t{1} << count)});
        }
        return count == 0 ? std::optional(a_) : std::nullopt;
    }

    std::optional<Value> equality() {
        if (a_ == b_) {
            return constant(opcode_ == Opcode::equal ? 1 : 0);
        }
        if (a_.type == Type::predicate) {
            const Value differ = make(Opcode::bit_xor, {a_, b_});
            return opcode_ == Opcode::equal ? negation(differ) : differ;
        }
        const Value& first = inner_.operands[0];
        const bool is_extended = is_resize(inner_.opcode) && bits_of(first.type) < bits_of(a_.type);
        const Expression second = pool_.source(b_);
        if (is_extended && second.opcode == inner_.opcode && second.operands[0].type == first.type) {
            return make(opcode_, {first, second.operands[0]});
        }
        if (!b_.is_immediate()) {
            return std::nullopt;
        }
        if (inner_.opcode == Opcode::select && inner_.operands[1].is_immediate() &&
            inner_.operands[2].is_immediate()) {
            return make(Opcode::select, {first, make(opcode_, {inner_.operands[1], b_}),
                                         make(opcode_, {inner_.operands[2], b_})});
        }
        if (b_.bits == 0 && is_extended) {
            return make(opcode_, {first, Value::immediate(first.type, 0)});
        }
        if (b_.bits == 0 && inner_.opcode == Opcode::remainder_signed &&
            is_power_of_two(inner_.operands[1])) {
            const Value mask = Value::immediate(a_.type, inner_.operands[1].bits - 1);
            return make(opcode_, {make(Opcode::bit_and, a_.type, {first, mask}), b_});
        }
        return std::nullopt;
    }

    std::optional<Value> selection() {
        if (a_.is_immediate() || b_ == c_) {
            return is_constant(a_, 0) ? c_ : b_;
        }
        if (type_ != Type::predicate) {
            return std::nullopt;
        }
        if (c_.is_immediate()) {
            return c_.bits == 0 ? make(Opcode::bit_and, {a_, b_}) : make(Opcode::bit_or, {negation(a_), b_});
        }
        if (b_.is_immediate()) {
            return b_.bits == 0 ? make(Opcode::bit_and, {negation(a_), c_}) : make(Opcode::bit_or, {a_, c_});
        }
        return std::nullopt;
    }

    std::optional<Value> resize() {
        if (a_.type == type_) {
            return a_;
        }
        const Value& first = inner_.operands[0];
        const bool truncates = bits_of(type_) < bits_of(a_.type);
        if (is_resize(inner_.opcode)) {
            const bool inner_extends = bits_of(first.type) < bits_of(a_.type);
            if (truncates || (inner_extends && (inner_.opcode == Opcode::resize_unsigned ||
                                                opcode_ == Opcode::resize_signed))) {
                return make(inner_.opcode, {first});
            }
        }
        if (a_.type != Type::i64 || type_ != Type::i32) {
            return std::nullopt;
        }
        // OpenCL's indices are 64 bits wide, and most are cut to `int` before their upper half matters.
        if (info(inner_.opcode).unit == Unit::query) {
            Expression narrow = inner_;
            narrow.type = type_;
            return pool_.value_of(narrow);
        }
        if (is_associative(inner_.opcode) || inner_.opcode == Opcode::subtract) {
            return make(inner_.opcode, {make(Opcode::resize_unsigned, {first}),
                                        make(Opcode::resize_unsigned, {inner_.operands[1]})});
        }
        return std::nullopt;
    }

    std::optional<Value> reinterpretation() {
        if (a_.type == type_) {
            return a_;
        }
        return inner_.opcode == Opcode::bitcast ? std::optional(make(Opcode::bitcast, {inner_.operands[0]}))
                                                : std::nullopt;
    }

    std::optional<Value> pointer_from_integer() {
        Expression origin = inner_;
        // Inline PTX carries a local address in 32 bits.
        while (origin.opcode == Opcode::resize_unsigned && bits_of(origin.type) >= 32) {
            origin = pool_.source(origin.operands[0]);
        }
        const bool was_pointer = origin.opcode == Opcode::bitcast && origin.operands[0].type == Type::pointer;
        return was_pointer ? std::optional(origin.operands[0]) : std::nullopt;
    }

    std::optional<Value> address() {
        if (is_constant(b_, 0) || is_constant(c_, 0)) {
            return a_;
        }
        const Expression index = pool_.source(b_);
        if (index.opcode == Opcode::resize_signed && bits_of(index.operands[0].type) < bits_of(b_.type)) {
            return make(Opcode::element_address, {a_, index.operands[0], c_});
        }
        return std::nullopt;
    }

    // The reciprocal of a power of two is exact.
    std::optional<Value> quotient() {
        if (!b_.is_immediate() || type_ == Type::f16) {
            return std::nullopt;
        }
        const double divisor = type_ == Type::f32 ? std::bit_cast<float>(static_cast<std::uint32_t>(b_.bits))
                                                  : std::bit_cast<double>(b_.bits);
        int exponent = 0;
        if (std::abs(std::frexp(divisor, &exponent)) != 0.5 ||
            std::abs(exponent) >= -std::numeric_limits<float>::min_exponent) {
            return std::nullopt;
        }
        return make(
            Opcode::float_multiply,
            {a_, type_ == Type::f32 ? Value::f32(static_cast<float>(1 / divisor)) : Value::f64(1 / divisor)});
    }

    ExpressionPool& pool_;
    Opcode opcode_;
    Type type_;
    Value a_;
    Value b_;
    Value c_;
    /// The expression that computed the first operand.
    Expression inner_;
};

std::optional<Value> folded_constant(const Program& program, const Expression& expression) {
    const auto& [a, b, c] = expression.operands;
    // Folding an address into a plain number would hide the fact that its array escapes.
    const bool exposes_address = expression.opcode == Opcode::bitcast && a.type == Type::pointer;
    if (!a.is_immediate() || !b.is_immediate() || !c.is_immediate() || exposes_address) {
        return std::nullopt;
    }
    return fold(program, expression.instruction({Value::Kind::in_register, expression.type}));
}

} // namespace

Expression Expression::of(const Instruction& instruction) {
    const Attributes& attributes = instruction.attributes;
    Expression expression{.opcode = instruction.opcode,
                          .type = instruction.results[0].type,
                          .arity = static_cast<std::uint8_t>(instruction.operands.size()),
                          .space = attributes.space,
                          .dimension = attributes.dimension,
                          .rounding = attributes.rounding,
                          .is_approximate = attributes.is_approximate,
                          .is_paired = attributes.is_paired};
    std::ranges::copy(instruction.operands, expression.operands.begin());
    return expression;
}

Instruction Expression::instruction(Value result) const {
    return {opcode,
            {result},
            {operands.begin(), operands.begin() + arity},
            {.space = space,
             .dimension = dimension,
             .rounding = rounding,
             .is_approximate = is_approximate,
             .is_paired = is_paired}};
}

std::optional<Value> apply_algebra(Expression& expression, ExpressionPool& pool) {
    if (const std::optional<Value> constant = folded_constant(pool.program(), expression)) {
        return constant;
    }
    auto& [a, b, c] = expression.operands;
    const Opcode opcode = expression.opcode;
    const bool commutes = is_associative(opcode) || opcode == Opcode::equal || opcode == Opcode::not_equal;
    if (commutes && (a.is_immediate() || (!b.is_immediate() && b < a))) {
        std::swap(a, b);
    }
    // The rules would not carry these two attributes over to what they make.
    if (expression.is_paired || (has_trait(opcode, Trait::rounds) && is_directed(expression.rounding))) {
        return std::nullopt;
    }
    return Rewriter(expression, pool).apply();
}

} // namespace stagesim::sim::lowering
