#pragma once

#include "sim/timing/trace/trace_builder.hpp"

namespace stagesim::sim::sampling {

/// The work-groups that share a position (first, inner or last) along every dimension of the launch.
struct EdgeClass {
    Extent first{0, 0, 0};
    Extent size;
    /// RecordedGroup::work of the group in the middle of the class.
    double work = 0;

    /// The linear number of the group at this position within the class.
    std::uint64_t group(const Extent& groups, std::uint64_t position) const;
    std::uint64_t middle(const Extent& groups) const;
    bool contains(const Extent& groups, std::uint64_t group) const;
};

/// Divides a launch's work-groups into edge classes. The largest class comes first.
std::vector<EdgeClass> edge_classes(const Extent& groups);

/// Some compute units of the device, with groups from all over the launch.
struct Sample {
    unsigned compute_units = 0;
    /// The share of the launch's work-groups that these units would run. The sample may skip whole rounds of
    /// them.
    double share = 1;
    /// Maps each timed work-group to the number of groups that it stands for.
    std::map<std::uint64_t, double> weights;
};

/// Chooses a sample of about `budget` work, or nothing if the whole launch has little more. `lengths` has the
/// length of every group, or is empty if they were not counted.
std::optional<Sample> choose_sample(const trace::TimedLaunch& launch, std::vector<EdgeClass> classes,
                                    std::span<const double> lengths, double budget);

/// The sample that has every work-group of the launch.
Sample whole_launch(const trace::TimedLaunch& launch);

/// RecordedGroup::work of a group, on average.
double mean_work(std::span<const EdgeClass> classes);

} // namespace stagesim::sim::sampling
