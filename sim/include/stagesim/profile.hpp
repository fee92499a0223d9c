#pragma once

#include <stagesim/finding.hpp>
#include <stagesim/kernel.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stagesim {

/// What a resident wavefront waits for in a cycle in which it does not issue; docs/reference/timing.md has
/// the details.
enum class Stall : std::uint8_t {
    global_memory,
    async_copy,
    wait_ack,
    local_memory,
    bank_conflict,
    local_queue,
    global_queue,
    barrier,
    dependency,
    pipe_busy,
    control,
    not_selected,
};

inline constexpr std::array stall_reasons{Stall::global_memory, Stall::async_copy,    Stall::wait_ack,
                                          Stall::local_memory,  Stall::bank_conflict, Stall::local_queue,
                                          Stall::global_queue,  Stall::barrier,       Stall::dependency,
                                          Stall::pipe_busy,     Stall::control,       Stall::not_selected};

constexpr std::string_view name_of(Stall reason) {
    constexpr std::array names{"global_memory", "async_copy",  "wait_ack",     "local_memory",
                               "bank_conflict", "local_queue", "global_queue", "barrier",
                               "dependency",    "pipe_busy",   "control",      "not_selected"};
    return names[static_cast<unsigned>(reason)];
}

/// Stalled wavefront-cycles for each reason.
struct Stalls {
    std::array<std::uint64_t, stall_reasons.size()> cycles{};

    std::uint64_t& operator[](Stall reason) { return cycles[static_cast<unsigned>(reason)]; }
    std::uint64_t operator[](Stall reason) const { return cycles[static_cast<unsigned>(reason)]; }
    std::uint64_t total() const { return std::accumulate(cycles.begin(), cycles.end(), std::uint64_t{0}); }
    Stall largest() const { return stall_reasons[std::ranges::max_element(cycles) - cycles.begin()]; }
    Stalls& operator+=(const Stalls& other) {
        for (const Stall reason : stall_reasons) {
            (*this)[reason] += other[reason];
        }
        return *this;
    }
    bool operator==(const Stalls&) const = default;
};

/// The counters of an instruction, a source line or a kernel, each summed over the whole launch.
struct Counters {
    /// Executions by a wavefront, and the sum of the lanes that were active in those executions.
    std::uint64_t executed = 0;
    std::uint64_t active_lanes = 0;
    /// Wavefront-cycles spent issuing instructions. `stalls` has the cycles spent waiting.
    std::uint64_t issued = 0;
    Stalls stalls;
    /// The part of `stalls` that left the scheduler idle. Other wavefronts hid the rest.
    Stalls exposed;
    /// Passes through the local-memory banks, and how many there would be without conflicts.
    std::uint64_t local_passes = 0;
    std::uint64_t ideal_local_passes = 0;
    /// Global-memory transactions of Profile::transaction_bytes, and how many there would be if the accesses
    /// were perfectly coalesced.
    std::uint64_t global_transactions = 0;
    std::uint64_t ideal_global_transactions = 0;
    /// The bytes of global memory that the lanes asked for.
    std::uint64_t global_bytes = 0;

    Counters& operator+=(const Counters& other) {
        executed += other.executed;
        active_lanes += other.active_lanes;
        issued += other.issued;
        stalls += other.stalls;
        exposed += other.exposed;
        local_passes += other.local_passes;
        ideal_local_passes += other.ideal_local_passes;
        global_transactions += other.global_transactions;
        ideal_global_transactions += other.ideal_global_transactions;
        global_bytes += other.global_bytes;
        return *this;
    }
    bool operator==(const Counters&) const = default;
};

/// An instruction that another one waited for: the load, the copy, the unacknowledged write, or what held up
/// the last wavefront to reach a barrier.
struct StallCause {
    std::uint32_t index = 0;
    Stall reason = Stall::dependency;
    std::uint64_t cycles = 0;

    bool operator==(const StallCause&) const = default;
};

/// One instruction of the program as the device's compiler would leave it.
struct InstructionProfile : Counters {
    std::uint32_t index = 0;
    std::string opcode;
    std::string text;
    std::string file;
    unsigned line = 0;
    /// The instructions that this one waited for, the longest wait first.
    std::vector<StallCause> causes;
    /// The line in the kernel's own body: `line` itself, or that of the outermost call. 0 where unknown.
    unsigned kernel_line = 0;
    /// Why the instruction is there, if the source does not show that.
    std::string note{};

    bool operator==(const InstructionProfile&) const = default;
};

struct Occupancy {
    /// The most work-groups, and wavefronts, that fit on one compute unit.
    unsigned groups = 0;
    unsigned wavefronts = 0;
    /// What limits the occupancy: "wavefronts", "groups", "registers", "local_memory", "barriers", or
    /// "launch" if there are too few work-groups to fill the device.
    std::string limit;
    /// Resident wavefronts as a share of a compute unit's maximum: at best, and on average while the unit was
    /// active.
    double theoretical = 0;
    double achieved = 0;
    /// Estimated 32-bit registers of a work-item, and local memory of a work-group.
    unsigned registers = 0;
    std::uint64_t local_bytes = 0;
    /// The hardware barriers that a work-group holds: one more than the highest number that it names.
    unsigned barriers = 0;
    /// What limits `groups`. It differs from `limit` only where that is "launch".
    std::string resource_limit;

    bool operator==(const Occupancy&) const = default;
};

/// Traffic to and from the device's DRAM, not counting what the caches serve.
struct Bandwidth {
    std::uint64_t read_bytes = 0;
    std::uint64_t written_bytes = 0;
    double bytes_per_second = 0;
    double peak_bytes_per_second = 0;

    bool operator==(const Bandwidth&) const = default;
};

/// How busy a part of the device was, from 0 to 1, over the launch without its overhead.
struct Utilization {
    /// "issue", "load_store", "l2", "dram" or "dispatch".
    std::string resource;
    double share = 0;

    bool operator==(const Utilization&) const = default;
};

/// The asynchronous copies of one source line.
struct CopyProfile {
    std::string file;
    unsigned line = 0;
    /// The device cannot copy in the background, so the copy became a loop of loads and stores.
    bool is_blocking = false;
    /// The share of the copy's time in flight that passed before anything waited for it.
    double overlap = 0;

    bool operator==(const CopyProfile&) const = default;
};

/// How often wavefronts executed `wait_ack`, by the reason for the wait.
struct Acknowledgements {
    /// The compiler placed these between a write and a later read, or a later barrier or fence.
    std::uint64_t before_reads = 0;
    std::uint64_t before_barriers = 0;
    /// The kernel's source asks for these.
    std::uint64_t in_source = 0;
    /// Why this kernel has such waits on this device; empty if it executed none.
    std::string explanation;

    std::uint64_t executed() const { return before_reads + before_barriers + in_source; }
    bool operator==(const Acknowledgements&) const = default;
};

struct Sampling {
    std::uint64_t timed_groups = 0;
    std::uint64_t total_groups = 0;
    /// A work-group ran so long that only parts of it were timed.
    bool is_truncated = false;
    /// Why the time may be far from that of the whole launch, in a sentence; empty if the sample vouches for
    /// it.
    std::string caveat;

    bool is_sampled() const { return timed_groups < total_groups || is_truncated; }
    bool operator==(const Sampling&) const = default;
};

/// How far a device's parameters have been checked against real hardware.
enum class Validation : std::uint8_t { estimated, fitted, measured };

constexpr std::string_view name_of(Validation validation) {
    constexpr std::array names{"estimated", "fitted", "measured"};
    return names[static_cast<unsigned>(validation)];
}

/// Where the time on a real card is likely to lie: nine in ten measured kernels of this kind did.
struct TimeRange {
    /// The ends of the range, as multiples of the predicted time.
    double low = 1;
    double high = 1;
    /// The kind of kernel whose errors these are, as in "kernels that are bound by memory bandwidth".
    std::string basis;
    /// The model cannot tell this time from another that differs by less than this share.
    double tie_margin = 0;

    bool operator==(const TimeRange&) const = default;
};

/// Private data that is not in registers, and so lies behind the caches, in the device's memory.
struct PrivateMemory {
    /// The array; empty for the registers that were spilled.
    std::string array;
    /// Of one work-item.
    std::uint64_t bytes = 0;
    /// Where the array is declared.
    std::string file;
    unsigned line = 0;

    bool operator==(const PrivateMemory&) const = default;
};

/// The beginning of the launch on one compute unit, in cycles from its first work-group's start.
struct Timeline {
    struct Interval {
        std::uint64_t begin = 0;
        std::uint64_t end = 0;
        /// The stalled instruction. If `reason` is empty, the first instruction issued in the interval.
        std::uint32_t index = 0;
        std::optional<Stall> reason;

        bool operator==(const Interval&) const = default;
    };
    struct Wavefront {
        std::uint64_t group = 0;
        std::uint32_t wavefront = 0;
        std::uint32_t scheduler = 0;
        std::vector<Interval> intervals;

        bool operator==(const Wavefront&) const = default;
    };
    struct Copy {
        std::uint64_t group = 0;
        std::uint32_t wavefront = 0;
        std::uint32_t index = 0;
        std::uint64_t begin = 0;
        std::uint64_t end = 0;

        bool operator==(const Copy&) const = default;
    };

    std::vector<Wavefront> wavefronts;
    std::vector<Copy> copies;
    /// The compute unit kept running after the last recorded interval.
    bool is_truncated = false;

    bool operator==(const Timeline&) const = default;
};

/// The predicted timing of one launch on one device.
struct Profile {
    std::string device;
    Validation validation = Validation::estimated;
    /// A sentence on what was and was not validated.
    std::string validation_note;
    unsigned wavefront_width = 0;
    /// The size of one global-memory transaction; on some devices, the largest size.
    unsigned transaction_bytes = 0;

    /// False if the kernel cannot finish or the run was stopped: then nothing below `faults` is set.
    bool finished = true;
    /// What this device or its compiler would object to.
    std::vector<Finding> warnings;
    /// The faults found in the work-groups that were timed. Profiling does not look for races.
    std::vector<Finding> faults;

    /// The duration of the whole launch in core clock cycles, including `overhead_cycles`.
    std::uint64_t cycles = 0;
    std::uint64_t overhead_cycles = 0;
    double seconds = 0;
    TimeRange range;
    /// All wavefront-cycles: `total.issued` plus `total.stalls`, apart from rounding in a sampled launch.
    std::uint64_t resident_cycles = 0;
    Counters total;
    /// Active lanes as a share of all lanes of the executed instructions.
    double lane_use = 0;
    std::vector<InstructionProfile> instructions;

    Occupancy occupancy;
    std::vector<PrivateMemory> private_memory;
    Bandwidth bandwidth;
    /// The utilization of each resource, busiest first.
    std::vector<Utilization> utilization;
    std::vector<CopyProfile> copies;
    Acknowledgements acks;
    Sampling sampling;
    /// Empty unless Options::inspects is set.
    Timeline timeline;
    /// The lowered program that `instructions` lists, with its source text.
    std::optional<Kernel> lowered;
};

} // namespace stagesim
