#pragma once

#include "sim/machine/operation.hpp"
#include "sim/machine/violations.hpp"

#include <variant>

// What the machine tells its listeners and observers. Each event concerns one work-group, and one that
// concerns memory covers all lanes of a wavefront's instruction.
namespace stagesim::sim::machine {

struct GroupStarted {};
/// The work-group waits for another one, and its fiber is put aside.
struct GroupSuspended {};
struct GroupResumed {};
struct GroupFinished {};

/// A load, a store or an atomic in local or global memory is about to be made.
struct MemoryAccess {
    const Access& access;
    /// A listener adds what its own work on each lane costs, in plain instructions. That counts toward the
    /// limit on instructions, so that an endless loop ends as soon under a slow listener as under a quick
    /// one.
    unsigned& lane_cost;
};

/// Follows the MemoryAccess of an atomic. The lanes have had their turns in order.
struct AtomicPerformed {
    const Access& access;
    /// A load or a failed comparison does not write.
    LaneMask writers = 0;
    bool is_result_used = false;
};

struct BarrierPassed {
    std::uint32_t instruction = 0;
    std::uint32_t fences = 0;
};

/// These lanes have passed a wavefront barrier together.
struct LanesSynchronized {
    LanesAt where;
};

/// A whole wavefront has been counted at a named barrier.
struct NamedBarrierReached {
    std::uint32_t name = 0;
    LanesAt where;
};

struct NamedBarrierCompleted {
    std::uint32_t name = 0;
    /// Those that waited. Whoever only arrived is not among them.
    std::span<const LanesAt> waiters;
};

struct FencePassed {
    LanesAt where;
    std::uint32_t fences = 0;
};

struct ProxyFencePassed {
    LanesAt where;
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

/// A read has got the right value only because of this `wait_ack`.
struct AcknowledgementUsed {
    std::uint32_t instruction = 0;
};

struct MbarrierInitialized {
    MbarrierCall call;
};

/// Comes first for every other call on a valid mbarrier.
struct MbarrierUsed {
    MbarrierCall call;
};

struct MbarrierInvalidated {
    std::uint64_t address = 0;
};

/// An arrival with release semantics.
struct MbarrierReleased {
    MbarrierCall call;
};

/// The present phase will not complete before the queue's operations so far.
struct MbarrierTracksQueue {
    std::uint64_t address = 0;
    Actor queue = 0;
};

struct MbarrierPhaseCompleted {
    std::uint64_t address = 0;
};

/// A test with acquire semantics has passed.
struct MbarrierAcquired {
    MbarrierCall call;
};

/// What an event refers to is valid only during the call that passes it.
using Event =
    std::variant<GroupStarted, GroupSuspended, GroupResumed, GroupFinished, MemoryAccess, AtomicPerformed,
                 BarrierPassed, LanesSynchronized, NamedBarrierReached, NamedBarrierCompleted, FencePassed,
                 ProxyFencePassed, OperationStarted, QueueCommitted, QueueAwaited, AcknowledgementUsed,
                 MbarrierInitialized, MbarrierUsed, MbarrierInvalidated, MbarrierReleased,
                 MbarrierTracksQueue, MbarrierPhaseCompleted, MbarrierAcquired,
                 // Violations:
                 OutOfBounds, Misaligned, ConstantWrite, DivisionByZero, Trap, UnwrittenValue,
                 LanesOutsideMask, Divergence, UnequalArguments, NamedBarrierMisuse, MbarrierMisuse,
                 InvalidCopy, EventMisuse, UnawaitedCopy, StaleRead, Deadlock, InstructionLimit>;

} // namespace stagesim::sim::machine
