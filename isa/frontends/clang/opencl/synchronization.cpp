#include "isa/frontends/clang/opencl/builtin.hpp"

namespace stagesim::isa::opencl {
namespace {

constexpr Value every_lane = Value::i64(-1);

/// The call's fence flags. Texels lie in global memory, so CLK_IMAGE_MEM_FENCE, the next bit, orders that.
Value fence_flags(const BuiltinCall& call) {
    const language::Term for_images = (call.term(0) >> 1) & global_fence;
    return ((call.term(0) & all_fences) | for_images).value();
}

/// All meet, but global memory is ordered only within the scope. For local memory the scope is ignored.
void emit_barrier_of_narrow_scope(const BuiltinCall& call, Scope own_scope, Scope scope) {
    const Value local_flag = (call.term(0) & local_fence).value();
    if (own_scope == Scope::wavefront) {
        call.builder.effect(Opcode::wavefront_barrier, {every_lane, local_flag});
        return;
    }
    call.builder.effect(Opcode::barrier, {local_flag}, {.scope = scope});
    if (scope == Scope::wavefront) {
        call.builder.effect(Opcode::wavefront_barrier, {every_lane, fence_flags(call)});
    }
}

/// A barrier with a scope wider than its own also acts as a fence of that scope on entry and on exit.
void emit_barrier(const BuiltinCall& call, Scope own_scope) {
    const Value flags = fence_flags(call);
    const Scope scope = call.argument_count() == 1 ? own_scope : call.ordering(2, 1).scope;
    const auto fence_if_wider = [&] {
        if (scope > own_scope) {
            call.builder.effect(Opcode::fence, {flags}, {.order = Order::acquire_release, .scope = scope});
        }
    };
    fence_if_wider();
    if (scope < own_scope) {
        emit_barrier_of_narrow_scope(call, own_scope, scope);
    } else if (own_scope == Scope::wavefront) {
        call.builder.effect(Opcode::wavefront_barrier, {every_lane, flags});
    } else {
        call.builder.effect(Opcode::barrier, {flags});
    }
    fence_if_wider();
}

bool emit_barrier_or_fence(const BuiltinCall& call) {
    static const std::map<std::string_view, Order> fences{{"mem_fence", Order::acquire_release},
                                                          {"read_mem_fence", Order::acquire},
                                                          {"write_mem_fence", Order::release}};
    if (call.name == "barrier" || call.name == "work_group_barrier") {
        emit_barrier(call, Scope::work_group);
    } else if (call.name == "sub_group_barrier") {
        emit_barrier(call, Scope::wavefront);
    } else if (call.name == "atomic_work_item_fence") {
        call.builder.effect(Opcode::fence, {fence_flags(call)}, call.ordering(1, 2));
    } else if (const auto fence = fences.find(call.name); fence != fences.end()) {
        call.builder.effect(Opcode::fence, {fence_flags(call)},
                            {.order = fence->second, .scope = Scope::work_group});
    } else {
        return false;
    }
    return true;
}

/// A reduction or a scan: over the lanes of the mask if there is one, else over the work-group.
std::optional<language::Components> combine_across(const BuiltinCall& call, std::string_view name,
                                                   std::optional<Value> mask) {
    Opcode opcode = mask ? Opcode::wavefront_reduce : Opcode::group_reduce;
    language::Term operand = call.term(0);
    if (consume(name, "scan_inclusive_")) {
        opcode = mask ? Opcode::wavefront_scan_inclusive : Opcode::group_scan_inclusive;
    } else if (consume(name, "scan_exclusive_")) {
        opcode = mask ? Opcode::wavefront_scan_exclusive : Opcode::group_scan_exclusive;
    } else if (name == "all" || name == "any") {
        name = name == "all" ? "logical_and" : "logical_or";
    } else if (!consume(name, "reduce_")) {
        return std::nullopt;
    }
    const bool is_logical = consume(name, "logical_");
    if (is_logical) {
        operand = operand.differs_from(0).convert(operand.type());
    }
    const std::optional<Operation> operation = operation_named(name, operand);
    if (!operation) {
        return std::nullopt;
    }
    language::Components operands =
        mask ? language::Components{*mask, operand.value()} : language::Components{operand.value()};
    const language::Term result =
        call.term(call.builder.emit(opcode, operand.type(), std::move(operands), {.operation = *operation}));
    return values_of({is_logical ? result & 1 : result});
}

language::Components broadcast_in_work_group(const BuiltinCall& call) {
    std::size_t argument = call.argument_count() - 1;
    language::Term source = call.term(argument).convert(Type::i32);
    while (--argument > 0) {
        const auto dimension = static_cast<std::uint8_t>(argument - 1);
        source = source *
                 call.term(call.builder.emit(Opcode::local_size, Type::i32, {}, {.dimension = dimension}));
        source = source + call.term(argument).convert(Type::i32);
    }
    return {call.builder.emit(Opcode::group_broadcast, call.result_type(), {call.value(0), source.value()})};
}

language::Components shuffle_lanes(const BuiltinCall& call, Opcode opcode, Value mask, Value lane) {
    const Attributes rules{.is_aligned = mask == every_lane, .has_undefined_edge = true};
    language::Components results;
    for (const Value& component : call.components(0)) {
        results.push_back(
            call.builder.emit(opcode, component.type, {mask, component, lane, Value::i32(0)}, rules));
    }
    return results;
}

std::optional<language::Components> sub_group_function(const BuiltinCall& call, std::string_view name) {
    static const std::map<std::string_view, Opcode> shuffles{{"broadcast", Opcode::shuffle_index},
                                                             {"shuffle", Opcode::shuffle_index},
                                                             {"shuffle_xor", Opcode::shuffle_xor},
                                                             {"shuffle_up", Opcode::shuffle_up},
                                                             {"shuffle_down", Opcode::shuffle_down}};
    Builder& builder = call.builder;
    // The extensions' functions work among the active lanes; those of the core language need them all.
    const language::Term active = call.term(builder.emit(Opcode::active_mask, Type::i64, {}));
    const bool is_non_uniform = consume(name, "non_uniform_") || name.starts_with("shuffle");
    const Value mask = is_non_uniform ? active.value() : every_lane;
    if (const auto shuffle = shuffles.find(name); shuffle != shuffles.end()) {
        return shuffle_lanes(call, shuffle->second, mask, call.value(1));
    }
    const language::Term first_lane = active.apply(Opcode::trailing_zeros).convert(Type::i32);
    if (name == "broadcast_first") {
        return shuffle_lanes(call, Opcode::shuffle_index, active.value(), first_lane.value());
    }
    if (name == "elect") {
        return values_of(
            {first_lane.equals(call.term(builder.emit(Opcode::lane_id, Type::i32, {}))).convert(Type::i32)});
    }
    if (name == "ballot") {
        const Value votes =
            builder.emit(Opcode::ballot, Type::i64, {active.value(), call.term(0).differs_from(0).value()});
        return language::reinterpret(builder, {votes, Value::i64(0)}, call.call.result_types);
    }
    return combine_across(call, name, mask);
}

} // namespace

std::optional<language::Components> synchronization_function(const BuiltinCall& call) {
    if (emit_barrier_or_fence(call)) {
        return language::Components{};
    }
    std::string_view name = call.name;
    if (consume(name, "work_group_")) {
        return name == "broadcast" ? broadcast_in_work_group(call) : combine_across(call, name, std::nullopt);
    }
    return consume(name, "sub_group_") ? sub_group_function(call, name) : std::nullopt;
}

} // namespace stagesim::isa::opencl
