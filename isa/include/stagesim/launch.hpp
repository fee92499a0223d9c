#pragma once

#include <cstdint>

namespace stagesim {

/// A size in up to three dimensions.
struct Extent {
    std::uint64_t x = 1;
    std::uint64_t y = 1;
    std::uint64_t z = 1;

    constexpr std::uint64_t operator[](unsigned dimension) const {
        if (dimension == 0) {
            return x;
        }
        return dimension == 1 ? y : z;
    }
    constexpr std::uint64_t count() const { return x * y * z; }
    bool operator==(const Extent&) const = default;
};

/// A launch in OpenCL's terms: `global` work-items in all, in work-groups of `local`. Where that does not
/// divide, the last work-group of a dimension is smaller, as OpenCL C 2.0 and later allow.
struct Launch {
    Extent global;
    Extent local;
    /// The size in bytes of CUDA's `extern __shared__` array.
    std::uint64_t dynamic_local_bytes = 0;
    /// What `get_work_dim()` returns. With 0, it counts up to the last dimension that is larger than one.
    unsigned dimensions = 0;
    /// The global id of the first work-item.
    Extent offset{0, 0, 0};
    /// The work-groups of a cluster, which run at the same time and can reach each other's local memory. A
    /// kernel's own `__cluster_dims__` need not be repeated here.
    Extent cluster{};

    /// Makes a launch from CUDA's terms: the number of blocks, and the threads in each block.
    static constexpr Launch grid(Extent blocks, Extent block, std::uint64_t shared_bytes = 0) {
        return {{blocks.x * block.x, blocks.y * block.y, blocks.z * block.z}, block, shared_bytes};
    }
    constexpr Extent groups() const {
        return {(global.x + local.x - 1) / local.x, (global.y + local.y - 1) / local.y,
                (global.z + local.z - 1) / local.z};
    }
    constexpr bool has_uneven_groups() const {
        return global.x % local.x != 0 || global.y % local.y != 0 || global.z % local.z != 0;
    }
    constexpr bool has_offset() const { return offset != Extent{0, 0, 0}; }
    constexpr bool has_clusters() const { return cluster != Extent{}; }
    bool operator==(const Launch&) const = default;
};

} // namespace stagesim
