#include "sim/inputs/recipe_book.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/inputs/patterns.hpp"
#include "sim/inputs/scalar.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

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

Recipe given_recipe(const isa::Parameter& parameter, const Argument& argument) {
    const auto* const text = std::get_if<std::string>(&argument.value());
    try {
        return std::visit([&](const auto& value) { return recipe_for(parameter, value); }, argument.value());
    } catch (const Error& error) {
        throw Error(fmt::format("argument {}{}: {}", parameter.name, text != nullptr ? "=" + *text : "",
                                error.what()));
    }
}

/// Room for many elements per work-item, without making a large launch need gigabytes.
std::uint64_t default_elements(const isa::Program& program, const isa::Parameter& parameter,
                               const Launch& launch) {
    constexpr std::uint64_t local_bytes = 8 << 10;
    constexpr std::uint64_t constant_bytes = 64 << 10;
    constexpr std::uint64_t least_bytes = 1 << 20;
    constexpr std::uint64_t ample_bytes = 64 << 20;
    constexpr std::uint64_t ample_per_item = 64;
    const std::uint64_t size = element_of(parameter).bytes;
    if (parameter.kind == ParameterKind::local_buffer) {
        return std::max(local_bytes / size, launch.local.count());
    }
    const bool is_member = std::ranges::count(program.parameters, parameter.name, &isa::Parameter::name) == 0;
    if (!is_member && program.arrays[parameter.array].space == isa::Space::constant) {
        return std::max<std::uint64_t>(constant_bytes / size, 1);
    }
    const std::uint64_t items = launch.global.count();
    return std::max(std::clamp(ample_per_item * items, least_bytes / size, ample_bytes / size), 2 * items);
}

/// Gives each parameter its recipe, and remembers which got defaults and which lack a value.
class RecipeBook {
public:
    RecipeBook(const isa::Program& program, std::span<const isa::Parameter> slots, const Launch& launch)
        : program_(program), slots_(slots), launch_(launch) {}

    Recipe choose(std::size_t position, const Arguments& arguments, const LaunchFile* launch_file) {
        const isa::Parameter& parameter = slots_[position];
        if (const auto given = arguments.find(parameter.name); given != arguments.end()) {
            return given_recipe(parameter, given->second);
        }
        if (launch_file != nullptr) {
            return launch_file_recipe(*launch_file, program_.name, slots_, position);
        }
        if (!parameter.default_argument.empty()) {
            return given_recipe(parameter, parameter.default_argument);
        }
        if (parameter.kind == ParameterKind::scalar || parameter.kind == ParameterKind::aggregate) {
            const auto setting = missing_.empty() ? isa::Setting::argument : isa::Setting::further_argument;
            missing_.push_back(
                fmt::format("{} {}=<{}>", isa::name_of(setting), parameter.name, parameter.element.name));
            return {};
        }
        const isa::ElementType element = element_of(parameter);
        const std::uint64_t count = default_elements(program_, parameter, launch_);
        defaults_.push_back(fmt::format("{} ({} x {})", parameter.name, count, element.name));
        // Each buffer counts from a different number, so that mixing two up shows. None starts at zero, to
        // avoid dividing by it.
        return {.bytes = count * element.bytes, .fill = [=](std::span<std::byte> memory) {
                    fill_counting(memory, element, position + 1);
                }};
    }

    void refuse_gaps() const {
        if (!missing_.empty()) {
            throw Error(fmt::format("{} needs {}: add {}", program_.name,
                                    missing_.size() == 1 ? "a value" : "values", fmt::join(missing_, " ")));
        }
    }

    std::vector<std::string> notes() const {
        std::vector<std::string> notes;
        if (!defaults_.empty()) {
            notes.push_back(
                fmt::format("Default buffers of distinct values stand in for {}. Give the real sizes "
                            "with {}, or an overrun may go unseen.",
                            fmt::join(defaults_, ", "), isa::name_of(isa::Setting::argument)));
        }
        for (const isa::Array& array : program_.arrays) {
            if (array.storage == isa::Array::Storage::dynamic_local && launch_.dynamic_local_bytes == 0) {
                notes.push_back(fmt::format("{} is empty: give its size with {}.", array.name,
                                            isa::name_of(isa::Setting::dynamic_local_bytes)));
            }
        }
        return notes;
    }

private:
    const isa::Program& program_;
    std::span<const isa::Parameter> slots_;
    const Launch& launch_;
    std::vector<std::string> missing_;
    std::vector<std::string> defaults_;
};

} // namespace

Recipes choose_recipes(const isa::Program& program, std::span<const isa::Parameter> slots,
                       const Launch& launch, const Arguments& arguments, const LaunchFile* launch_file) {
    RecipeBook book(program, slots, launch);
    Recipes chosen;
    for (std::size_t position = 0; position < slots.size(); ++position) {
        chosen.recipes.push_back(book.choose(position, arguments, launch_file));
    }
    book.refuse_gaps();
    chosen.notes = book.notes();
    return chosen;
}

} // namespace stagesim::sim::inputs
