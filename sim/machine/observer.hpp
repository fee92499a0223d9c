#pragma once

#include "isa/program/instruction.hpp"

#include <cstdint>

namespace stagesim::sim::machine {

/// One instruction that a wavefront is executing. Valid only during the call that passes it.
class Step {
public:
    /// The work-group's linear number, x fastest.
    std::uint64_t group = 0;
    /// Lane `l` of this wavefront is the work-item with linear local id `wavefront * width + l`.
    std::uint32_t wavefront = 0;
    /// The position in isa::flatten.
    std::uint32_t index = 0;
    const isa::Instruction* instruction = nullptr;
    /// The lanes that execute it; none if a guard turned them all off.
    std::uint64_t lanes = 0;

    /// The bits of an operand in one lane. isa::array_of and isa::offset_of take a pointer apart; the
    /// instruction's `offset` is not yet added.
    virtual std::uint64_t operand(unsigned position, unsigned lane) const = 0;
    /// The address that a load, store or atomic uses in each lane, `offset` included; it may be out of
    /// bounds.
    const std::uint64_t* addresses = nullptr;

protected:
    ~Step() = default;
};

/// Hears what a launch executes. Each wavefront's steps come in its program order; lanes that diverged come
/// as separate steps, and those that wait for each other at a barrier or a shuffle come as one. Work-groups
/// come one after the other, unless one waits for a later one.
class Observer {
public:
    virtual ~Observer() = default;

    /// Called before the instruction takes effect.
    virtual void on_step(const Step& step) = 0;
    /// Follows the step of an instruction that gives an event, with the event, and of an mbarrier test, with
    /// the mask of the lanes that passed.
    virtual void on_outcome(const Step& /*step*/, std::uint64_t /*outcome*/) {}
    virtual void on_group_end(std::uint64_t /*group*/) {}
};

} // namespace stagesim::sim::machine
