#include "isa/frontends/clang/opencl/builtin.hpp"

namespace stagesim::isa::opencl {
namespace {

/// Emits an atomic on the first argument. `values` holds its operand and, for compare-exchange, the expected
/// value.
language::Components emit_atomic(const BuiltinCall& call, Operation operation, language::Components values,
                                 Attributes attributes) {
    const Type type = values.empty() ? call.result_type() : values.front().type;
    attributes.operation = operation;
    attributes.alignment = size_of(type);
    values.insert(values.begin(), call.value(0));
    if (operation == Operation::store) {
        call.builder.effect(Opcode::atomic, std::move(values), std::move(attributes));
        return {};
    }
    return {call.builder.emit(Opcode::atomic, type, std::move(values), std::move(attributes))};
}

std::optional<language::Components> update_atomically(const BuiltinCall& call, std::string_view name,
                                                      Attributes attributes) {
    if (call.argument_count() < 2) {
        return std::nullopt;
    }
    const language::Term operand = call.term(1);
    const std::optional<Operation> operation = operation_named(name, operand);
    if (!operation) {
        return std::nullopt;
    }
    const bool adds_negation = name == "sub" && *operation == Operation::float_add;
    return emit_atomic(call, *operation, {(adds_negation ? -operand : operand).value()},
                       std::move(attributes));
}

/// C11's compare-exchange, which returns whether it succeeded, and on failure writes back the value that it
/// found.
language::Components compare_and_exchange(const BuiltinCall& call) {
    const Value desired = call.value(2);
    const Attributes plain{.alignment = size_of(desired.type)};
    const Value expected = call.builder.load(desired.type, 1, call.value(1), plain).front();
    Attributes ordering = call.ordering(3, 5);
    ordering.fails_relaxed = !acquires(call.ordering(4, 5).order);
    const Value found = emit_atomic(call, Operation::compare_exchange, {desired, expected}, ordering).front();
    const language::Term found_bits = call.term(found).bits();
    const language::Term failed = found_bits.differs_from(call.term(expected).bits());
    call.builder.append({Opcode::store, {}, {call.value(1), found}, plain, {}, failed.value()});
    return values_of({~failed});
}

std::optional<language::Components> c11_atomic(const BuiltinCall& call, std::string_view name) {
    name = name.substr(0, name.find("_explicit"));
    if (name == "init") {
        call.builder.store(call.value(0), {call.value(1)}, {.alignment = size_of(call.value(1).type)});
        return language::Components{};
    }
    if (name == "load") {
        return emit_atomic(call, Operation::load, {}, call.ordering(1, 2));
    }
    if (name.starts_with("compare_exchange_")) {
        return compare_and_exchange(call);
    }
    if (name == "flag_clear") {
        return emit_atomic(call, Operation::store, {Value::i32(0)}, call.ordering(1, 2));
    }
    if (name == "flag_test_and_set") {
        const Value old =
            emit_atomic(call, Operation::exchange, {Value::i32(1)}, call.ordering(1, 2)).front();
        return values_of({call.term(old).differs_from(0)});
    }
    if (consume(name, "fetch_") || name == "store" || name == "exchange") {
        return update_atomically(call, name, call.ordering(2, 3));
    }
    return std::nullopt;
}

} // namespace

std::optional<language::Components> atomic_function(const BuiltinCall& call) {
    std::string_view name = call.name;
    if (!consume(name, "atomic_") && !consume(name, "atom_")) {
        return std::nullopt;
    }
    if (std::optional<language::Components> results = c11_atomic(call, name)) {
        return results;
    }
    const Attributes relaxed{.order = Order::relaxed, .scope = Scope::device};
    if (name == "inc" || name == "dec") {
        const Value one = Value::immediate(call.result_type(), 1);
        return emit_atomic(call, name == "inc" ? Operation::add : Operation::subtract, {one}, relaxed);
    }
    if (name == "cmpxchg") {
        return emit_atomic(call, Operation::compare_exchange, {call.value(2), call.value(1)}, relaxed);
    }
    return update_atomically(call, name, relaxed);
}

} // namespace stagesim::isa::opencl
