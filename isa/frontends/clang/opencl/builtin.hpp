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

    /// The order and the scope that the arguments from this one on give. A missing one is the strongest.
    Attributes ordering(std::size_t order_argument, std::size_t scope_argument) const;
};

language::Components values_of(const std::vector<language::Term>& terms);

/// Removes the prefix, if the text starts with it.
bool consume(std::string_view& text, std::string_view prefix);

/// The mode of a name that ends in _rte, _rtz, _rtp or _rtn.
Rounding rounding_of(std::string_view name);

/// What "add", "min" and so on do in the name of an atomic or a reduction.
std::optional<Operation> operation_named(std::string_view name, const language::Term& operand);

// The families of the specification. Each gives nothing for a function that is not its own.
std::optional<language::Components> work_item_function(const BuiltinCall& call);
/// Barriers, fences, and the functions of work-groups and sub-groups.
std::optional<language::Components> synchronization_function(const BuiltinCall& call);
std::optional<language::Components> atomic_function(const BuiltinCall& call);
/// Vector loads and stores, async copies, and the questions about address spaces.
std::optional<language::Components> memory_function(const BuiltinCall& call);
std::optional<language::Components> conversion_function(const BuiltinCall& call);
/// Those that mix components: geometry, shuffles, `any` and `all`; and `select`.
std::optional<language::Components> vector_function(const BuiltinCall& call);
/// Those that work on each component alone: mathematical, integer, common and relational.
std::optional<language::Components> scalar_function(const BuiltinCall& call);

} // namespace stagesim::isa::opencl
