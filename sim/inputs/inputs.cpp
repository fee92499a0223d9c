#include "sim/inputs/inputs.hpp"

#include "sim/inputs/patterns.hpp"
#include "sim/inputs/scalar.hpp"
#include "sim/launch/validate.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sys/mman.h>

#include <algorithm>

namespace stagesim::sim::inputs {
namespace {

using ParameterKind = isa::Parameter::Kind;

Recipe caller_recipe(const isa::Parameter& parameter, const detail::CallerMemory& memory) {
    const isa::ElementType element = element_of(parameter);
    if (parameter.kind == ParameterKind::scalar) {
        throw Error("it takes a number, not a vector or span");
    }
    if (parameter.kind == ParameterKind::local_buffer) {
        throw Error("it points to local memory: give its number of elements as \"local:N\"");
    }
    const isa::Type type = element.fields[0].type;
    const bool is_typed = memory.number_bytes > 1 && isa::size_of(type) > 1 && is_uniform(element);
    const bool is_other_type =
        memory.number_bytes != isa::size_of(type) || memory.is_float != isa::is_float(type);
    const bool is_half_bits = type == isa::Type::f16 && memory.number_bytes == isa::size_of(type);
    if (is_typed && is_other_type && !is_half_bits) {
        throw Error(fmt::format("it takes {}, not {}-bit {}", element.name, 8 * memory.number_bytes,
                                memory.is_float ? "floats" : "integers"));
    }
    const std::size_t bytes = memory.bytes.size();
    if (parameter.kind == ParameterKind::aggregate ? bytes != element.bytes : bytes % element.bytes != 0) {
        throw Error(fmt::format("{} bytes do not suit {}, which has {}", bytes, element.name, element.bytes));
    }
    if (memory.is_writable && bytes > 0) {
        return {.bytes = bytes, .borrowed = std::span(const_cast<std::byte*>(memory.bytes.data()), bytes)};
    }
    // A kernel can cast const away, so it gets a copy.
    return {.bytes = bytes, .fill = [memory](std::span<std::byte> copy) {
                std::ranges::copy(memory.bytes, copy.begin());
            }};
}

Recipe given_recipe(const isa::Parameter& parameter, const Argument& argument) {
    const auto* const text = std::get_if<std::string>(&argument.value());
    try {
        return text != nullptr ? parse_argument(parameter, *text)
                               : caller_recipe(parameter, std::get<detail::CallerMemory>(argument.value()));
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
    if (program.arrays[parameter.array].space == isa::Space::constant) {
        return std::max<std::uint64_t>(constant_bytes / size, 1);
    }
    const std::uint64_t items = launch.global.count();
    return std::max(std::clamp(ample_per_item * items, least_bytes / size, ample_bytes / size), 2 * items);
}

/// Gives each parameter its recipe, and remembers the defaults and the gaps.
class RecipeBook {
public:
    RecipeBook(const isa::Program& program, const Launch& launch) : program_(program), launch_(launch) {}

    Recipe choose(std::size_t position, const Arguments& arguments, const LaunchFile* launch_file) {
        const isa::Parameter& parameter = program_.parameters[position];
        if (const auto given = arguments.find(parameter.name); given != arguments.end()) {
            return given_recipe(parameter, given->second);
        }
        if (launch_file != nullptr) {
            return launch_file_recipe(*launch_file, program_, position);
        }
        if (!parameter.default_argument.empty()) {
            return given_recipe(parameter, parameter.default_argument);
        }
        if (parameter.kind == ParameterKind::scalar || parameter.kind == ParameterKind::aggregate) {
            missing_.push_back(fmt::format("--arg {}=<{}>", parameter.name, parameter.element.name));
            return {};
        }
        const isa::ElementType element = element_of(parameter);
        const std::uint64_t count = default_elements(program_, parameter, launch_);
        defaults_.push_back(fmt::format("{} ({} x {})", parameter.name, count, element.name));
        // Each buffer starts elsewhere, so that mixing two up shows, and none at zero, which would not
        // divide.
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
                            "with --arg, or an overrun may go unseen.",
                            fmt::join(defaults_, ", ")));
        }
        for (const isa::Array& array : program_.arrays) {
            if (array.storage == isa::Array::Storage::dynamic_local && launch_.dynamic_local_bytes == 0) {
                notes.push_back(fmt::format("{} is empty: give its size with --shared BYTES.", array.name));
            }
        }
        return notes;
    }

private:
    const isa::Program& program_;
    const Launch& launch_;
    std::vector<std::string> missing_;
    std::vector<std::string> defaults_;
};

void refuse_excess(const isa::Program& program, const std::vector<Recipe>& recipes, const Limits& limits) {
    std::uint64_t room = limits.buffer_bytes;
    for (std::size_t position = 0; position < recipes.size(); ++position) {
        if (recipes[position].bytes > room) {
            throw Error(
                fmt::format("with the {} bytes of {}, the buffers pass the limit of {} bytes: raise it "
                            "with --max-buffer-bytes",
                            recipes[position].bytes, program.parameters[position].name, limits.buffer_bytes));
        }
        room -= recipes[position].bytes;
    }
}

void refuse_overlap(const isa::Program& program, const std::vector<Recipe>& recipes) {
    const auto ends_before = [](std::span<std::byte> a, std::span<std::byte> b) {
        return std::less_equal<>()(a.data() + a.size(), b.data());
    };
    for (std::size_t second = 0; second < recipes.size(); ++second) {
        for (std::size_t first = 0; first < second; ++first) {
            const auto& a = recipes[first].borrowed;
            const auto& b = recipes[second].borrowed;
            if (a && b && !ends_before(*a, *b) && !ends_before(*b, *a)) {
                throw Error(fmt::format("the arguments {} and {} overlap: give each its own memory",
                                        program.parameters[first].name, program.parameters[second].name));
            }
        }
    }
}

/// Faulting a large buffer in page by page takes longer than filling it.
void ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = 2 << 20;
    if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
        madvise(memory, bytes - bytes % huge_page, MADV_HUGEPAGE);
    }
#endif
}

} // namespace

Inputs::Inputs(const isa::Program& program, const Launch& launch, const Arguments& arguments,
               const Limits& limits, const LaunchFile* launch_file)
    : invocation_{.launch = launch} {
    launch::validate(launch, limits);
    for (const auto& [name, argument] : arguments) {
        parameter_position(program, name);
    }
    RecipeBook book(program, launch);
    std::vector<Recipe> recipes;
    recipes.reserve(program.parameters.size());
    for (std::size_t position = 0; position < program.parameters.size(); ++position) {
        recipes.push_back(book.choose(position, arguments, launch_file));
    }
    book.refuse_gaps();
    refuse_excess(program, recipes, limits);
    refuse_overlap(program, recipes);
    notes_ = book.notes();

    for (std::size_t position = 0; position < recipes.size(); ++position) {
        const Recipe& recipe = recipes[position];
        launch::Binding& binding = invocation_.arguments.emplace_back();
        if (program.parameters[position].kind == ParameterKind::scalar) {
            binding.bits = recipe.bits;
        } else if (program.parameters[position].kind == ParameterKind::local_buffer) {
            binding.local_bytes = recipe.bytes;
        } else {
            binding.memory = recipe.borrowed ? *recipe.borrowed : allocate_zeros(recipe.bytes);
        }
        if (recipe.fill && !binding.memory.empty()) {
            recipe.fill(binding.memory);
        }
    }
}

Inputs::Inputs(const launch::Invocation& original) : invocation_(original) {
    for (launch::Binding& binding : invocation_.arguments) {
        if (const std::span<std::byte> source = binding.memory; source.data() != nullptr) {
            binding.memory = allocate_zeros(source.size());
            std::ranges::copy(source, binding.memory.begin());
        }
    }
}

std::span<std::byte> Inputs::allocate_zeros(std::uint64_t bytes) {
    // With calloc, a large buffer of zeros costs nothing until the kernel touches it.
    auto* const memory = static_cast<std::byte*>(std::calloc(std::max<std::uint64_t>(bytes, 1), 1));
    allocations_.emplace_back(memory);
    if (memory == nullptr) {
        throw Error(
            fmt::format("this machine has no room for a buffer of {} bytes: use a smaller one", bytes));
    }
    ask_for_huge_pages(memory, bytes);
    return {memory, bytes};
}

std::size_t parameter_position(const isa::Program& program, std::string_view name) {
    const auto found = std::ranges::find(program.parameters, name, &isa::Parameter::name);
    if (found != program.parameters.end()) {
        return found - program.parameters.begin();
    }
    std::vector<std::string_view> names(program.parameters.size());
    std::ranges::transform(program.parameters, names.begin(), &isa::Parameter::name);
    throw Error(fmt::format("{} has no parameter named '{}': it takes ({})", program.name, name,
                            fmt::join(names, ", ")));
}

} // namespace stagesim::sim::inputs
