// Shows that the address sanitizer sees into a work-group's fiber: the executor is told of a buffer that is
// larger than its allocation.
#include "sim/trials/check.hpp"
#include "tests/support/hand_launch.hpp"

#include <stagesim/dsl.hpp>

#include <vector>

using namespace stagesim::dsl;

STAGESIM_KERNEL(fill, Global<int> out) {
    out[global_id(0)] = 1;
}

int main() {
    constexpr std::size_t items = 128;
    constexpr std::size_t bytes = items * sizeof(int);
    std::vector<std::byte> memory(bytes / 2);
    const stagesim::Kernel kernel = fill;
    const stagesim::test_support::HandLaunch launch(kernel.program(), {{items}, {items}},
                                                    {{memory.data(), bytes}});
    stagesim::sim::trials::check_launch(kernel.program(), launch.invocation, {});
}
