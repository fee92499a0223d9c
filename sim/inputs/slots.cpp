#include "sim/inputs/slots.hpp"

#include <stagesim/error.hpp>

#include <charconv>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace stagesim::sim::inputs {
namespace {

/// The name without the members and indices at its end.
std::string_view head_of(std::string_view name) {
    return name.substr(0, name.find_first_of(".["));
}

bool is_parameter(const isa::Program& program, std::string_view name) {
    return std::ranges::count(program.parameters, name, &isa::Parameter::name) > 0;
}

/// The parameter that a number such as "2" stands for; null for any other name.
const isa::Parameter* parameter_at(const isa::Program& program, std::string_view name) {
    std::size_t position = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), position);
    const bool is_position =
        error == std::errc{} && end == name.data() + name.size() && position < program.parameters.size();
    return is_position ? &program.parameters[position] : nullptr;
}

bool is_variable(const isa::Array& array) {
    return isa::is_in_device_memory(array) && array.storage == isa::Array::Storage::declared;
}

const std::string& qualified_name(const isa::Array& variable) {
    return variable.as_parameter ? variable.as_parameter->name : variable.name;
}

/// The plain name if that is clear, and else one with the namespaces.
std::string variable_spelling(const isa::Program& program, const isa::Array& variable) {
    const auto is_namesake = [&](const isa::Array& other) {
        return is_variable(other) && other.name == variable.name;
    };
    if (!is_parameter(program, variable.name) && std::ranges::count_if(program.arrays, is_namesake) == 1) {
        return variable.name;
    }
    return qualified_name(variable) == variable.name ? "::" + variable.name : qualified_name(variable);
}

} // namespace

Slots::Slots(const isa::Program& program, const Arguments& arguments)
    : all(argument_slots(program, arguments)), first_variable(all.size()) {
    for (isa::ArrayId id = 0; id < program.arrays.size(); ++id) {
        if (!program.arrays[id].as_parameter) {
            continue;
        }
        isa::Parameter variable = *program.arrays[id].as_parameter;
        variable.name = variable_spelling(program, program.arrays[id]);
        const bool is_pointer = variable.members.size() == 1 && variable.members.front().name.empty();
        if (!is_pointer && !is_given_by_members(variable, arguments)) {
            all.push_back(std::move(variable));
            places.push_back({id});
            continue;
        }
        for (isa::Parameter& member : variable.members) {
            member.name = variable.name + member.name;
            places.push_back({id, member.kind == isa::Parameter::Kind::buffer});
            all.push_back(std::move(member));
        }
    }
}

bool is_given_by_members(const isa::Parameter& parameter, const Arguments& arguments) {
    return !parameter.members.empty() && !arguments.contains(parameter.name);
}

std::vector<isa::Parameter> argument_slots(const isa::Program& program, const Arguments& arguments) {
    std::vector<isa::Parameter> slots;
    for (const isa::Parameter& parameter : program.parameters) {
        if (is_given_by_members(parameter, arguments)) {
            slots.insert(slots.end(), parameter.members.begin(), parameter.members.end());
        } else {
            slots.push_back(parameter);
        }
    }
    return slots;
}

std::optional<isa::ArrayId> find_variable(const isa::Program& program, std::string_view name) {
    std::vector<isa::ArrayId> matches;
    std::vector<std::string> spellings;
    for (isa::ArrayId id = 0; id < program.arrays.size(); ++id) {
        const isa::Array& array = program.arrays[id];
        const std::string from_root = "::" + qualified_name(array);
        if (is_variable(array) &&
            (name.starts_with("::") ? from_root == name : from_root.ends_with(fmt::format("::{}", name)))) {
            matches.push_back(id);
            spellings.push_back(variable_spelling(program, array));
        }
    }
    if (matches.size() > 1) {
        const bool are_alike = std::ranges::count(spellings, spellings.front()) == std::ssize(spellings);
        throw Error(fmt::format("{} uses several variables named '{}': {}", program.name, name,
                                are_alike ? "rename all but one"
                                          : fmt::format("choose one of {}", fmt::join(spellings, ", "))));
    }
    return matches.empty() ? std::nullopt : std::optional(matches.front());
}

std::string slot_spelling(const isa::Program& program, std::string_view name) {
    const std::string_view head = head_of(name);
    if (const isa::Parameter* const parameter = parameter_at(program, head)) {
        return parameter->name + std::string(name.substr(head.size()));
    }
    const std::optional<isa::ArrayId> variable =
        is_parameter(program, head) ? std::nullopt : find_variable(program, head);
    if (!variable) {
        return std::string(name);
    }
    if (!program.arrays[*variable].as_parameter) {
        throw Error(
            fmt::format("{} is const, so no argument can stand for it: change it in the source", head));
    }
    return variable_spelling(program, program.arrays[*variable]).append(name.substr(head.size()));
}

bool is_part_of(std::string_view name, std::string_view whole) {
    return name.starts_with(whole) &&
           (name.size() == whole.size() || name[whole.size()] == '.' || name[whole.size()] == '[');
}

bool takes_argument(const isa::Program& program, std::string_view name) {
    return is_parameter(program, head_of(name)) || parameter_at(program, head_of(name)) != nullptr ||
           find_variable(program, head_of(name));
}

std::size_t slot_position(const isa::Program& program, std::span<const isa::Parameter> slots,
                          std::string_view name) {
    const auto found = std::ranges::find(slots, slot_spelling(program, name), &isa::Parameter::name);
    if (found != slots.end()) {
        return found - slots.begin();
    }
    std::vector<std::string_view> names(slots.size());
    std::ranges::transform(slots, names.begin(), &isa::Parameter::name);
    throw Error(fmt::format("{} has no parameter named '{}': it takes ({})", program.name, name,
                            fmt::join(names, ", ")));
}

} // namespace stagesim::sim::inputs
