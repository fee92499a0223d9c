#include "sim/inputs/recipe_book.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/inputs/fields.hpp"
#include "sim/inputs/scalar.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace stagesim::sim::inputs {
namespace {

/// Room for many elements per work-item, without making a large launch need gigabytes.
std::uint64_t default_elements(const isa::Program& program, const isa::Parameter& parameter,
                               const Launch& launch) {
    constexpr std::uint64_t constant_bytes = 64 << 10;
    constexpr std::uint64_t least_bytes = 1 << 20;
    constexpr std::uint64_t ample_bytes = 64 << 20;
    constexpr std::uint64_t ample_per_item = 64;
    const std::uint64_t size = element_of(parameter).bytes;
    if (parameter.kind == isa::Parameter::Kind::local_buffer) {
        return std::max(default_local_bytes / size, launch.local.count());
    }
    const bool is_member = std::ranges::count(program.parameters, parameter.name, &isa::Parameter::name) == 0;
    if (!is_member && program.arrays[parameter.array].space == isa::Space::constant) {
        return std::max<std::uint64_t>(constant_bytes / size, 1);
    }
    const std::uint64_t items = launch.global.count();
    return std::max(std::clamp(ample_per_item * items, least_bytes / size, ample_bytes / size), 2 * items);
}

bool takes_pointers_from_memory(const isa::Program& program) {
    return std::ranges::any_of(isa::flatten(program), [](const isa::Instruction* instruction) {
        const bool may_bring_pointer = isa::is_access(*instruction) ||
                                       instruction->opcode == isa::Opcode::to_pointer ||
                                       instruction->opcode == isa::Opcode::bitcast;
        return may_bring_pointer &&
               std::ranges::count(instruction->results, isa::Type::pointer, &isa::Value::type) > 0;
    });
}

/// An array variable is memory of a fixed size, and no pointer. Like cudaMemcpyToSymbol, this copies into it.
Recipe into_array(Recipe recipe, const isa::Parameter& slot, const isa::Array& array) {
    if (recipe.address || !recipe.target.empty() || recipe.skipped != 0 || recipe.is_unwritten ||
        recipe.permission != memory::Permission::read_write) {
        throw Error(
            fmt::format("argument {}: it is an array and no pointer, so give just its contents", slot.name));
    }
    if (recipe.bytes > array.bytes) {
        throw Error(fmt::format("argument {}: it has {} elements, but {} were given", slot.name,
                                array.bytes / slot.element.bytes, recipe.bytes / slot.element.bytes));
    }
    if (!recipe.borrowed.empty()) {
        return {.bytes = recipe.bytes, .fill = [from = recipe.borrowed](std::span<std::byte> memory) {
                    std::ranges::copy(from, memory.begin());
                }};
    }
    return recipe;
}

/// Gives each slot its recipe, and remembers which lack a value.
class RecipeBook {
public:
    RecipeBook(const isa::Program& program, const Slots& slots, const Launch& launch,
               const Arguments& arguments, const LaunchFile* launch_file)
        : program_(program), slots_(slots), launch_(launch), arguments_(arguments),
          launch_file_(launch_file) {}

    Recipe choose(std::size_t position) {
        const isa::Parameter& slot = slots_.all[position];
        const VariablePlace* const place = slots_.place(position);
        const GivenFields fields(slot, arguments_);
        const bool is_buffer =
            slot.kind == isa::Parameter::Kind::buffer || slot.kind == isa::Parameter::Kind::local_buffer;
        if (std::optional<Recipe> whole = whole_recipe(position)) {
            const bool is_array = is_buffer && place != nullptr && !place->is_pointer;
            return is_array ? into_array(std::move(*whole), slot, program_.arrays[place->array])
                            : fields.over(std::move(*whole));
        }
        if (is_buffer) {
            return left_out_recipe(slot, place);
        }
        const bool is_vector = fields.is_empty() && is_uniform(slot.element) &&
                               slot.field_paths == isa::component_paths(slot.field_paths.size());
        const std::vector<std::string> lacking =
            slot.field_paths.empty() || is_vector
                ? std::vector{fmt::format("{}=<{}>", slot.name, slot.element.name)}
                : fields.missing();
        missing_.insert(missing_.end(), lacking.begin(), lacking.end());
        if (place != nullptr && !lacking.empty()) {
            missing_variable_ = program_.arrays[place->array].name;
        }
        return fields.over({});
    }

    void refuse_gaps() const {
        if (missing_.empty()) {
            return;
        }
        const std::string joint = fmt::format(" {} ", isa::name_of(isa::Setting::further_argument));
        throw Error(fmt::format(
            "{} needs {}: add {} {}{}", program_.name, missing_.size() == 1 ? "a value" : "values",
            isa::name_of(isa::Setting::argument), fmt::join(missing_, joint),
            missing_variable_.empty()
                ? ""
                : fmt::format(". The host sets the variable {}, and host code does not run here",
                              missing_variable_)));
    }

private:
    std::optional<Recipe> whole_recipe(std::size_t position) const {
        const isa::Parameter& slot = slots_.all[position];
        if (const auto given = arguments_.find(slot.name); given != arguments_.end()) {
            return given_recipe(slot, given->second);
        }
        if (const VariablePlace* const place = slots_.place(position)) {
            return place->has_value ? std::optional(Recipe{.keeps_value = true}) : std::nullopt;
        }
        if (launch_file_ != nullptr) {
            return launch_file_recipe(*launch_file_, program_.name,
                                      std::span(slots_.all).first(slots_.first_variable), position);
        }
        if (!slot.default_argument.empty()) {
            return given_recipe(slot, slot.default_argument);
        }
        return std::nullopt;
    }

    Recipe left_out_recipe(const isa::Parameter& slot, const VariablePlace* place) const {
        const isa::ElementType element = element_of(slot);
        if (slot.kind == isa::Parameter::Kind::buffer &&
            std::ranges::count(element.fields, isa::Type::pointer, &isa::Field::type) > 0 &&
            takes_pointers_from_memory(program_)) {
            throw Error(fmt::format(
                "{0} holds pointers, which cannot be made up. Build it in a Session of the library, from the "
                "addresses of "
                "its buffers. If the kernel follows only pointers that it has stored, add {1} {0}=zeros:N",
                slot.name, isa::name_of(isa::Setting::argument)));
        }
        const bool is_array = place != nullptr && !place->is_pointer;
        return {.bytes = is_array ? program_.arrays[place->array].bytes
                                  : default_elements(program_, slot, launch_) * element.bytes,
                .is_left_out = true};
    }

    const isa::Program& program_;
    const Slots& slots_;
    const Launch& launch_;
    const Arguments& arguments_;
    const LaunchFile* launch_file_;
    std::vector<std::string> missing_;
    std::string missing_variable_;
};

} // namespace

std::vector<Recipe> choose_recipes(const isa::Program& program, const Slots& slots, const Launch& launch,
                                   const Arguments& arguments, const LaunchFile* launch_file) {
    for (const auto& [name, argument] : arguments) {
        const auto is_within = [&](const isa::Parameter& slot) {
            return is_part_of(name, slot.name) &&
                   (slot.kind == isa::Parameter::Kind::aggregate || !slot.field_paths.empty());
        };
        if (std::ranges::none_of(slots.all, is_within)) {
            slot_position(program, slots.all, name);
        }
    }
    RecipeBook book(program, slots, launch, arguments, launch_file);
    std::vector<Recipe> recipes;
    recipes.reserve(slots.all.size());
    for (std::size_t position = 0; position < slots.all.size(); ++position) {
        recipes.push_back(book.choose(position));
    }
    book.refuse_gaps();
    return recipes;
}

} // namespace stagesim::sim::inputs
