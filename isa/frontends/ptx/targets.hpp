#pragma once

#include "isa/frontends/ptx/syntax.hpp"

namespace stagesim::isa::ptx {

/// The compute capability, times ten, from which ptxas takes the instruction; 0 if Volta has it.
unsigned first_target(const Mnemonic& mnemonic);

} // namespace stagesim::isa::ptx
