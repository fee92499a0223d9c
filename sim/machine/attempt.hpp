#pragma once

#include "sim/checks/launch_shadow.hpp"
#include "sim/machine/decoding/code.hpp"
#include "sim/machine/execute.hpp"
#include "sim/memory/global_memory.hpp"

namespace stagesim::sim::machine {

using namespace memory;

/// What to run of a launch, and how.
struct Request {
    /// All, if empty.
    std::span<const std::uint64_t> groups;
    /// With an observer, races are not looked for.
    Observer* observer = nullptr;

    // For trials, which ask what would happen:
    /// By instruction, the fence flags that a barrier is to do without.
    std::vector<std::uint8_t> ignored_fences;
    bool stops_at_first_fault = false;
    /// A work-group that has done this much work is cut short, with no finding.
    std::uint64_t work_cap = ~std::uint64_t{0};
};

/// What all work-groups share during one attempt at a launch.
struct Attempt {
    const checks::Subject& subject;
    const decoding::Code& code;
    const ExecutionOptions& options;
    const Request& request;
    unsigned wavefront_width;
    /// How many of the kernel's work-groups each of the subject's stands for.
    unsigned pack_size;
    GlobalMemory& memory;
    /// Null when there is an observer.
    checks::LaunchShadow* shadow;
    /// The place, in the order of work-groups, of the earliest that cannot finish. Later ones do not count.
    std::atomic<std::uint64_t> last_place = ~std::uint64_t{0};

    /// Once this many accesses have raced, a large launch is cut short.
    std::uint64_t enough_races = ~std::uint64_t{0};
    /// How many work-groups it had taken, if it was.
    std::optional<std::uint64_t> groups_until_enough_races;

    bool is_interrupted() const {
        return options.monitor != nullptr && options.monitor->stop_requested.load(std::memory_order_relaxed);
    }

    bool wants(std::uint64_t place) const {
        return place <= last_place.load(std::memory_order_relaxed) && !is_interrupted() &&
               (shadow == nullptr || !shadow->is_given_up());
    }
};

} // namespace stagesim::sim::machine
