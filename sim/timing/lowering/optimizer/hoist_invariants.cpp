#include "isa/analysis/loops.hpp"
#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

/// Loads are not hoisted out of a loop with more stores and fences than this.
constexpr std::size_t most_compared_effects = 64;
/// Each hoisted load holds a register throughout the loop.
constexpr unsigned most_hoisted_loads = 32;

class Hoister {
public:
    Hoister(Program& program, const LoweringOptions& options)
        : program_(program), aliasing_(program, options), loops_(program), home_(program.registers.size()) {
        for (BlockId block = 0; block < program.blocks.size(); ++block) {
            for (const Instruction& instruction : program.blocks[block].instructions) {
                for (const Value& result : instruction.results) {
                    home_[result.id()] = block;
                }
            }
        }
    }

    void run() {
        // Loads are hoisted only from counted loops. Any other loop may be polling a flag that lacks
        // `volatile`.
        std::vector<bool> counts;
        counts.reserve(loops_.simple.size());
        for (const SimpleLoop& loop : loops_.simple) {
            counts.push_back(tests_a_sum(loop));
        }
        for (std::size_t index = loops_.simple.size(); index-- > 0;) {
            hoist(loops_.simple[index], counts[index]);
        }
    }

private:
    bool tests_a_sum(const SimpleLoop& loop) const {
        const std::vector<Value>& condition = program_.blocks[loop.latch].instructions.back().operands;
        const Instruction* test = condition.empty() ? nullptr : loops_.definitions.writer(condition[0]);
        return test != nullptr && std::ranges::any_of(test->operands, [&](const Value& operand) {
                   const Instruction* sum = loops_.definitions.writer(operand, Opcode::add);
                   return sum != nullptr &&
                          (loops_.step(loop, sum->operands[0]) || loops_.step(loop, sum->operands[1]));
               });
    }

    bool has_invariant_operands(const SimpleLoop& loop, const Instruction& instruction) const {
        bool is_invariant = instruction.opcode != Opcode::move;
        for_each_use(instruction, [&](const Value& operand) {
            is_invariant =
                is_invariant && !(operand.is_register() && loops_.flow.contains(loop, home_[operand.id()]));
        });
        return is_invariant;
    }

    std::optional<std::vector<Instruction>> effects_of(const SimpleLoop& loop) const {
        std::vector<Instruction> effects;
        for (const BlockId block : loops_.blocks(loop)) {
            for (const Instruction& instruction : program_.blocks[block].instructions) {
                if (orders_memory(instruction) ||
                    (is_access(instruction) && instruction.opcode != Opcode::load)) {
                    effects.push_back(instruction);
                }
                if (effects.size() > most_compared_effects) {
                    return std::nullopt;
                }
            }
        }
        return effects;
    }

    void hoist(const SimpleLoop& loop, bool may_hoist_loads) {
        const auto effects = may_hoist_loads ? effects_of(loop) : std::nullopt;
        const auto is_unchanged = [&](const Instruction& load) {
            return effects && std::ranges::none_of(*effects, [&](const Instruction& effect) {
                       return aliasing_.may_change(load, effect);
                   });
        };
        std::vector<Instruction> hoisted;
        unsigned loads = 0;
        for (const BlockId block : loops_.blocks(loop)) {
            if (loops_.flow.innermost_loop[block] != loops_.flow.innermost_loop[loop.header]) {
                continue;
            }
            rewrite_block(program_, block, [&](Instruction& instruction, Emitter& emitter) {
                // The header runs at least once, so its loads are safe to start early.
                const bool is_movable_load =
                    block == loop.header && is_plain_load(instruction) && loads < most_hoisted_loads;
                if (!has_invariant_operands(loop, instruction) ||
                    !(is_speculable(instruction.opcode) || (is_movable_load && is_unchanged(instruction)))) {
                    emitter.append(std::move(instruction));
                    return;
                }
                for (const Value& result : instruction.results) {
                    home_[result.id()] = loop.entry;
                }
                loads += is_movable_load ? 1 : 0;
                hoisted.push_back(std::move(instruction));
            });
        }
        insert_before_terminator(program_.blocks[loop.entry], std::move(hoisted));
    }

    Program& program_;
    const Aliasing aliasing_;
    const Loops loops_;
    /// For each register, the block that currently writes it.
    std::vector<BlockId> home_;
};

} // namespace

void hoist_invariants(Program& program, const LoweringOptions& options) {
    if (ControlFlow(program).loops.empty()) {
        return;
    }
    add_preheaders(program);
    Hoister(program, options).run();
    simplify(program);
}

} // namespace stagesim::sim::lowering
