#include "sim/inputs/recipe.hpp"
#include "sim/inputs/scalar.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::sim::inputs {
namespace {

using ParameterKind = isa::Parameter::Kind;

void check_numbers(const isa::Parameter& parameter, const detail::NumberType& numbers) {
    const isa::ElementType element = element_of(parameter);
    if (parameter.kind == ParameterKind::scalar) {
        throw Error("it takes a number, not a vector, a span or a buffer");
    }
    if (parameter.kind == ParameterKind::local_buffer) {
        throw Error("it points to local memory: give its number of elements as \"local:N\"");
    }
    const isa::Type type = element.fields[0].type;
    const bool is_typed = numbers.bytes > 1 && isa::size_of(type) > 1 && is_uniform(element);
    const bool is_other_type = numbers.bytes != isa::size_of(type) || numbers.is_float != isa::is_float(type);
    const bool is_half_bits = type == isa::Type::f16 && numbers.bytes == isa::size_of(type);
    if (is_typed && is_other_type && !is_half_bits) {
        throw Error(fmt::format("it takes {}, not {}-bit {}", element.name, 8 * numbers.bytes,
                                numbers.is_float ? "floats" : "integers"));
    }
}

Recipe recipe_for(const isa::Parameter& parameter, const std::string& text) {
    return parse_argument(parameter, text);
}

Recipe recipe_for(const isa::Parameter& parameter, const detail::DevicePointer& pointer) {
    check_numbers(parameter, pointer.numbers);
    if (parameter.kind == ParameterKind::aggregate) {
        throw Error("it takes its value from the host: give a span of one element");
    }
    return {.address = pointer.address};
}

Recipe recipe_for(const isa::Parameter& parameter, const detail::CallerMemory& memory) {
    check_numbers(parameter, memory.numbers);
    const isa::ElementType element = element_of(parameter);
    const std::size_t bytes = memory.bytes.size();
    if (parameter.kind == ParameterKind::aggregate ? bytes != element.bytes : bytes % element.bytes != 0) {
        throw Error(fmt::format("{} bytes do not suit {}, which has {}", bytes, element.name, element.bytes));
    }
    if (memory.is_writable && bytes > 0 && parameter.kind == ParameterKind::buffer) {
        return {.bytes = bytes, .borrowed = std::span(const_cast<std::byte*>(memory.bytes.data()), bytes)};
    }
    // Const memory is copied, since a kernel can cast const away. So is an argument passed by value.
    return {.bytes = bytes, .fill = [memory](std::span<std::byte> copy) {
                std::ranges::copy(memory.bytes, copy.begin());
            }};
}

} // namespace

Recipe given_recipe(const isa::Parameter& parameter, const Argument& argument) {
    const auto* const text = std::get_if<std::string>(&argument.value());
    try {
        return std::visit([&](const auto& value) { return recipe_for(parameter, value); }, argument.value());
    } catch (const Error& error) {
        throw Error(fmt::format("argument {}{}: {}", parameter.name, text != nullptr ? "=" + *text : "",
                                error.what()));
    }
}

} // namespace stagesim::sim::inputs
