#pragma once

#include "sim/timing/trace/trace_builder.hpp"

namespace stagesim::sim::sampling {

/// The work-groups that share a position (first, inner or last) along every dimension of the launch.
struct EdgeClass {
    Extent first{0, 0, 0};
    Extent size;
    /// GroupTrace::work of the one in its middle.
    double work = 0;

    /// The linear number of its n-th group.
    std::uint64_t group(const Extent& groups, std::uint64_t position) const;
    std::uint64_t middle(const Extent& groups) const;
    bool contains(const Extent& groups, std::uint64_t group) const;
};

/// The most populous one comes first.
std::vector<EdgeClass> edge_classes(const Extent& groups);

/// Some compute units of the device, with groups from all over the launch.
struct Sample {
    unsigned compute_units = 0;
    /// The share of the launch that these units run; the sample may leave out whole rounds of it.
    double share = 1;
    /// Each timed group, with how many it stands for.
    std::map<std::uint64_t, double> weights;
};

/// A sample of about this much work, or nothing if the whole launch has little more. `lengths` has the steps
/// of every group, or is empty if they were not counted.
std::optional<Sample> choose_sample(const trace::TimedLaunch& launch, std::vector<EdgeClass> classes,
                                    std::span<const double> lengths, double budget);

/// GroupTrace::work of a group, on average.
double mean_work(std::span<const EdgeClass> classes);

} // namespace stagesim::sim::sampling
