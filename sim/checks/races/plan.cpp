#include "sim/checks/races/plan.hpp"

#include <algorithm>

namespace stagesim::sim::checks {

Plan::Plan(const CheckedLaunch& launch) {
    const bool stages_tiles =
        std::ranges::any_of(launch.instructions, [](const isa::Instruction* instruction) {
            return isa::moves_core_rows(*instruction) ||
                   isa::has_trait(instruction->opcode, isa::Trait::sees_layout);
        });
    for (const launch::BoundArray& bound : launch.space.arrays()) {
        const isa::Array& array = *bound.declaration;
        // Cells start at a word even for byte arrays, which are often accessed through wider pointers. The
        // first narrower access causes a restart with smaller cells, which is cheap.
        constexpr unsigned word_bytes = 4;
        const unsigned guess =
            stages_tiles && bound.space == isa::Space::local
                ? isa::core_row_bytes
                : std::clamp(array.element.bytes & (0U - array.element.bytes), word_bytes, 4 * word_bytes);
        arrays.push_back({.cell_shift = static_cast<unsigned>(std::countr_zero(guess))});
    }
}

bool Plan::has_exact_array() const {
    return std::ranges::any_of(arrays,
                               [](const ArrayPlan& array) { return array.level == WatchLevel::exact; });
}

} // namespace stagesim::sim::checks
