#pragma once

#include "isa/program/program.hpp"

#include <span>

namespace stagesim::sim::inputs {

/// The type's name as OpenCL C spells it: "uint", "float".
std::string type_name(const isa::Field& field);

/// The bits of a number written as in C. With `is_hex`, integers are hexadecimal even without "0x".
/// Throws an Error if the text is no number or does not fit the field's type.
std::uint64_t parse_scalar(std::string_view text, const isa::Field& field, bool is_hex = false);

/// The number that `parse_scalar` would read back; floats keep six digits, as C's %g does.
std::string scalar_text(std::uint64_t bits, const isa::Field& field, bool is_hex = false);

std::uint64_t load_field(const std::byte* element, const isa::Field& field);
void store_field(std::byte* element, const isa::Field& field, std::uint64_t bits);

/// Whether all of an element's scalars have one type, as a vector's do.
bool is_uniform(const isa::ElementType& element);

/// The same scalars with no padding between them.
isa::ElementType packed(const isa::ElementType& element);

} // namespace stagesim::sim::inputs
