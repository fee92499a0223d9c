#pragma once

#include "isa/program/program.hpp"

namespace stagesim::lowering_test {

/// A kernel without races or faults, full of what the passes look for: loops of every kind, branches, jumps
/// into loops, guards, divisions, and neighbouring accesses to every space.
isa::Program random_program(unsigned seed);

} // namespace stagesim::lowering_test
