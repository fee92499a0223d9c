// Shows that the address sanitizer sees into a wavefront's fiber: the executor is told of a buffer that is
// larger than its allocation.
#include "sim/trials/check.hpp"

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
    stagesim::sim::trials::check_launch(kernel.program(),
                                        {{{items}, {items}}, {{.memory = {memory.data(), bytes}}}}, {});
}
