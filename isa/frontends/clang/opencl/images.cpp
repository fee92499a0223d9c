#include "isa/frontends/clang/opencl/builtin.hpp"
#include "isa/program/image_operations.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::isa::opencl {
namespace {

constexpr std::size_t color_components = 4;

ImageShape shape_of_image(const BuiltinCall& call) {
    const Value image = call.value(0);
    const std::vector<Parameter>& parameters = call.builder.program().parameters;
    if (!image.is_immediate() || image.bits >= parameters.size() || !parameters[image.bits].image) {
        throw Error(fmt::format("{} needs to know which image it is given: pass it a parameter of the kernel",
                                call.name));
    }
    return parameters[image.bits].image->shape;
}

/// Halves are read and written as floats.
Value color_type_named(std::string_view suffix) {
    const ColorType integer = suffix == "i" ? ColorType::signed_integer : ColorType::unsigned_integer;
    return Value::i32(static_cast<int>(suffix == "f" || suffix == "h" ? ColorType::floating : integer));
}

void append_coordinates(const BuiltinCall& call, std::size_t argument, std::vector<Value>& operands) {
    const language::Components& given = call.components(argument);
    operands.insert(operands.end(), given.begin(), given.begin() + coordinate_count(shape_of_image(call)));
}

std::optional<language::Components> read_image(const BuiltinCall& call, std::string_view suffix) {
    const bool has_sampler = call.call.parameters.find("ocl_sampler") != std::string::npos;
    // Further arguments choose a level of detail.
    if (call.argument_count() != (has_sampler ? 3 : 2)) {
        return std::nullopt;
    }
    Instruction read{Opcode::image_read,
                     {},
                     {call.value(0), color_type_named(suffix), has_sampler ? call.value(1) : Value::i32(0)}};
    append_coordinates(call, call.argument_count() - 1, read.operands);
    while (read.results.size() < color_components) {
        read.results.push_back(
            call.builder.program().add_register(is_float(call.result_type()) ? Type::f32 : Type::i32));
    }
    call.builder.append(read);
    // A depth image gives only the first component.
    language::Components color;
    for (const Type type : call.call.result_types) {
        color.push_back(call.term(read.results[color.size()]).convert(type).value());
    }
    return color;
}

std::optional<language::Components> write_image(const BuiltinCall& call, std::string_view suffix) {
    if (call.argument_count() != 3) {
        return std::nullopt;
    }
    std::vector<Value> operands{call.value(0), color_type_named(suffix)};
    const std::vector<language::Term> color = call.terms(2);
    for (std::size_t component = 0; component < color_components; ++component) {
        const language::Term& given = color[component % color.size()];
        operands.push_back(given.convert(is_float(given.type()) ? Type::f32 : Type::i32).value());
    }
    append_coordinates(call, 1, operands);
    call.builder.effect(Opcode::image_write, std::move(operands));
    return language::Components{};
}

std::optional<language::Components> query_image(const BuiltinCall& call, std::string_view name) {
    static const std::map<std::string_view, ImageProperty> properties{
        {"width", ImageProperty::width},
        {"height", ImageProperty::height},
        {"depth", ImageProperty::depth},
        {"array_size", ImageProperty::depth},
        {"channel_order", ImageProperty::channel_order},
        {"channel_data_type", ImageProperty::channel_type}};
    const auto get = [&](ImageProperty property) {
        return call.builder.emit(Opcode::image_property, call.result_type(),
                                 {call.value(0), Value::i32(static_cast<int>(property))});
    };
    if (name == "dim") {
        language::Components sizes{get(ImageProperty::width), get(ImageProperty::height)};
        if (shape_of_image(call) == ImageShape::image3d) {
            sizes.insert(sizes.end(), {get(ImageProperty::depth), Value::i32(0)});
        }
        return sizes;
    }
    const auto found = properties.find(name);
    return found == properties.end() ? std::nullopt : std::optional(language::Components{get(found->second)});
}

} // namespace

std::optional<language::Components> image_function(const BuiltinCall& call) {
    std::string_view name = call.name;
    // Clang turns the bits of a constant sampler into a sampler by this call.
    if (name == "__translate_sampler_initializer") {
        return call.components(0);
    }
    if (consume(name, "read_image")) {
        return read_image(call, name);
    }
    if (consume(name, "write_image")) {
        return write_image(call, name);
    }
    return consume(name, "get_image_") ? query_image(call, name) : std::nullopt;
}

} // namespace stagesim::isa::opencl
