#pragma once

#include "sim/machine/matrices/sum_watch.hpp"
#include "sim/machine/matrices/tensor_core.hpp"
#include "sim/machine/operation.hpp"

namespace stagesim::sim::machine {

/// A work-group's warpgroups and their products. Each warp starts its own rows of a product. The four meet at
/// each commit and each wait, since one warp's wait covers the whole product. Meeting orders no memory.
class Warpgroups {
public:
    struct Waiter {
        Wavefront* wavefront = nullptr;
        Batch batch;
    };

    explicit Warpgroups(WorkGroup& group);

    void reset();
    /// Null if the sums are not watched.
    SumWatch* watch_of(const Wavefront& wavefront) {
        return watches_.empty() ? nullptr : &watches_[wavefront.number];
    }

    void multiply(Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
    /// Gives only the results of `multiply`.
    void compute(Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
    void fence(const Wavefront& wavefront, const Decoded& operation);
    /// Executes a commit or a wait, once all four warps have come.
    void meet(Wavefront& wavefront, std::span<const Batch> batches);

    /// For each warpgroup, the lanes that wait for its other warps.
    const std::vector<std::vector<Waiter>>& waiters() const { return waiters_; }

private:
    /// Which lines of an operand a warp takes: rows of A or columns of B.
    struct Share {
        unsigned first = 0;
        unsigned count = 0;
        bool is_transposed = false;
    };

    void read_operand(const Wavefront& wavefront, const Decoded& operation, LaneMask lanes, unsigned position,
                      Share share, MatrixOperand& operand, Footprint& read);
    /// Returns what it read of local memory.
    Footprint read_operands(const Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
    void add_product(Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
    LanesAt lanes_of(const Waiter& waiter) const;
    void require_agreement(std::span<const Waiter> waiters) const;

    WorkGroup& group_;
    /// These three are empty if the kernel has no warpgroups. The first two are by wavefront.
    std::vector<SumWatch> watches_;
    /// A hash of the instructions of the products and fences so far.
    std::vector<std::uint64_t> started_;
    std::vector<std::vector<Waiter>> waiters_;
};

} // namespace stagesim::sim::machine
