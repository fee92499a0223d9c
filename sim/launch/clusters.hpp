#pragma once

#include "isa/program/program.hpp"

// Clusters are numbered with x varying fastest, and so are the ranks within one.
namespace stagesim::sim::launch {

/// The launch, with the kernel's own size of clusters if it names none.
Launch with_required_clusters(Launch launch, const isa::Program& program);

/// Throws an Error for clusters that no card would launch.
void validate_clusters(const isa::Program& program, const Launch& launch);

std::uint64_t cluster_of(const Launch& launch, std::uint64_t group);
unsigned rank_in_cluster(const Launch& launch, std::uint64_t group);
/// The linear number of a cluster's work-group.
std::uint64_t group_of_cluster(const Launch& launch, std::uint64_t cluster, unsigned rank);

} // namespace stagesim::sim::launch
