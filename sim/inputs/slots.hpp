#pragma once

#include "isa/program/program.hpp"

#include <stagesim/arguments.hpp>

#include <span>

// A slot takes one argument. It is a parameter, a variable, or a member of either if that holds pointers.
namespace stagesim::sim::inputs {

/// Where the slot of a variable puts its value.
struct VariablePlace {
    isa::ArrayId array = 0;
    /// The slot is a pointer within the variable, so its buffer lies elsewhere.
    bool is_pointer = false;
    /// The variable's present value will do, if no argument gives another.
    bool has_value = true;
};

/// The slots of the parameters, followed by those of the variables.
struct Slots {
    Slots(const isa::Program& program, const Arguments& arguments);

    /// Null for the slot of a parameter.
    const VariablePlace* place(std::size_t slot) const {
        return slot < first_variable ? nullptr : &places[slot - first_variable];
    }

    std::vector<isa::Parameter> all;
    std::size_t first_variable = 0;
    std::vector<VariablePlace> places;
};

/// Whether each of the struct's members has a slot: it holds pointers, and is not among the arguments.
bool is_given_by_members(const isa::Parameter& parameter, const Arguments& arguments);

/// The slots of the parameters alone.
std::vector<isa::Parameter> argument_slots(const isa::Program& program, const Arguments& arguments = {});

/// The variable in global or constant memory that the name means. Namespaces may be left out, and if it then
/// fits several, this throws an Error that lists them.
std::optional<isa::ArrayId> find_variable(const isa::Program& program, std::string_view name);

/// The name of an argument as its slot spells it. They differ in the namespaces of a variable, and where a
/// position stands for a parameter.
std::string slot_spelling(const isa::Program& program, std::string_view name);

/// Whether `name` is `whole`, or a member or an element of it at any depth.
bool is_part_of(std::string_view name, std::string_view whole);

/// Whether the name is that of a parameter or a variable, or of a part of one.
bool takes_argument(const isa::Program& program, std::string_view name);

/// A slot's position. Throws an Error that lists the slots if none has this name.
std::size_t slot_position(const isa::Program& program, std::span<const isa::Parameter> slots,
                          std::string_view name);

} // namespace stagesim::sim::inputs
