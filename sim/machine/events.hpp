#pragma once

#include "sim/machine/operation.hpp"
#include "sim/machine/violations.hpp"

#include <variant>

// What the machine tells its listeners and observers. Each event concerns one work-group, and one that
// concerns memory covers all lanes of a wavefront's instruction.
namespace stagesim::sim::machine {

struct GroupStarted {};
/// The work-group waits for another work-group or for its turn, so its fiber is suspended.
struct GroupSuspended {};
struct GroupResumed {};
struct GroupFinished {};

/// A load, a store or an atomic in local or global memory is about to be made.
struct MemoryAccess {
    const Access& access;
    const Decoded& operation;
    /// Each listener adds its own cost per lane, in plain instructions. The cost counts toward the
    /// instruction limit, so that a slow listener does not delay the detection of an endless loop.
    unsigned& lane_cost;
};

/// Constant memory cannot race, so this is told only with ExecutionOptions::measures_reach.
struct ConstantRead {
    const Access& access;
};

/// Follows the MemoryAccess of an atomic, once the lanes have performed it one after the other.
struct AtomicPerformed {
    const Access& access;
    /// The lanes that wrote. An atomic load and a failed compare-exchange do not.
    LaneMask writers = 0;
    bool is_result_used = false;
    /// Whether the last lane went first.
    bool is_reversed = false;
};

struct BarrierPassed {
    std::uint32_t instruction = 0;
    std::uint32_t fences = 0;
};

/// Follows the BarrierPassed by which a work-group gathers at a grid barrier.
struct GridBarrierReached {};
/// All work-groups have reached the grid barrier, and none has gone on yet. Only one of them tells this.
struct GridBarrierCompleted {};
struct GridBarrierPassed {};

/// A whole wavefront has arrived at its cluster's barrier.
struct ClusterBarrierReached {
    LanesAt where;
};

/// All wavefronts of the cluster that have not ended have arrived. Only one work-group tells this.
struct ClusterBarrierCompleted {};

struct ClusterBarrierPassed {
    LanesAt where;
};

/// These lanes have passed a wavefront barrier together.
struct LanesSynchronized {
    LanesAt where;
    std::uint32_t fences = 0;
};

/// A whole wavefront has been counted at a named barrier.
struct NamedBarrierReached {
    std::uint32_t name = 0;
    LanesAt where;
};

struct NamedBarrierCompleted {
    std::uint32_t name = 0;
    /// The lanes that waited at the barrier. Lanes that only arrived (`bar.arrive`) are not included.
    std::span<const LanesAt> waiters;
};

struct FencePassed {
    LanesAt where;
    std::uint32_t fences = 0;
};

struct ProxyFencePassed {
    LanesAt where;
};

/// A work-item calls a copy that its whole work-group makes in pieces, as with CUDA's `memcpy_async`.
struct GroupCopyCalled {
    std::uint32_t instruction = 0;
    std::uint32_t item = 0;
    /// The destination, the source and the size.
    std::array<std::uint64_t, 3> arguments{};
};

struct OperationStarted {
    const Operation& operation;
};

/// The queue's operations so far form a commit group.
struct QueueCommitted {
    Actor queue = 0;
};

struct QueueAwaited {
    Wait wait;
};

/// A read saw the newly written value only because of this `wait_ack`.
struct AcknowledgementUsed {
    std::uint32_t instruction = 0;
};

struct MbarrierInitialized {
    MbarrierCall call;
};

/// Precedes the other events of every call on an initialised mbarrier, except `mbarrier_init`.
struct MbarrierUsed {
    MbarrierCall call;
};

struct MbarrierInvalidated {
    MbarrierCall call;
};

/// Bytes are announced without an arrival. The mbarrier does not count them yet.
struct MbarrierBytesExpected {
    MbarrierCall call;
};

/// Bytes are counted as complete without a copy. The mbarrier does not count them yet.
struct MbarrierBytesCompleted {
    MbarrierCall call;
};

/// The mbarrier does not count the arrival yet.
struct MbarrierArrived {
    MbarrierCall call;
};

/// The present phase will not complete before the queue's operations so far.
struct MbarrierTracksQueue {
    MbarrierCall call;
    Actor queue = 0;
};

struct MbarrierPhaseCompleted {
    std::uint64_t address = 0;
};

struct MbarrierTestPassed {
    MbarrierCall call;
};

/// Follows the events of the lanes that have executed one instruction on mbarriers.
struct MbarrierCallsEnded {};

// The events below concern replay/recording.hpp. A listener hears nothing of a replayed work-group but the
// accesses that it asked for. What it made of the recorded one is delivered again.

/// Follows the GroupStarted of a work-group that is recorded.
struct RecordingStarted {};

/// How far the replays will repeat an access of the recorded work-group.
enum class Certainty : std::uint8_t {
    certain,
    /// Any of its lanes may make it, at the addresses given. The recorded work-group need not have.
    some_lanes,
    /// Only its array and its use are known.
    anywhere,
};

enum class Attention : std::uint8_t {
    none,
    /// The listener wants an AccessReplayed.
    each_access,
    /// The listener can judge such an access only in a work-group that is interpreted.
    interpretation,
};

struct ReplayNeeds {
    Attention attention = Attention::none;
    /// Comes back in AccessReplayed.
    std::uint32_t epoch = 0;
    /// See MemoryAccess.
    unsigned lane_cost = 0;

    void ask_for(Attention wanted) { attention = std::max(attention, wanted); }
};

/// An access to local memory or the device's is recorded, or that side of a copy which lies in the device's.
struct AccessRecorded {
    const Access& access;
    Certainty certainty = Certainty::certain;
    ReplayNeeds& needs;
};

struct Consent {
    bool to_replays = true;
    /// Whether the uncertain accesses to local memory are harmless, whichever of them are made.
    bool to_open_accesses = true;
};

/// Follows the GroupFinished of a work-group that was recorded.
struct RecordingFinished {
    Consent& consent;
};

/// A replayed work-group has made this access, or this run of a copy. No result of an atomic is used, unless
/// the launch is sequential.
struct AccessReplayed {
    const Access& access;
    std::uint32_t epoch = 0;
};

/// What an event refers to is valid only during the call that passes it.
using Event =
    std::variant<GroupStarted, GroupSuspended, GroupResumed, GroupFinished, MemoryAccess, ConstantRead,
                 AtomicPerformed, BarrierPassed, GridBarrierReached, GridBarrierCompleted, GridBarrierPassed,
                 ClusterBarrierReached, ClusterBarrierCompleted, ClusterBarrierPassed, MbarrierBytesCompleted,
                 LanesSynchronized, NamedBarrierReached, NamedBarrierCompleted, FencePassed, ProxyFencePassed,
                 GroupCopyCalled, OperationStarted, QueueCommitted, QueueAwaited, AcknowledgementUsed,
                 MbarrierInitialized, MbarrierUsed, MbarrierInvalidated, MbarrierBytesExpected,
                 MbarrierArrived, MbarrierTracksQueue, MbarrierPhaseCompleted, MbarrierTestPassed,
                 MbarrierCallsEnded, RecordingStarted, AccessRecorded, RecordingFinished, AccessReplayed,
                 // Violations:
                 OutOfBounds, BoundBroken, DeadArray, Misaligned, AlignedByLuck, ConstantWrite,
                 DivisionByZero, Trap, UnwrittenValue, LanesOutsideMask, Divergence, GridDivergence,
                 WavefrontDivergence, WarpgroupDivergence, SumsInFlight, UnfencedProduct,
                 PartialRegisterChange, RegisterShortage, PeerOutOfReach, AbsentPeer, RepeatedClusterArrival,
                 ImageFault, InvalidShuffleWidth, UnequalArguments, NamedBarrierMisuse, MbarrierMisuse,
                 InvalidCopy, EventMisuse, UnawaitedCopy, StaleRead, Deadlock, InstructionLimit>;

} // namespace stagesim::sim::machine
