#pragma once

#include "sim/timing/sampling/census.hpp"
#include "sim/timing/sampling/recording.hpp"
#include "sim/timing/sampling/sampling.hpp"

namespace stagesim::sim::sampling {

/// How a sample's use of the second-level cache relates to that of the whole launch.
struct Footprint {
    struct Array {
        /// For each slice of the launch, the share of the timed groups' cache misses that they must fetch.
        /// Untimed groups bring in the other lines. The last entry holds for all further slices.
        std::vector<double> fetched{1};
        /// The whole launch's accesses to a line, divided by the timed groups' accesses to it.
        double crowding = 1;
        /// How often groups of the first round that share a line ask for it at about the same time.
        double in_step = 1;
        /// The addresses come from memory, so the groups that share a line are no neighbours.
        bool is_indirect = false;
    };

    /// The sample's share of the cache.
    double capacity = 1;
    std::uint64_t slice_groups = 1;
    /// One entry for each array; empty if every work-group is timed.
    std::vector<Array> arrays;
    /// Array::crowding for each line that the census saw atomics on. A few hot lines can set a launch's time.
    std::unordered_map<std::uint64_t, double> crowding_of_line;
    /// The most rounds of atomics on a line that only some of the groups share. A sample misjudges how
    /// far the queues at such lines overlap.
    double partly_shared_rounds = 0;
};

/// The groups that are not timed bring lines into the shared cache too. How many is taken from the census
/// where it has followed the cache, and otherwise judged from the range of each array that the sample spans.
Footprint footprint_of(const trace::TimedLaunch& launch, const Sample& sample,
                       std::span<const RecordedGroup> groups, const Census* census);

} // namespace stagesim::sim::sampling
