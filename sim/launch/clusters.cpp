#include "sim/launch/clusters.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/launch/invocation.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::sim::launch {
namespace {

Extent clusters_of(const Launch& launch) {
    const Extent groups = launch.groups();
    return {groups.x / launch.cluster.x, groups.y / launch.cluster.y, groups.z / launch.cluster.z};
}

std::uint64_t linear(std::uint64_t x, std::uint64_t y, std::uint64_t z, const Extent& extent) {
    return (z * extent.y + y) * extent.x + x;
}

} // namespace

Launch with_required_clusters(Launch launch, const isa::Program& program) {
    if (!launch.has_clusters()) {
        launch.cluster = program.required_cluster_size.value_or(Extent{});
    }
    return launch;
}

void validate_clusters(const isa::Program& program, const Launch& launch) {
    const Extent& size = launch.cluster;
    const std::string_view setting = isa::name_of(isa::Setting::cluster_size);
    if (const Extent required = program.required_cluster_size.value_or(size); required != size) {
        throw Error(fmt::format("kernel '{}' requires clusters of {},{},{}; leave {} out", program.name,
                                required.x, required.y, required.z, setting));
    }
    if (std::max({size.x, size.y, size.z, size.count()}) > isa::largest_cluster || size.count() == 0) {
        throw Error(
            fmt::format("a cluster has 1 to {} blocks, and this launch asks for {},{},{}; use another size",
                        isa::largest_cluster, size.x, size.y, size.z));
    }
    for (unsigned dimension = 0; dimension < 3; ++dimension) {
        if (launch.groups()[dimension] % size[dimension] != 0) {
            throw Error(
                fmt::format("the grid has {} blocks along {}, which is no multiple of the cluster's {}; "
                            "round the grid up, and guard the extra blocks",
                            launch.groups()[dimension], "xyz"[dimension], size[dimension]));
        }
    }
}

std::uint64_t cluster_of(const Launch& launch, std::uint64_t group) {
    const auto [x, y, z] = coordinates(group, launch.groups());
    return linear(x / launch.cluster.x, y / launch.cluster.y, z / launch.cluster.z, clusters_of(launch));
}

unsigned rank_in_cluster(const Launch& launch, std::uint64_t group) {
    const auto [x, y, z] = coordinates(group, launch.groups());
    return linear(x % launch.cluster.x, y % launch.cluster.y, z % launch.cluster.z, launch.cluster);
}

std::uint64_t group_of_cluster(const Launch& launch, std::uint64_t cluster, unsigned rank) {
    const std::array first = coordinates(cluster, clusters_of(launch));
    const std::array within = coordinates(rank, launch.cluster);
    const auto along = [&](unsigned dimension) {
        return first[dimension] * launch.cluster[dimension] + within[dimension];
    };
    return linear(along(0), along(1), along(2), launch.groups());
}

} // namespace stagesim::sim::launch
