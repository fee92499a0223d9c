#pragma once

#include "isa/frontends/dsl/recording.hpp"

// Converts the DSL's types and names to those of the instruction set.
namespace stagesim::dsl::detail {

isa::Type register_type(Scalar scalar);
bool is_signed(Scalar scalar);
isa::ElementType element_type(const Element& element);

/// The opcode called `name`, or its signed, unsigned or float form for that type.
isa::Opcode opcode_for(std::string_view name, Scalar scalar = Scalar::i32);
isa::Attributes attributes_for(const Options& options, Scalar scalar);

/// Makes a constant of the given type. Fails if the conversion would change the number's value.
isa::Value constant_value(const Recording& recording, long double number, Scalar scalar);
isa::Value convert_scalar(Recording& recording, isa::Value value, Scalar from, Scalar to, Rounding rounding);

isa::MatrixProduct product_for(const MatrixProduct& product);

} // namespace stagesim::dsl::detail
