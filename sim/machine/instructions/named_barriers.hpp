#pragma once

#include "sim/machine/wavefront.hpp"

namespace stagesim::sim::machine {

class WorkGroup;

/// PTX's `bar.sync` and `bar.arrive` with a name. They count whole warps.
class NamedBarriers {
public:
    struct Waiter {
        Wavefront* wavefront = nullptr;
        Batch batch;
    };

    struct Barrier {
        /// The number of work-items that take part; 0 means every warp that has not exited.
        std::uint64_t expected = 0;
        std::uint64_t arrived = 0;
        std::uint32_t true_predicates = 0;
        std::vector<Waiter> waiters;
    };

    /// The names that a kernel can use.
    static constexpr std::size_t count = 16;
    /// Further names serve the tiles of cooperative groups, one for each warp of the largest block.
    static constexpr std::size_t count_with_tiles = count + 32;

    explicit NamedBarriers(WorkGroup& group) : group_(group) {}

    void reset();
    /// Counts a wavefront's arrival. The batches together must hold all its live lanes.
    void arrive(Wavefront& wavefront, std::span<const Batch> batches);
    /// Releases a barrier that waited only for warps that have since exited. Returns whether there was one.
    bool release_complete();

    const std::array<Barrier, count_with_tiles>& barriers() const { return barriers_; }

private:
    std::uint32_t name_of(const Barrier& barrier) const { return &barrier - barriers_.data(); }
    void count_in(Barrier& barrier, const Wavefront& wavefront, const Decoded& operation);
    void admit_unnamed();
    bool release_if_complete(Barrier& barrier);

    WorkGroup& group_;
    std::array<Barrier, count_with_tiles> barriers_;
    bool is_used_ = false;
};

} // namespace stagesim::sim::machine
