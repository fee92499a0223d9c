#include "isa/program/opcode_families.hpp"
#include "sim/machine/instructions/instructions.hpp"
#include "sim/machine/replay/recorder.hpp"

// Executes the instructions of the tensor cores, and among them those that only move fragments between lanes.
namespace stagesim::sim::machine {
namespace {

constexpr unsigned most_matrices = 4;
constexpr unsigned half_bits = 16;
constexpr std::uint32_t lower_half = 0xffff;

/// Up to four registers of a warp.
template <class Word>
using FourRegisters = std::array<std::array<Word, isa::warp_lanes>, most_matrices>;

/// Transposes each register's core matrix of 8 by 8 halves. `join` makes a word of one half from each of two.
template <class Word, class Join>
FourRegisters<Word> transposed(const FourRegisters<Word>& from, Join join) {
    FourRegisters<Word> to;
    for (unsigned matrix = 0; matrix < most_matrices; ++matrix) {
        for (unsigned lane = 0; lane < isa::warp_lanes; ++lane) {
            // The lane's row becomes a column, and its pair of columns a pair of rows.
            const unsigned row = lane / isa::lanes_of_core_row;
            const unsigned source = lane % isa::lanes_of_core_row * 2 * isa::lanes_of_core_row + row / 2;
            to[matrix][lane] = join(from[matrix][source], from[matrix][source + isa::lanes_of_core_row],
                                    row % 2 * half_bits);
        }
    }
    return to;
}

/// Lane 8m + r has row r of matrix m in its four registers. In a fragment, register m has it in four lanes.
template <class Word>
FourRegisters<Word> rearranged(const FourRegisters<Word>& from, bool is_to_fragments) {
    FourRegisters<Word> to;
    for (unsigned matrix = 0; matrix < most_matrices; ++matrix) {
        for (unsigned lane = 0; lane < isa::warp_lanes; ++lane) {
            const unsigned word = lane % isa::lanes_of_core_row;
            const unsigned row_lane = matrix * isa::core_rows + lane / isa::lanes_of_core_row;
            if (is_to_fragments) {
                to[matrix][lane] = from[word][row_lane];
            } else {
                to[word][row_lane] = from[matrix][lane];
            }
        }
    }
    return to;
}

/// Values and their taints take the same way.
template <class Word, class Join>
FourRegisters<Word> exchanged(const isa::Instruction& instruction, FourRegisters<Word> words, Join join) {
    if (instruction.opcode == isa::Opcode::matrix_spread) {
        words = rearranged(words, true);
    }
    if (instruction.attributes.is_transposed || instruction.opcode == isa::Opcode::matrix_transpose) {
        words = transposed(words, join);
    }
    return instruction.opcode == isa::Opcode::matrix_gather ? rearranged(words, false) : words;
}

std::uint32_t joined_halves(std::uint32_t low, std::uint32_t high, unsigned shift) {
    return (low >> shift & lower_half) | high >> shift << half_bits;
}

Taint joined_taints(const Taint& low, const Taint& high, unsigned shift) {
    const std::uint32_t bits = joined_halves(low.bits, high.bits, shift);
    Taint taint = (bits & lower_half) != 0 ? low : high;
    taint.bits = bits;
    return taint;
}

[[gnu::noinline]] void exchange_taints(Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    FourRegisters<Taint> taints{};
    for (std::size_t position = 0; position < operation.operands.size(); ++position) {
        const Slot operand = operation.operands[position];
        for (const unsigned lane : EachLane(wavefront.taints.lanes(operand))) {
            taints[position][lane] = wavefront.taints.get(operand, lane);
        }
    }
    taints = exchanged(*operation.instruction, taints, joined_taints);
    for (std::size_t position = 0; position < operation.results.size(); ++position) {
        for (const unsigned lane : EachLane(lanes)) {
            wavefront.taints.set(operation.results[position], lane, taints[position][lane]);
        }
    }
}

void exchange_fragments(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    FourRegisters<std::uint32_t> words{};
    LaneMask tainted = 0;
    for (std::size_t position = 0; position < operation.operands.size(); ++position) {
        std::copy_n(wavefront.registers.narrow(operation.operands[position]), group.code.padded_lanes,
                    words[position].begin());
        tainted |= wavefront.taints.lanes(operation.operands[position]);
    }
    if (tainted != 0) {
        exchange_taints(wavefront, operation, lanes);
    }
    words = exchanged(*operation.instruction, words, joined_halves);
    for (std::size_t position = 0; position < operation.results.size(); ++position) {
        const Slot result = operation.results[position];
        group.tools.blend_narrow(static_cast<std::uint32_t*>(wavefront.registers.write(result)),
                                 words[position].data(), lanes, group.code.padded_lanes);
        wavefront.taints.clear(result, tainted == 0 ? lanes : 0);
    }
}

void multiply_fragments(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const isa::MatrixProduct& product = operation.instruction->attributes.product;
    const std::span operands(operation.operands);
    TensorCore& core = group.tensor_core;
    core.a.take_fragment(wavefront, operands.first(product.a_registers()), product.m);
    core.b.take_fragment(wavefront, operands.subspan(product.a_registers(), product.b_registers()),
                         product.n);
    core.multiply(group, wavefront, operation, lanes, lanes);
}

} // namespace

void compute_fragments(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const isa::Opcode opcode = operation.instruction->opcode;
    if (opcode == isa::Opcode::warpgroup_multiply) {
        group.warpgroups.compute(wavefront, operation, lanes);
    } else if (opcode == isa::Opcode::matrix_multiply) {
        multiply_fragments(group, wavefront, operation, lanes);
    } else {
        exchange_fragments(group, wavefront, operation, lanes);
    }
}

void execute_matrix(WorkGroup& group, Wavefront& wavefront, std::span<const Batch> batches) {
    if (group.recorder != nullptr) {
        group.recorder->meet(wavefront, batches);
    }
    using enum isa::MatrixOpcode;
    for (const Batch& batch : batches) {
        const Decoded& operation = group.code.operations[batch.position];
        const isa::Opcode opcode = operation.instruction->opcode;
        // A work-group of a few work-items has no room for a fragment, and its divergence was reported.
        const bool has_room = group.code.padded_lanes == isa::warp_lanes;
        if (SumWatch* const watch = group.warpgroups.watch_of(wavefront);
            watch != nullptr && !isa::has_trait(opcode, isa::Trait::of_warpgroup)) {
            watch->follow(group, wavefront, operation, batch.lanes);
        }
        switch (isa::as<isa::MatrixOpcode>(opcode)) {
        case matrix_spread:
        case matrix_gather:
        case matrix_transpose:
            exchange_fragments(group, wavefront, operation, batch.lanes);
            break;
        case matrix_multiply:
            if (has_room) {
                multiply_fragments(group, wavefront, operation, batch.lanes);
            }
            break;
        case warpgroup_multiply:
            if (has_room) {
                group.warpgroups.multiply(wavefront, operation, batch.lanes);
            }
            break;
        case warpgroup_fence:
            group.warpgroups.fence(wavefront, operation);
            break;
        case warpgroup_commit:
        case warpgroup_wait:
            return group.warpgroups.meet(wavefront, batches);
        }
        wavefront.make_ready({batch.position + 1, batch.lanes});
    }
}

} // namespace stagesim::sim::machine
