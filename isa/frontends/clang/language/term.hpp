#pragma once

#include "isa/frontends/clang/language/language.hpp"
#include "isa/program/term.hpp"

namespace stagesim::isa::language {

using isa::compute;
using isa::integer_of_bits;
using isa::Term;

/// The float opcode with this name, if any. Opcodes such as `sin` and `floor` are named as in C.
std::optional<Opcode> float_opcode_named(std::string_view name);

/// Emits an opcode with all of `operands`, of which there are one or two.
Term apply_to_all(Opcode opcode, const std::vector<Term>& operands, Attributes attributes = {});

/// One component of each of a call's arguments. A scalar argument goes with every component.
std::vector<Term> component_terms(Builder& builder, const Call& call, std::size_t component, bool is_signed);

/// The same bits, cut into components of other types, as a cast between vectors gives them.
Components reinterpret(Builder& builder, const Components& source, const std::vector<Type>& targets);

} // namespace stagesim::isa::language
