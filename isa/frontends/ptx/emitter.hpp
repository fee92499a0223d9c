#pragma once

#include "isa/program/builder.hpp"

#include <optional>
#include <vector>

namespace stagesim::isa::ptx {

/// Appends instructions under a guard, for code whose registers hold bits of no fixed type.
class Emitter {
public:
    explicit Emitter(Builder& builder, std::optional<Value> guard = {}) : builder_(builder), guard_(guard) {}

    void append(Opcode opcode, std::vector<Value> results, std::vector<Value> operands,
                Attributes attributes = {});
    Value emit(Opcode opcode, Type result, std::vector<Value> operands, Attributes attributes = {});
    /// Arithmetic whose result has the type of its last operand.
    Value compute(Opcode opcode, std::vector<Value> operands);
    Value compare(Opcode opcode, Value left, Value right);
    Value negation(Value predicate);

    /// The same bits as another type, cut or extended to fit. A predicate is true for any bits but zero.
    Value convert(Value value, Type type, bool is_signed = false);
    void convert_into(Value destination, Value value, bool is_signed = false);

protected:
    /// Whether the value is a constant with the same bits in every launch. A buffer's address is not, and
    /// where a local array lies is not known yet.
    bool is_plain_constant(const Value& value) const;

    Builder& builder_;
    std::optional<Value> guard_;
};

/// The integer type that has the same size as `type`.
Type integer_like(Type type);

} // namespace stagesim::isa::ptx
