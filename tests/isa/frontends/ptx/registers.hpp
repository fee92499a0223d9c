#pragma once

#include "isa/frontends/ptx/translate.hpp"

namespace stagesim::isa::ptx::test {

/// Adds r0 to r3 (32 bits), d0 to d3 (64 bits), the floats f0 to f3, the predicates p0 to p3 and the pointers
/// a0 to a3.
inline Bindings add_registers(Program& program) {
    const std::pair<char, Type> banks[] = {
        {'r', Type::i32}, {'d', Type::i64}, {'f', Type::f32}, {'p', Type::predicate}, {'a', Type::pointer}};
    Bindings bindings;
    for (const auto& [letter, type] : banks) {
        for (const char digit : {'0', '1', '2', '3'}) {
            bindings[{letter, digit}] = {program.add_register(type)};
        }
    }
    return bindings;
}

} // namespace stagesim::isa::ptx::test
