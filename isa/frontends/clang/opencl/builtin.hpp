#pragma once

#include "isa/frontends/clang/language/term.hpp"

namespace stagesim::isa::opencl {

/// A call of a built-in function.
struct BuiltinCall {
    BuiltinCall(Builder& into, const language::Call& described);

    Builder& builder;
    const language::Call& call;
    std::string_view name;
    /// The first parameter's type or pointee, as demangled: "unsigned int vector[4] AS3*".
    std::string_view first_parameter;
    /// Overloads that differ in sign always differ in their first parameter.
    bool is_signed;

    std::size_t argument_count() const { return call.arguments.size(); }
    const language::Components& components(std::size_t argument) const {
        return call.arguments.at(argument).components;
    }
    Value value(std::size_t argument) const { return components(argument).at(0); }
    language::Term term(Value scalar) const { return {builder, scalar, is_signed}; }
    language::Term term(std::size_t argument) const { return term(value(argument)); }
    std::vector<language::Term> terms(std::size_t argument) const;
    Type result_type() const { return call.result_types.at(0); }

    /// The memory order and scope from the arguments at these positions. A missing one defaults to the
    /// strongest.
    Attributes ordering(std::size_t order_argument, std::size_t scope_argument) const;
};

language::Components values_of(const std::vector<language::Term>& terms);

/// Removes the prefix, if the text starts with it.
bool consume(std::string_view& text, std::string_view prefix);

/// The rounding mode of a function whose name ends in _rte, _rtz, _rtp or _rtn.
Rounding rounding_of(std::string_view name);

/// What "add", "min" and so on do in the name of an atomic or a reduction.
std::optional<Operation> operation_named(std::string_view name, const language::Term& operand);

// One translator for each family of built-ins in the specification. Each returns nothing for other functions.
std::optional<language::Components> work_item_function(const BuiltinCall& call);
/// Barriers, fences, and the functions of work-groups and sub-groups.
std::optional<language::Components> synchronization_function(const BuiltinCall& call);
std::optional<language::Components> atomic_function(const BuiltinCall& call);
/// Vector loads and stores, async copies, and address-space queries.
std::optional<language::Components> memory_function(const BuiltinCall& call);
std::optional<language::Components> image_function(const BuiltinCall& call);
std::optional<language::Components> conversion_function(const BuiltinCall& call);
/// Functions that mix components (geometry, shuffles, `any` and `all`), and `select`.
std::optional<language::Components> vector_function(const BuiltinCall& call);
/// Functions that work on each component alone: mathematical, integer, common and relational.
std::optional<language::Components> scalar_function(const BuiltinCall& call);

} // namespace stagesim::isa::opencl
