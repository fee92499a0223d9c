#pragma once

#include "isa/analysis/control_flow.hpp"
#include "sim/machine/decoding/code.hpp"

namespace stagesim::sim::decoding {

/// Gives every value a slot. A temporary lives only while one batch of lanes runs without stopping. So
/// temporaries can share slots, which keeps the frame in the host's cache, and a write to one need not
/// preserve inactive lanes.
class FrameLayout {
public:
    FrameLayout(const isa::Program& program, const isa::analysis::ControlFlow& flow, Code& code);

    /// Adds a slot for a value that outlives its block. Call this before asking for any temporary's slot.
    Slot add_lasting_slot(bool is_wide);
    /// Returns the value's slot. Call this for the instructions in control-flow order.
    Slot slot(const isa::Value& value);
    /// Frees the slots of the temporaries that this instruction is the last to use.
    void finish(const isa::Instruction& instruction);

    bool is_temporary(const isa::Value& value) const { return !registers_[value.id()].is_lasting; }
    /// The last instruction that reads or writes a temporary.
    const isa::Instruction* last_use(const isa::Value& value) const { return registers_[value.id()].last; }
    bool is_read(const isa::Value& value) const { return registers_[value.id()].is_read; }

private:
    struct RegisterUse {
        /// The stretch of uninterrupted code in which the register is first written, counted from 1.
        std::uint32_t stretch = 0;
        bool is_lasting = false;
        bool is_read = false;
        const isa::Instruction* last = nullptr;
        Slot slot;
    };

    void note(const isa::Instruction& instruction, const isa::Value& value, bool is_read,
              std::uint32_t stretch);
    Slot add_slot(bool is_wide);
    Slot constant(const isa::Value& value);
    std::uint32_t slot_bytes(bool is_wide) const;

    Code& code_;
    std::vector<RegisterUse> registers_;
    std::array<std::vector<Slot>, 2> free_by_width_;
};

} // namespace stagesim::sim::decoding
