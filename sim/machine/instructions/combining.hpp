#pragma once

#include "isa/program/evaluate.hpp"
#include "sim/machine/taints.hpp"

namespace stagesim::sim::machine {

/// One work-item's input to a shuffle, a vote, a reduction or a scan.
struct Contribution {
    std::uint64_t bits = 0;
    Taint taint;
};

enum class Combination : std::uint8_t { reduction, inclusive_scan, exclusive_scan };

/// Turns the values, in the order of their work-items, into the results of a reduction or a scan.
inline void combine_in_place(const isa::Instruction& instruction, Combination combination,
                             std::span<Contribution> values) {
    const isa::Operation operation = instruction.attributes.operation;
    const isa::Type type = instruction.results[0].type;
    Contribution total{isa::identity(operation, type)};
    for (Contribution& value : values) {
        const Contribution before = total;
        total.bits =
            &value == values.data() ? value.bits : isa::combine(operation, type, total.bits, value.bits);
        if (total.taint.bits == 0 && value.taint.bits != 0) {
            total.taint = value.taint.spread_over(type);
        }
        value = combination == Combination::exclusive_scan ? before : total;
    }
    if (combination == Combination::reduction) {
        std::ranges::fill(values, total);
    }
}

} // namespace stagesim::sim::machine
