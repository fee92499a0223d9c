#pragma once

#include "sim/inputs/recipe.hpp"
#include "sim/inputs/slots.hpp"

// PTX does not say what a pointer leads to, or what an integer's bits mean. There the argument says it.
namespace stagesim::sim::inputs {

/// The element that a word from "i8" to "f64" names. That of "bf16" is 16 bits with this name.
std::optional<isa::ElementType> find_element(std::string_view word);
bool is_bfloat(const isa::ElementType& element);
/// The element that an argument such as "iota:f32:8" names, or that a NumPy file has.
std::optional<isa::ElementType> element_of_contents(std::string_view text);

/// Makes a recipe for floats into one for the same numbers as bfloat16.
Recipe as_bfloats(Recipe floats);

/// Gives each opaque slot the type that its argument shows. Returns the slots of 64-bit integers that have
/// become buffers.
std::vector<std::size_t> take_types(const isa::Program& program, Slots& slots, const Arguments& arguments);

} // namespace stagesim::sim::inputs
