#include "isa/frontends/ptx/file/grid_barriers.hpp"

#include "isa/analysis/definitions.hpp"
#include "isa/passes/passes.hpp"
#include "isa/program/builder.hpp"

#include <algorithm>
#include <ranges>

namespace stagesim::isa::ptx {
namespace {

/// The counter's address comes from two registers in a few steps.
constexpr unsigned most_address_steps = 12;

bool has_effect(const Instruction& instruction) {
    return !is_pure(instruction.opcode) && !is_terminator(instruction.opcode);
}

/// The first instruction with an effect, if that is the barrier of the whole block.
Instruction* leading_block_barrier(auto&& instructions) {
    const auto first = std::ranges::find_if(instructions, has_effect);
    if (first == instructions.end() || first->guard) {
        return nullptr;
    }
    const bool is_for_all = first->opcode == Opcode::named_barrier_sync &&
                            std::ranges::count(first->operands, Value::i32(0)) == std::ssize(first->operands);
    return first->opcode == Opcode::barrier || is_for_all ? &*first : nullptr;
}

class GridBarrierFinder {
public:
    GridBarrierFinder(const Program& program, Value counter)
        : program_(program), definitions_(program), counter_(counter) {}

    /// Whether all that happens from one block to the other is an arrival at the counter, and a wait for it.
    bool arrives_and_waits(BlockId from, BlockId to) const {
        std::vector<BlockId> blocks{from};
        bool arrives = false;
        bool waits = false;
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            const Block& block = program_.blocks[blocks[index]];
            for (const Instruction& each : block.instructions | std::views::filter(has_effect)) {
                const bool is_access = each.opcode == Opcode::atomic || each.opcode == Opcode::load;
                if (each.opcode != Opcode::fence && !(is_access && is_counter(each.operands[0]))) {
                    return false;
                }
                const bool adds =
                    each.opcode == Opcode::atomic && each.attributes.operation == Operation::add;
                arrives = arrives || adds;
                waits = waits || (is_access && !adds);
            }
            std::ranges::copy_if(block.successors, std::back_inserter(blocks), [&](BlockId next) {
                return next != to && std::ranges::count(blocks, next) == 0;
            });
        }
        return arrives && waits;
    }

private:
    bool is_counter(const Value& address, unsigned steps = most_address_steps) const {
        const Instruction* writer = definitions_.writer(address);
        if (writer == nullptr || !is_pure(writer->opcode) || steps == 0) {
            return address.is_immediate() && array_of(address.bits) == array_of(counter_.bits);
        }
        return std::ranges::any_of(writer->operands,
                                   [&](const Value& each) { return is_counter(each, steps - 1); });
    }

    const Program& program_;
    const analysis::Definitions definitions_;
    Value counter_;
};

} // namespace

void recognize_grid_barriers(Program& program) {
    if (!program.needs_cooperative_launch) {
        return;
    }
    const Value counter = Builder(program).grid_barrier_counter();
    const Program original = program;
    const GridBarrierFinder finder(original, counter);
    for (Block& block : program.blocks) {
        Instruction* const before = leading_block_barrier(block.instructions | std::views::reverse);
        for (unsigned arm = 0; before != nullptr && block.successors.size() == 2 && arm < 2; ++arm) {
            const BlockId end = block.successors[1 - arm];
            if (leading_block_barrier(program.blocks[end].instructions) != nullptr &&
                finder.arrives_and_waits(block.successors[arm], end)) {
                *before = {Opcode::grid_barrier, {}, {counter}, {}, before->location};
                block.instructions.back() = {Opcode::jump, {}, {}, {}, before->location};
                block.successors = {end};
                std::vector<Instruction>& rest = program.blocks[end].instructions;
                rest.erase(std::ranges::find_if(rest, has_effect));
            }
        }
    }
    passes::tidy_blocks(program);
    passes::clean_up(program);
}

} // namespace stagesim::isa::ptx
