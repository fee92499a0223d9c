#include "isa/frontends/clang/opencl/builtin.hpp"

namespace stagesim::isa::opencl {
namespace {

constexpr std::uint8_t dimensions = 3;

language::Term query(const BuiltinCall& call, Opcode opcode, std::uint8_t dimension = 0) {
    return {call.builder, call.builder.emit(opcode, call.result_type(), {}, {.dimension = dimension}), false};
}

/// Past the last dimension, a size is 1 and an id is 0.
language::Term along_dimension(const BuiltinCall& call, Opcode opcode) {
    const bool is_id = opcode == Opcode::local_id || opcode == Opcode::group_id ||
                       opcode == Opcode::global_id || opcode == Opcode::global_offset;
    language::Term result(call.builder, Value::immediate(call.result_type(), is_id ? 0 : 1));
    for (std::uint8_t dimension = 0; dimension < dimensions; ++dimension) {
        result = call.term(0).equals(dimension).choose(query(call, opcode, dimension), result);
    }
    return result;
}

language::Term linear_id(const BuiltinCall& call, Opcode id, Opcode size) {
    const auto from_first = [&](std::uint8_t dimension) {
        const language::Term own = query(call, id, dimension);
        return id == Opcode::global_id ? own - query(call, Opcode::global_offset, dimension) : own;
    };
    language::Term result = from_first(2);
    for (const std::uint8_t dimension : {1, 0}) {
        result = result * query(call, size, dimension);
        result = result + from_first(dimension);
    }
    return result;
}

language::Term work_group_items(const BuiltinCall& call, Opcode size) {
    language::Term items = query(call, size, 0);
    for (const std::uint8_t dimension : {1, 2}) {
        items = items * query(call, size, dimension);
    }
    return items;
}

std::optional<language::Term> derived_query(const BuiltinCall& call, std::string_view name) {
    if (name == "global_linear_id") {
        return linear_id(call, Opcode::global_id, Opcode::global_size);
    }
    if (name == "local_linear_id") {
        return linear_id(call, Opcode::local_id, Opcode::local_size);
    }
    if (name != "num_sub_groups" && name != "enqueued_num_sub_groups" && name != "sub_group_size") {
        return std::nullopt;
    }
    const language::Term width = query(call, Opcode::wavefront_size);
    const language::Term items = work_group_items(
        call, name.starts_with("enqueued") ? Opcode::enqueued_local_size : Opcode::local_size);
    if (name == "sub_group_size") {
        return width.min(items - width * query(call, Opcode::wavefront_id));
    }
    return (items + width - 1) / width;
}

} // namespace

std::optional<language::Components> work_item_function(const BuiltinCall& call) {
    static const std::map<std::string_view, Opcode> queries{
        {"local_id", Opcode::local_id},
        {"group_id", Opcode::group_id},
        {"global_id", Opcode::global_id},
        {"local_size", Opcode::local_size},
        {"enqueued_local_size", Opcode::enqueued_local_size},
        {"global_offset", Opcode::global_offset},
        {"num_groups", Opcode::group_count},
        {"global_size", Opcode::global_size},
        {"work_dim", Opcode::work_dimensions},
        {"sub_group_local_id", Opcode::lane_id},
        {"sub_group_id", Opcode::wavefront_id},
        {"max_sub_group_size", Opcode::wavefront_size}};
    std::string_view name = call.name;
    if (!consume(name, "get_")) {
        return std::nullopt;
    }
    if (const auto found = queries.find(name); found != queries.end()) {
        return values_of(
            {call.argument_count() == 0 ? query(call, found->second) : along_dimension(call, found->second)});
    }
    const std::optional<language::Term> result = derived_query(call, name);
    return result ? std::optional(values_of({*result})) : std::nullopt;
}

} // namespace stagesim::isa::opencl
