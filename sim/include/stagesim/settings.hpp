#pragma once

#include <atomic>
#include <cstdint>

namespace stagesim {

/// The order in which wavefronts run and copies complete. Only a racy kernel's results depend on it.
struct Schedule {
    enum class Order { forward, reverse, random };

    Order order = Order::forward;
    std::uint64_t seed = 0;
};

/// Whether the compiler (`automatic`) or the kernel (`manual`) places `wait_ack` on a device that needs it.
enum class Acks { automatic, manual };

/// Input that exceeds one of these limits is refused with a message that names the limit.
struct Limits {
    /// The instructions that one wavefront may execute.
    std::uint64_t instructions_per_wavefront = 200'000'000;
    /// Instructions after inlining and C++ unrolling.
    std::uint64_t program_instructions = 1'000'000;
    /// The size of all buffers together. It also limits the memory of one work-group.
    std::uint64_t buffer_bytes = std::uint64_t{4} << 30;
    /// The size of the race checker's shadow memory.
    std::uint64_t shadow_bytes = std::uint64_t{8} << 30;
    /// Work-items in a launch.
    std::uint64_t work_items = std::uint64_t{1} << 32;
    /// The depth to which loops may be nested.
    std::uint64_t nesting = 256;
};

/// Lets another thread, or a signal handler, watch and stop a run.
struct Monitor {
    std::atomic<bool> stop_requested{false};
    std::atomic<std::uint64_t> groups_done{0};
    std::atomic<std::uint64_t> groups_total{0};
    /// How many launches `verify` has run.
    std::atomic<std::uint64_t> launches_done{0};
};

} // namespace stagesim
