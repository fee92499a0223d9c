#pragma once

#include "isa/program/builder.hpp"
#include "sim/inputs/inputs.hpp"

#include <algorithm>

// Programs that are no more than a list of parameters.
namespace stagesim::tests {

using Kind = isa::Parameter::Kind;

inline const isa::ElementType char_type = isa::element_type(isa::Type::i8);
inline const isa::ElementType uchar_type = isa::element_type(isa::Type::i8, true);
inline const isa::ElementType int_type = isa::element_type(isa::Type::i32);
inline const isa::ElementType uint_type = isa::element_type(isa::Type::i32, true);
inline const isa::ElementType half_type = isa::element_type(isa::Type::f16);
inline const isa::ElementType float_type = isa::element_type(isa::Type::f32);
inline const isa::ElementType float2_type = isa::element_type(isa::Type::f32, false, 2);
inline const isa::ElementType float3_type = isa::element_type(isa::Type::f32, false, 3);
/// struct { uchar tag; float weight; }
inline const isa::ElementType tagged_type{
    "Tagged", 8, {{isa::Type::i8, true, 0}, {isa::Type::f32, false, 4}}};

inline isa::Program signature(const std::vector<isa::Parameter>& parameters) {
    isa::Program program{.name = "kernel"};
    isa::Builder builder(program);
    for (const isa::Parameter& parameter : parameters) {
        if (parameter.kind == Kind::scalar) {
            builder.add_scalar_parameter(parameter.name, parameter.element);
        } else {
            const auto space = parameter.kind == Kind::local_buffer ? isa::Space::local : isa::Space::global;
            builder.add_array_parameter(parameter.name, parameter.kind, space, parameter.element);
        }
    }
    return program;
}

inline constexpr Launch small_launch{.global = {64}, .local = {32}};

template <class Scalar>
std::vector<Scalar> scalars(std::span<const std::byte> memory) {
    std::vector<Scalar> values(memory.size() / sizeof(Scalar));
    std::ranges::copy(memory, std::as_writable_bytes(std::span(values)).begin());
    return values;
}

} // namespace stagesim::tests
