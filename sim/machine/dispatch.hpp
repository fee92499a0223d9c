#pragma once

#include "sim/machine/listener.hpp"
#include "sim/machine/observer.hpp"

namespace stagesim::sim::machine {

/// How the machine runs one launch, beyond what the user chooses.
struct Configuration {
    /// All, if empty.
    std::span<const std::uint64_t> groups;
    unsigned wavefront_width = 0;
    /// How many of the kernel's work-groups each of the launch's stands for. They lie side by side along x.
    unsigned pack_size = 1;
    /// Work-groups run on one thread, in their order, each as a fiber that is suspended while it waits for
    /// another. Otherwise they run on all threads, and none may wait.
    bool is_sequential = false;
    /// Lanes that signal others let those run first. A producer that ran on could pass several phases unseen,
    /// and a missing wait would then show only as a deadlock. It costs the lanes their reconvergence.
    bool yields_after_signals = false;
    /// Writes stay unacknowledged until a `wait_ack`.
    bool delays_acknowledgements = false;
    /// A work-group that has done this much work is cut short, with no event.
    std::uint64_t work_cap = ~std::uint64_t{0};
    /// It makes the launch sequential.
    Observer* observer = nullptr;
};

/// What work-groups have done, beside their writes to memory.
struct Totals {
    /// A kernel's printf output is cut off here.
    static constexpr std::size_t most_printed_bytes = std::size_t{16} << 20;

    std::string printed;
    /// Wavefront instructions.
    std::uint64_t executed = 0;
    /// The same, each weighted by how long it takes to simulate.
    std::uint64_t work = 0;

    void add(const Totals& later);
};

struct DispatchResult {
    Totals totals;
    /// Whether every requested work-group came to its end.
    bool finished = false;
    /// A work-group of a launch that was not sequential had to wait for another. The launch is then
    /// abandoned.
    bool needs_sequence = false;
    /// Set if the audience had heard enough after so many work-groups.
    std::optional<std::uint64_t> groups_heard;
};

/// Runs a launch once.
DispatchResult dispatch(const KernelLaunch& launch, const ExecutionOptions& options,
                        const Configuration& configuration, Audience& audience);

} // namespace stagesim::sim::machine
