#pragma once

#include "isa/export/writer.hpp"

// Turns byte addresses back into C's subscripts where the types allow it, and into casts elsewhere.
namespace stagesim::isa::exporting {

Term constant_address(Writer& writer, std::uint64_t address);
Term element_address(Writer& writer, const Instruction& instruction);

/// Writes the pointer as a single expression, with a cast unless it already points to `target`.
Term pointer_as(Syntax& syntax, Term pointer, const Target& target);
Term pointer_to(Syntax& syntax, const Term& pointer, const CType& element);
Term plain_pointer(Syntax& syntax, const Term& pointer);
Term moved_by_bytes(Syntax& syntax, const Term& pointer, std::int64_t bytes);

void write_load(Writer& writer, const Instruction& load);
void write_store(Writer& writer, const Instruction& store);
/// Makes a variable for a vector, whose components are these registers.
void define_components(Writer& writer, const std::vector<Value>& results, const Term& value);

} // namespace stagesim::isa::exporting
