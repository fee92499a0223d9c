#pragma once

#include "isa/analysis/control_flow.hpp"
#include "isa/passes/editing.hpp"
#include "isa/passes/passes.hpp"

// What every lowering pass works with. Between passes a program is in the single-assignment form that
// isa/passes/passes.hpp describes.
namespace stagesim::sim::lowering {

using namespace isa;
using namespace isa::analysis;
using namespace isa::passes;

/// An instruction that only costs time: one issue slot, after the wait for its operands.
inline Instruction marker(Marker kind, std::string caption, std::vector<Value> operands = {}) {
    return {.opcode = Opcode::marker,
            .operands = std::move(operands),
            .attributes = {.marker = kind, .text = std::move(caption)}};
}

} // namespace stagesim::sim::lowering
