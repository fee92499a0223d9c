#include "isa/frontends/clang/opencl/builtin.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <charconv>
#include <fmt/format.h>

namespace stagesim::isa::opencl {
namespace {

/// The size of what the first parameter points to.
std::uint32_t pointee_bytes(const BuiltinCall& call) {
    static const std::map<std::string_view, std::uint32_t> sizes{
        {"char", 1}, {"short", 2}, {"half", 2}, {"int", 4}, {"float", 4}, {"long", 8}, {"double", 8}};
    std::string_view type = call.first_parameter;
    consume(type, "unsigned ");
    for (const auto& [scalar, bytes] : sizes) {
        if (consume(type, scalar)) {
            unsigned components = 1;
            if (consume(type, " vector[")) {
                std::from_chars(type.data(), type.data() + type.size(), components);
            }
            return bytes * std::bit_ceil(components);
        }
    }
    throw Error(fmt::format("{} is not supported for {}", call.name, call.first_parameter));
}

/// The address and alignment for vloadN and vstoreN. Only vloada_half and vstorea_half need a vector's
/// alignment.
std::pair<Value, Attributes> vector_place(const BuiltinCall& call, Type stored, std::size_t components) {
    const bool is_aligned = call.name.find("a_half") != std::string_view::npos;
    const std::uint32_t stride = size_of(stored) * (is_aligned ? std::bit_ceil(components) : components);
    const std::size_t pointer = call.argument_count() - 1;
    return {language::compute(call.builder, Opcode::element_address, Type::pointer,
                              {call.value(pointer), call.value(pointer - 1), Value::i64(stride)}),
            {.alignment = is_aligned ? stride : size_of(stored)}};
}

Type stored_type(const BuiltinCall& call, Type in_register) {
    return call.name.find("_half") == std::string_view::npos ? in_register : Type::f16;
}

language::Components load_vector(const BuiltinCall& call) {
    const Type stored = stored_type(call, call.result_type());
    const auto [address, attributes] = vector_place(call, stored, call.call.result_types.size());
    language::Components values =
        call.builder.load(stored, call.call.result_types.size(), address, attributes);
    for (Value& value : values) {
        value = call.term(value).convert(call.result_type()).value();
    }
    return values;
}

void store_vector(const BuiltinCall& call) {
    language::Components values = call.components(0);
    const Type stored = stored_type(call, values.front().type);
    for (Value& value : values) {
        value = call.term(value).convert(stored, true, rounding_of(call.name)).value();
    }
    const auto [address, attributes] = vector_place(call, stored, values.size());
    call.builder.store(address, values, attributes);
}

language::Components copy_for_work_group(const BuiltinCall& call) {
    // The stride is always that of the global side.
    const bool to_local = call.first_parameter.find("AS3") != std::string_view::npos;
    const Value unit = Value::i64(1);
    const Value stride = call.name == "async_work_group_strided_copy" ? call.value(3) : unit;
    const std::uint32_t bytes = pointee_bytes(call);
    return {call.builder.emit(
        Opcode::group_copy, Type::i64,
        {call.value(0), call.value(1), call.value(2), to_local ? unit : stride, to_local ? stride : unit,
         call.value(call.argument_count() - 1)},
        {.space = to_local ? Space::local : Space::global, .alignment = bytes, .element_bytes = bytes})};
}

void wait_for_events(const BuiltinCall& call) {
    constexpr std::uint64_t most_listed = 16;
    const Value count = call.value(0);
    if (!count.is_immediate() || count.bits == 0 || count.bits > most_listed) {
        call.builder.effect(Opcode::wait_event_list, {count, call.value(1)});
        return;
    }
    // As operands, the events can stay in registers once the kernel is lowered.
    constexpr std::uint32_t event_bytes = size_of(Type::i64);
    language::Components events;
    for (std::int64_t index = 0; index < static_cast<std::int64_t>(count.bits); ++index) {
        const Attributes in_list{.alignment = event_bytes, .offset = index * event_bytes};
        events.push_back(call.builder.load(Type::i64, 1, call.value(1), in_list).front());
    }
    call.builder.effect(Opcode::wait_events, events);
}

language::Term points_into(const BuiltinCall& call, Space space) {
    return call.term(call.builder.emit(Opcode::in_space, Type::predicate, {call.value(0)}, {.space = space}));
}

} // namespace

std::optional<language::Components> memory_function(const BuiltinCall& call) {
    static const std::map<std::string_view, Space> casts{{"__to_global", Space::global},
                                                         {"__to_local", Space::local},
                                                         {"__to_private", Space::private_memory}};
    if (call.name.starts_with("vload")) {
        return load_vector(call);
    }
    if (call.name == "async_work_group_copy" || call.name == "async_work_group_strided_copy") {
        return copy_for_work_group(call);
    }
    if (const auto cast = casts.find(call.name); cast != casts.end()) {
        return values_of({points_into(call, cast->second).choose(call.term(0), 0)});
    }
    if (call.name == "get_fence") {
        return values_of(
            {points_into(call, Space::local).choose(call.term(Value::i32(local_fence)), global_fence)});
    }
    if (call.name.starts_with("vstore")) {
        store_vector(call);
    } else if (call.name == "wait_group_events") {
        wait_for_events(call);
    } else if (call.name == "prefetch") {
        call.builder.effect(Opcode::prefetch, {call.value(0), (call.term(1) * pointee_bytes(call)).value()});
    } else {
        return std::nullopt;
    }
    return language::Components{};
}

} // namespace stagesim::isa::opencl
