#pragma once

#include "sim/timing/lowering/vocabulary.hpp"

#include <array>

namespace stagesim::sim::lowering {

/// A speculable instruction without its result and location. Unused operands are zero.
struct Expression {
    Opcode opcode = Opcode::marker;
    Type type = Type::i32;
    std::uint8_t arity = 0;
    std::array<Value, 3> operands{};
    // The attributes that such instructions read:
    Space space = Space::generic;
    std::uint8_t dimension = 0;
    Rounding rounding = Rounding::standard;
    bool is_approximate = false;
    bool is_paired = false;

    static Expression of(const Instruction& instruction);
    Instruction instruction(Value result) const;
    bool operator==(const Expression&) const = default;
};

/// What the rules of algebra may ask of the pass that applies them.
class ExpressionPool {
public:
    virtual const Program& program() const = 0;
    /// The expression that computed a value; its opcode is `marker` if there is none.
    virtual Expression source(const Value& value) const = 0;
    /// A value equal to the expression, simplified in turn and computed if need be.
    virtual Value value_of(Expression expression) = 0;

protected:
    ~ExpressionPool() = default;
};

/// Puts an expression's operands in a fixed order, and returns a simpler equal value if there is one. Every
/// rule is exact, so floats are never reassociated.
std::optional<Value> apply_algebra(Expression& expression, ExpressionPool& pool);

} // namespace stagesim::sim::lowering
