#pragma once

#include "isa/program/image_operations.hpp"
#include "sim/machine/actor.hpp"
#include "sim/machine/taints.hpp"

// The events by which the machine tells that a kernel has broken a rule of the hardware or of its language.
// They are data: sim/checks decides what to report, and in which words.
namespace stagesim::sim::machine {

/// Some lanes of a wavefront at one instruction.
struct LanesAt {
    /// The instruction's position in isa::flatten, as in all events.
    std::uint32_t instruction = 0;
    /// The linear local id of lane 0.
    std::uint32_t first_item = 0;
    LaneMask lanes = 0;

    std::uint32_t lowest_item() const { return first_item + first_lane(lanes); }
};

/// One actor's use of an address.
struct AddressUse {
    enum class Purpose : std::uint8_t { read, write, mbarrier };

    std::uint32_t instruction = 0;
    Actor actor = 0;
    Purpose purpose = Purpose::read;
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
};

constexpr AddressUse::Purpose purpose_of(Use use) {
    return writes(use) ? AddressUse::Purpose::write : AddressUse::Purpose::read;
}

/// The access is dropped, and a read gives 0.
struct OutOfBounds {
    AddressUse touch;
};

/// The address lies in its array, but not in the row, member or vector through which the source reached it.
/// The access is dropped.
struct BoundBroken {
    AddressUse touch;
    const isa::Bound& bound;
    std::uint64_t start = 0;
};

/// The block or function that declared the private array has ended. The access is dropped.
struct DeadArray {
    AddressUse touch;
};

/// The access is still performed.
struct Misaligned {
    AddressUse touch;
    std::uint64_t alignment = 0;
    /// Set if what is misaligned is a vector at this address, of which the access is a part.
    std::optional<std::uint64_t> vector;
};

/// The access is aligned only because of where its array happens to lie.
struct AlignedByLuck {
    AddressUse touch;
    std::uint64_t alignment = 0;
    unsigned lanes = 1;
};

struct ConstantWrite {
    AddressUse touch;
};

struct DivisionByZero {
    LanesAt where;
};

/// A failed assertion or a trap. The lanes exit the kernel.
struct Trap {
    LanesAt where;
};

/// A value that nothing wrote is used in a way that matters.
struct UnwrittenValue {
    enum class Consumer : std::uint8_t {
        branch,
        address,
        output,
        print,
        copy,
        mbarrier,
        group_function,
        named_barrier,
        lane_mask
    };

    std::uint32_t instruction = 0;
    Actor actor = 0;
    const Taint& taint;
    Consumer consumer = Consumer::branch;
};

/// Lanes call a shuffle, a vote or the like with a mask that leaves them out.
struct LanesOutsideMask {
    LanesAt where;
    LaneMask mask = 0;
};

/// The work-items that wait at one instance of a work-group function: the same instruction, in the same pass
/// of each loop.
struct Arrivals {
    /// The function's position in Code::operations.
    std::uint32_t position = 0;
    /// For each wavefront, the lanes that wait here.
    std::vector<LaneMask> lanes;
    std::uint32_t count = 0;
    std::uint32_t first_item = 0;
};

/// The work-items of a group do not all wait at one instance. The earliest instance is listed first, and its
/// work-items continue without the others.
struct Divergence {
    std::span<const Arrivals> instances;
};

/// A grid barrier lacks work-groups that have ended, or, if there are none, this group's first work-item. The
/// others go on.
struct GridDivergence {
    std::uint32_t instruction = 0;
    std::uint64_t ended_groups = 0;
    std::uint64_t first_ended_group = 0;
};

/// A work-item uses an image in a way that OpenCL leaves undefined.
struct ImageFault {
    std::uint32_t instruction = 0;
    std::uint32_t item = 0;
    std::uint32_t parameter = 0;
    isa::ImageProblem problem = isa::ImageProblem::read_outside;
    std::array<std::int32_t, 3> numbers{};
};

/// The lanes of a wavefront must make a call at one instruction, and do not. The call is still performed.
struct WavefrontDivergence {
    std::span<const LanesAt> arrivals;
    /// The lanes that should take part, and have left the kernel.
    LaneMask exited = 0;
};

/// The warps of a warpgroup commit or wait at different instructions, or after different products.
struct WarpgroupDivergence {
    LanesAt one;
    LanesAt other;
};

/// The sums of a warpgroup's product are used or overwritten before a wait has covered it.
struct SumsInFlight {
    std::uint32_t product = 0;
    LanesAt where;
    bool is_write = false;
};

/// A warpgroup's product takes a register that no `wgmma.fence` has handed over to it.
struct UnfencedProduct {
    LanesAt where;
    /// The instruction that wrote the register, if that was after the last fence.
    std::optional<std::uint32_t> writer;
};

/// Only some of a warpgroup's work-items have executed a `setmaxnreg`.
struct PartialRegisterChange {
    LanesAt where;
};

/// The warpgroups' `setmaxnreg` ask for more registers than their work-group can have.
struct RegisterShortage {
    LanesAt where;
    std::uint64_t wanted = 0;
    std::uint64_t available = 0;
};

/// An access that can reach only the work-group's own local memory has a peer's address. It is dropped.
struct PeerOutOfReach {
    AddressUse touch;
};

/// The address leads to a rank that the cluster does not have, or to a work-group that has ended. The access
/// is dropped.
struct AbsentPeer {
    AddressUse touch;
    unsigned rank = 0;
};

/// A wavefront arrives at its cluster's barrier again, without a wait between. This arrival does not count.
struct RepeatedClusterArrival {
    LanesAt where;
};

struct InvalidShuffleWidth {
    std::uint32_t instruction = 0;
    std::uint32_t item = 0;
    std::uint32_t width = 0;
};

/// Two work-items pass different arguments to a work-group function. The arguments of `one` are used.
struct UnequalArguments {
    std::uint32_t instruction = 0;
    std::uint32_t one = 0;
    std::uint32_t other = 0;
};

/// A named barrier's name or thread count is out of range, or differs from what other threads passed.
struct NamedBarrierMisuse {
    std::uint32_t instruction = 0;
    std::uint32_t item = 0;
    std::uint64_t name = 0;
    std::uint64_t count = 0;
};

/// One work-item's call on an mbarrier.
struct MbarrierCall {
    std::uint32_t instruction = 0;
    std::uint32_t item = 0;
    /// As the mbarrier's owner has it.
    std::uint64_t address = 0;
    Peer peer{};
};

struct MbarrierMisuse {
    enum class Problem : std::uint8_t {
        not_local,
        /// Only arrivals and counts of bytes can go to another work-group.
        of_peer,
        not_initialized,
        initialized_again,
        /// For these three problems, `value` holds the offending count.
        expected_count,
        pending_bytes,
        arrival_count,
    };

    MbarrierCall call;
    Problem problem = Problem::not_local;
    std::int64_t value = 0;
    std::int64_t pending_arrivals = 0;
};

struct InvalidCopy {
    enum class Problem : std::uint8_t {
        /// The copy's source or destination lies in `space`, where that is not allowed.
        reads_wrong_space,
        writes_wrong_space,
        /// The source lies in the local memory of another work-group.
        reads_peer,
        zero_stride,
        /// The copy's `source_bytes` is larger than its size, `bytes`.
        long_source,
        /// A bulk copy's `bytes` are no multiple of 16.
        bulk_size,
        /// The tensor map lies in `space`, which the copy engine cannot read.
        map_in_wrong_space,
        /// `cause` says what is wrong with the tensor map.
        invalid_map,
        /// A box starts `bytes` into a row of its tensor, which is no multiple of 16.
        box_offset,
        /// A box that is stored starts before its tensor.
        negative_corner,
        /// The mbarrier lies in another work-group than the destination.
        mbarrier_elsewhere,
    };

    std::uint32_t instruction = 0;
    Actor starter = 0;
    Problem problem = Problem::zero_stride;
    isa::Space space = isa::Space::generic;
    std::uint64_t bytes = 0;
    std::uint64_t source_bytes = 0;
    std::string_view cause{};
};

/// A work-group copy or a wait names an event that is not live.
struct EventMisuse {
    std::uint32_t instruction = 0;
    /// True if an earlier wait released the event, and false if no copy ever returned it.
    bool was_released = false;
};

/// The work-group ends without having waited for this copy's event, or for this bulk copy to read its source.
struct UnawaitedCopy {
    std::uint32_t instruction = 0;
};

/// A read has overtaken a write that is not acknowledged, and gets the value from before it.
struct StaleRead {
    AddressUse read;
    std::uint32_t write_instruction = 0;
    std::uint32_t writer = 0;
};

/// No lane can proceed, and no other work-group can change that. The WorkGroup shows who waits for what.
struct Deadlock {};

/// A wavefront is still looping at the limit on instructions.
struct InstructionLimit {
    /// The position of the loop's latch in Code::operations.
    std::uint32_t position = 0;
    std::uint32_t item = 0;
};

} // namespace stagesim::sim::machine
