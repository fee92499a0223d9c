#pragma once

#include "sim/machine/events.hpp"

namespace stagesim::sim::machine {

/// One instruction that a wavefront is executing. Valid only during the call that passes it.
class Step {
public:
    /// The work-group's linear number, x fastest.
    std::uint64_t group = 0;
    /// Lane `l` of this wavefront is the work-item with linear local id `wavefront * width + l`.
    std::uint32_t wavefront = 0;
    /// The instruction's position in isa::flatten.
    std::uint32_t index = 0;
    const isa::Instruction* instruction = nullptr;
    /// The lanes that execute it; none if a guard turned them all off.
    std::uint64_t lanes = 0;

    /// The bits of an operand in one lane. The launch's AddressSpace says where a pointer leads; the
    /// instruction's `offset` is not yet added.
    virtual std::uint64_t operand(unsigned position, unsigned lane) const = 0;
    /// The address that a load, store or atomic uses in each lane, `offset` included; it may be out of
    /// bounds.
    const std::uint64_t* addresses = nullptr;

protected:
    ~Step() = default;
};

/// Sees every instruction and every event of a launch, alongside the listeners. Each wavefront's steps come
/// in program order. Lanes that diverged come as separate steps, and lanes that wait for each other at a
/// barrier or a shuffle come as one step. Work-groups run in turn on one thread, and interleave only if one
/// waits for a later group, or under a Pacing.
class Observer {
public:
    virtual ~Observer() = default;

    /// Called at the start of each run. A check may run a launch several times, and the last run gives its
    /// verdict.
    virtual void on_launch_start() {}
    /// Called before the instruction takes effect.
    virtual void on_step(const Step& step) = 0;
    /// Called after the step of a work-group copy, with the `event_t` that it returns, and after the step of
    /// an mbarrier test, with the mask of the lanes that passed.
    virtual void on_outcome(const Step& /*step*/, std::uint64_t /*outcome*/) {}
    virtual void on_event(std::uint64_t /*group*/, const Event& /*event*/) {}
};

} // namespace stagesim::sim::machine
