#pragma once

#include "sim/machine/violations.hpp"
#include "sim/machine/wavefront.hpp"

namespace stagesim::sim::machine {

class WorkGroup;

/// Follows the sums of a warp's `wgmma` through its registers and private arrays, where the source may copy
/// them at will. It emits a SumsInFlight for any other use before the wait, and an UnfencedProduct for a
/// missing fence. The lanes of a warp treat their sums alike, so it keeps one mark for all.
class SumWatch {
public:
    void reset(const Code& code);

    /// Called before any instruction that is not the warpgroup's own.
    void follow(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
    void multiply(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, LaneMask lanes);
    void fence();
    void commit() { ++commits_; }
    void wait(std::uint64_t pending);

private:
    /// Where a value comes from.
    struct Mark {
        std::uint32_t instruction = 0;
        /// For a product, the number of its commit group, from 1 on. Otherwise 0.
        std::uint32_t commit_group = 0;
        /// The fences before the value was written.
        std::uint32_t fences = 0;
    };

    bool is_in_flight(const Mark& mark) const { return mark.commit_group > completed_; }
    /// The marks of the words that a load or a store moves; empty unless they lie in a private array.
    std::span<Mark> words_of(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                             LaneMask lanes);
    void move_through_memory(WorkGroup& group, const LanesAt& where, const Decoded& operation,
                             std::span<Mark> words);

    /// By the slot's number.
    std::vector<Mark> slots_;
    /// By the array's position, and then by word.
    std::vector<std::vector<Mark>> words_;
    std::uint32_t fences_ = 0;
    std::uint32_t commits_ = 0;
    std::uint32_t completed_ = 0;
    bool has_fenced_since_wait_ = false;
};

} // namespace stagesim::sim::machine
