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
        /// In work-items; 0 for every warp that has not exited.
        std::uint64_t expected = 0;
        std::uint64_t arrived = 0;
        std::uint32_t true_predicates = 0;
        std::vector<Waiter> waiters;
    };

    static constexpr std::size_t count = 16;

    explicit NamedBarriers(WorkGroup& group) : group_(group) {}

    void reset();
    /// The batches are all live lanes of the wavefront.
    void arrive(Wavefront& wavefront, std::span<const Batch> batches);
    /// Releases those that waited only for warps that have exited; tells whether there were any.
    bool release_complete();

    const std::array<Barrier, count>& barriers() const { return barriers_; }

private:
    std::uint32_t name_of(const Barrier& barrier) const { return &barrier - barriers_.data(); }
    void count_in(Barrier& barrier, const Wavefront& wavefront, const Decoded& operation);
    void admit_unnamed();
    bool release_if_complete(Barrier& barrier);

    WorkGroup& group_;
    std::array<Barrier, count> barriers_;
    bool is_used_ = false;
};

} // namespace stagesim::sim::machine
