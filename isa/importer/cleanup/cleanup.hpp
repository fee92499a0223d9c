#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa {

/// Removes what translation added and the source does not say: moves, casts, empty blocks, unused values. It
/// also finds each access's space where the pointer shows it. No access, barrier or division goes or moves.
void clean_up(Program& program);

} // namespace stagesim::isa
