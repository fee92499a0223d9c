#include "sim/launch/cuda_limits.hpp"

#include "isa/program/setting_names.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::sim::launch {
namespace {

// The largest figures of any compute capability.
constexpr std::uint64_t kib = 1024;
constexpr Extent largest_grid{2'147'483'647, 65'535, 65'535};
constexpr std::uint64_t deepest_block = 64;
constexpr std::uint64_t most_static_shared_bytes = 48 * kib;
constexpr std::uint64_t most_shared_bytes = 227 * kib;
constexpr std::uint64_t most_parameter_bytes = 32'764;
constexpr std::uint64_t most_thread_bytes = 512 * kib;

void require_at_most(std::uint64_t most, std::uint64_t needed, std::string_view what,
                     std::string_view remedy) {
    if (needed > most) {
        throw Error(
            fmt::format("CUDA allows at most {} {}, and this launch has {}; {}", most, what, needed, remedy));
    }
}

} // namespace

void validate_cuda_limits(const isa::Program& program, const Invocation& invocation) {
    const Launch& launch = invocation.launch;
    for (unsigned dimension = 0; dimension < 3; ++dimension) {
        require_at_most(largest_grid[dimension], launch.groups()[dimension],
                        fmt::format("blocks along {}", "xyz"[dimension]),
                        "put the longest side of the grid along x, or loop in the kernel");
    }
    require_at_most(deepest_block, launch.local.z, "threads along z in a block",
                    "put the longest side of the block along x");
    require_at_most(most_parameter_bytes, isa::parameter_bytes(program), "bytes of parameters",
                    "pass large structs in a buffer");

    std::uint64_t static_bytes = 0;
    for (isa::ArrayId id = 0; id < program.arrays.size(); ++id) {
        const isa::Array& array = program.arrays[id];
        if (array.space == isa::Space::local && array.storage == isa::Array::Storage::declared) {
            static_bytes += array.bytes;
        }
        // Arrays of different scopes can share their bytes, so each is judged alone.
        if (array.space == isa::Space::private_memory) {
            require_at_most(most_thread_bytes, array.bytes, "bytes of arrays for a thread",
                            fmt::format("make '{}' smaller, or a buffer", array.name));
        }
    }
    require_at_most(most_static_shared_bytes, static_bytes, "bytes of static shared memory",
                    fmt::format("use smaller arrays, or dynamic shared memory with {}",
                                isa::name_of(isa::Setting::dynamic_local_bytes)));
    require_at_most(most_shared_bytes - static_bytes, launch.dynamic_local_bytes,
                    "bytes of dynamic shared memory beside this kernel's static arrays",
                    fmt::format("give a smaller {}", isa::name_of(isa::Setting::dynamic_local_bytes)));
}

} // namespace stagesim::sim::launch
