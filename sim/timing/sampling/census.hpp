#pragma once

#include "sim/machine/pacing.hpp"
#include "sim/timing/sampling/variation.hpp"
#include "sim/timing/trace/trace_builder.hpp"

#include <unordered_map>

namespace stagesim::sim::sampling {

/// What running every work-group shows, which costs much less than timing them.
struct Census {
    enum class End : std::uint8_t { finished, too_long, failed };

    End end = End::failed;
    /// For each work-group its steps, plus the lines and the bank conflicts of its accesses.
    std::vector<double> lengths;
    /// The launch is cut into slices of this many work-groups.
    std::uint64_t slice_groups = 1;
    /// For each array as trace::Placement numbers them, and each slice, the bytes that the second-level cache
    /// misses. It is empty unless the array is accessed indirectly, where a sample says little about its
    /// reuse.
    std::vector<std::vector<double>> missed_bytes;
    /// For each line of global memory that atomics touch, the sum of their trace::Request::rounds.
    std::unordered_map<std::uint64_t, double> atomic_rounds;

    double total_length() const { return std::reduce(lengths.begin(), lengths.end()); }
};

struct CensusOptions {
    const Variation& variation;
    machine::Pacing pacing;
    /// The census gives up once the lengths add up to this.
    double most_length = std::numeric_limits<double>::infinity();
};

/// Runs the launch with no checks, and leaves the memory as it was.
Census take_census(const decoding::Executable& executable, const trace::TimedLaunch& launch,
                   const machine::ExecutionOptions& execution, const CensusOptions& options);

} // namespace stagesim::sim::sampling
