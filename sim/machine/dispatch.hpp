#pragma once

#include "sim/machine/listener.hpp"
#include "sim/machine/observer.hpp"
#include "sim/machine/pacing.hpp"

namespace stagesim::sim::machine {

/// How the machine runs one launch, beyond what the user chooses.
struct Configuration {
    /// The linear numbers of the work-groups to run, each with its whole cluster; empty to run them all.
    std::span<const std::uint64_t> groups;
    unsigned wavefront_width = 0;
    /// How many of the kernel's work-groups run side by side along x as one (see sim/trials/packing.hpp).
    unsigned pack_size = 1;
    /// Work-groups run on one thread, in their order, each as a fiber that is suspended while it waits for
    /// another. Otherwise they run on all threads, and none may wait.
    bool is_sequential = false;
    /// Lanes that signal others yield to them. Otherwise a producer could run several phases ahead, and a
    /// missing wait would show only as a deadlock. The price is that the lanes lose their reconvergence.
    bool yields_after_signals = false;
    /// Writes stay unacknowledged until a `wait_ack`.
    bool delays_acknowledgements = false;
    /// The sums of a warpgroup's products are followed through the registers: see SumWatch.
    bool watches_sums = false;
    /// A work-group is stopped, with no event, after this much work (as Decoded::weight counts it).
    std::uint64_t work_cap = ~std::uint64_t{0};
    /// An observer makes the launch sequential.
    Observer* observer = nullptr;
    Pacing pacing;
    /// Work-groups may be replayed from a recording of another: see replay/recording.hpp.
    bool may_replay = false;
    /// For each instruction, whether it is known to race; it may be empty. Whether such a read finds its
    /// bytes unwritten is luck, and is not followed.
    std::vector<bool> racing_instructions;
};

/// The printed output and the instruction counts of some work-groups.
struct Totals {
    /// A kernel's printf output is cut off here.
    static constexpr std::size_t most_printed_bytes = std::size_t{16} << 20;

    std::string printed;
    /// The number of instructions that wavefronts executed.
    std::uint64_t executed = 0;
    /// The same instructions, each weighted by how long it takes to simulate.
    std::uint64_t work = 0;
    /// How many work-groups were replayed. Unlike the rest, it depends on the number of threads.
    std::uint64_t replayed_groups = 0;

    void add(const Totals& later);
};

struct DispatchResult {
    Totals totals;
    /// Whether every requested work-group came to its end.
    bool finished = false;
    /// A work-group of a launch that was not sequential had to wait for another. The launch is then
    /// abandoned.
    bool needs_sequence = false;
    /// Set if ListenerFactory::wants_early_end ended the launch early: how many work-groups had run by then.
    std::optional<std::uint64_t> groups_run;
    /// For each instruction that is a branch, a bit for each successor that any lane went to.
    std::vector<std::uint8_t> branches{};
    /// Whether any register ever held a value that nothing wrote.
    bool has_unwritten_values = false;
};

/// Runs a launch once.
DispatchResult dispatch(const KernelLaunch& launch, const ExecutionOptions& options,
                        const Configuration& configuration, ListenerFactory& listeners);

} // namespace stagesim::sim::machine
