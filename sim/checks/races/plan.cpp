#include "sim/checks/races/plan.hpp"

#include <algorithm>

namespace stagesim::sim::checks {

Plan::Plan(const launch::AddressSpace& space) {
    for (const launch::BoundArray& bound : space.arrays()) {
        const isa::Array& array = *bound.declaration;
        // Cells start at a word even for byte arrays, which are often accessed through wider pointers. The
        // first narrower access causes a restart with smaller cells, which is cheap.
        constexpr unsigned word_bytes = 4;
        const unsigned guess =
            std::clamp(array.element.bytes & (0U - array.element.bytes), word_bytes, 4 * word_bytes);
        arrays.push_back({.cell_shift = static_cast<unsigned>(std::countr_zero(guess))});
    }
}

bool Plan::has_exact_array() const {
    return std::ranges::any_of(arrays,
                               [](const ArrayPlan& array) { return array.level == WatchLevel::exact; });
}

} // namespace stagesim::sim::checks
