#pragma once

#include "isa/program/evaluate.hpp"
#include "sim/machine/taints.hpp"

namespace stagesim::sim::machine {

/// One work-item's value on its way to others.
struct Contribution {
    std::uint64_t bits = 0;
    Taint taint;
};

/// Turns the values, in the order of their work-items, into the results of a reduction or a scan.
inline void combine_in_place(const isa::Instruction& instruction, std::span<Contribution> values) {
    using isa::Opcode;
    const isa::Operation operation = instruction.attributes.operation;
    const isa::Type type = instruction.results[0].type;
    const bool is_exclusive = instruction.opcode == Opcode::group_scan_exclusive ||
                              instruction.opcode == Opcode::wavefront_scan_exclusive;
    Contribution total{isa::identity(operation, type)};
    for (Contribution& value : values) {
        const Contribution before = total;
        total.bits =
            &value == values.data() ? value.bits : isa::combine(operation, type, total.bits, value.bits);
        if (total.taint.bits == 0 && value.taint.bits != 0) {
            total.taint = value.taint.spread_over(type);
        }
        value = is_exclusive ? before : total;
    }
    if (instruction.opcode == Opcode::group_reduce || instruction.opcode == Opcode::wavefront_reduce) {
        std::ranges::fill(values, total);
    }
}

} // namespace stagesim::sim::machine
