#pragma once

#include "isa/analysis/pointer_origins.hpp"
#include "sim/timing/lowering/options.hpp"
#include "sim/timing/lowering/vocabulary.hpp"

namespace stagesim::sim::lowering {

/// What a compiler can tell about pointers. It does not know that two buffers differ unless one is
/// `restrict`.
class Aliasing {
public:
    /// A back end such as ptxas sees local memory as addresses alone, and cannot tell its arrays apart.
    enum class View : std::uint8_t { source, back_end };

    Aliasing(const Program& program, const LoweringOptions& options, View view = View::source);

    /// The array that the pointer points into; null if it may point into several.
    const Array* array(const Value& pointer) const;
    /// The pointer's address space; `generic` if it may point into several.
    Space space(const Value& pointer) const { return origins_.space(pointer); }
    /// Whether the device does this pointer's arithmetic in 32 bits.
    bool is_narrow(const Value& pointer) const;

    /// Whether two accesses may go to one array.
    bool may_share_array(const Instruction& first, const Instruction& second) const;
    bool may_overlap(const Instruction& first, const Instruction& second) const;
    /// Whether nothing changes what this load reads while the kernel runs.
    bool is_unchanging(const Instruction& load) const;
    /// Whether a plain load may give another value after the instruction than before it.
    bool may_change(const Instruction& load, const Instruction& instruction) const;

private:
    const Program& program_;
    const LoweringOptions& options_;
    View view_;
    PointerOrigins origins_;
};

/// Whether two accesses surely touch the same bytes, in as many components.
bool is_same_place(const Instruction& first, const Instruction& second);

/// Whether an access to this space goes through the device's path to global memory.
bool is_off_chip(Space space, const LoweringOptions& options);

/// A load from a fixed place in constant memory, which every device takes as an operand.
bool is_constant_operand(const Instruction& instruction);

} // namespace stagesim::sim::lowering
