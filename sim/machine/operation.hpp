#pragma once

#include "sim/machine/actor.hpp"
#include "sim/machine/kernel_launch.hpp"

#include <boost/container/small_vector.hpp>

namespace stagesim::sim::machine {

/// The bytes that one side of an operation touches, as a list of runs.
using Footprint = boost::container::small_vector<Pieces, 1>;

/// PTX's word for the path by which an operation reaches memory. Accesses by different proxies are ordered
/// only through a proxy fence.
enum class Proxy : std::uint8_t { generic, async };

// NOLINTBEGIN(bugprone-exception-escape): moving a small_vector allocates only in theory.
/// Work that goes on after its instruction: a copy of any kind, a warp's share of a product, which has only a
/// source, or a write that is not acknowledged yet. It may complete at any time until a wait covers it, so no
/// verdict may rest on when the machine moves its data.
struct Operation {
    struct Side {
        Footprint footprint;
        /// The queue that a wait must name. Only in a bulk group do source and destination have different
        /// queues.
        Actor queue = 0;
    };

    std::uint32_t instruction = 0;
    /// Who started the operation: a work-item, or actors::whole_group.
    Actor starter = 0;
    Proxy proxy = Proxy::generic;
    /// A copy moves each run of the source to the same run of the destination, and fills the rest with zeros.
    Side source;
    Side destination;
    /// The operation's sequence number within its work-group, counted from 1.
    std::uint64_t number = 0;
    /// If this is not 0, its bytes are repeated in place of the zeros.
    std::uint64_t filling = 0;
    /// Set if the copy combines numbers with those of its destination, by its instruction's `operation`.
    std::optional<isa::NumberFormat> reduced{};
    /// The address of the mbarrier that a bulk copy signals, in its peer's window if it has one; else 0.
    std::uint64_t mbarrier = 0;
    /// A multicast is an operation for each destination, and all but the first have this set.
    bool shares_source = false;

    bool is_copy() const { return !actors::is_write_queue(destination.queue); }
};
// NOLINTEND(bugprone-exception-escape)

/// A wait for some of a queue's operations.
struct Wait {
    std::uint32_t instruction = 0;
    /// Who waits: a work-item, or actors::whole_group.
    Actor waiter = 0;
    Actor queue = 0;
    /// The wait covers the queue's operations up to this sequence number.
    std::uint64_t covered = 0;
    /// How many of the oldest commit groups the wait covers; 0 for a queue without commit groups.
    std::size_t commit_groups = 0;
    /// How many work-items wait together, from `waiter` on.
    std::uint32_t waiters = 1;
};

} // namespace stagesim::sim::machine
