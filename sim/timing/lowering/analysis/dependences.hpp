#pragma once

#include "sim/timing/lowering/analysis/aliasing.hpp"

#include <span>

namespace stagesim::sim::lowering {

/// No instruction moves up past more than this many others, which keeps reordering linear in time.
inline constexpr std::size_t reordering_window = 192;

struct Dependence {
    /// The position of the earlier instruction.
    std::uint32_t on = 0;
    /// True if the earlier instruction's result is needed; false if the two only have to keep their order.
    bool is_data = false;
};

/// The instructions of a block between the moves at its start and the moves and terminator at its end.
std::span<Instruction> body_of(Block& block);

/// For each instruction of a body, the earlier ones that it must follow. An order in memory is listed only
/// within `reordering_window`.
std::vector<std::vector<Dependence>> find_dependences(std::span<const Instruction> body,
                                                      const Aliasing& aliasing);

/// Puts the instruction at `order[n]` in place n.
void reorder(std::span<Instruction> body, const std::vector<std::uint32_t>& order);

} // namespace stagesim::sim::lowering
