#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa::exporting {

/// How the whole program uses one register.
struct RegisterUses {
    unsigned writes = 0;
    unsigned reads = 0;
    BlockId first_block = ~BlockId{0};
    BlockId last_block = 0;
    /// The instruction set keeps no signs, but C needs them: unsigned arithmetic wraps, and signed must not.
    /// This is set for what feeds an unsigned operation, a bit trick or an unsigned buffer.
    bool wraps = false;
    bool is_event = false;
};

std::vector<RegisterUses> register_uses(const Program& program);

} // namespace stagesim::isa::exporting
