#include "isa/frontends/clang/opencl/builtin.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::isa::opencl {

BuiltinCall::BuiltinCall(Builder& into, const language::Call& described)
    : builder(into), call(described), name(described.name), first_parameter(described.parameters) {
    consume(first_parameter, "(");
    first_parameter = first_parameter.substr(0, first_parameter.find(','));
    is_signed = !first_parameter.starts_with("unsigned");
}

std::vector<language::Term> BuiltinCall::terms(std::size_t argument) const {
    std::vector<language::Term> scalars;
    for (const Value& component : components(argument)) {
        scalars.push_back(term(component));
    }
    return scalars;
}

Attributes BuiltinCall::ordering(std::size_t order_argument, std::size_t scope_argument) const {
    // Indexed by Clang's enumerators. The second order is `consume`, and the fourth scope is all devices.
    constexpr std::array orders{Order::relaxed, Order::acquire,         Order::acquire,
                                Order::release, Order::acquire_release, Order::acquire_release};
    constexpr std::array scopes{Scope::work_item, Scope::work_group, Scope::device, Scope::device,
                                Scope::wavefront};
    const auto choose = [&](const auto& choices, std::size_t argument, auto strongest) {
        if (argument >= argument_count()) {
            return strongest;
        }
        if (!value(argument).is_immediate() || value(argument).bits >= choices.size()) {
            throw Error(fmt::format(
                "the memory order and scope of {} must be constants of their enumerations", name));
        }
        return choices[value(argument).bits];
    };
    return {.order = choose(orders, order_argument, Order::acquire_release),
            .scope = choose(scopes, scope_argument, Scope::device)};
}

language::Components values_of(const std::vector<language::Term>& terms) {
    language::Components values;
    for (const language::Term& term : terms) {
        values.push_back(term.value());
    }
    return values;
}

bool consume(std::string_view& text, std::string_view prefix) {
    const bool is_there = text.starts_with(prefix);
    text.remove_prefix(is_there ? prefix.size() : 0);
    return is_there;
}

Rounding rounding_of(std::string_view name) {
    static const std::map<std::string_view, Rounding> modes{{"_rte", Rounding::nearest_even},
                                                            {"_rtz", Rounding::toward_zero},
                                                            {"_rtp", Rounding::up},
                                                            {"_rtn", Rounding::down}};
    const auto found = modes.find(name.substr(std::min(name.rfind('_'), name.size())));
    return found == modes.end() ? Rounding::standard : found->second;
}

std::optional<Operation> operation_named(std::string_view name, const language::Term& operand) {
    using enum Operation;
    // Each name has an operation for floats, for signed integers and for unsigned integers.
    static const std::map<std::string_view, std::array<Operation, 3>> operations{
        {"add", {float_add, add, add}},
        {"sub", {float_add, subtract, subtract}},
        {"mul", {float_multiply, multiply, multiply}},
        {"min", {float_minimum, minimum_signed, minimum_unsigned}},
        {"max", {float_maximum, maximum_signed, maximum_unsigned}},
        {"and", {bit_and, bit_and, bit_and}},
        {"or", {bit_or, bit_or, bit_or}},
        {"xor", {bit_xor, bit_xor, bit_xor}},
        {"xchg", {exchange, exchange, exchange}},
        {"exchange", {exchange, exchange, exchange}},
        {"store", {store, store, store}}};
    const auto found = operations.find(name);
    if (found == operations.end()) {
        return std::nullopt;
    }
    const auto [for_float, for_signed, for_unsigned] = found->second;
    if (is_float(operand.type())) {
        return for_float;
    }
    return operand.is_signed() ? for_signed : for_unsigned;
}

} // namespace stagesim::isa::opencl
