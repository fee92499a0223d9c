#include "isa/analysis/definitions.hpp"
#include "isa/analysis/dominators.hpp"
#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace stagesim::sim::lowering {
namespace {

/// Each round moves instructions down past one branch.
constexpr unsigned most_sinking_rounds = 3;
/// nvcc leaves a computation in place if moving it would hold many registers.
constexpr std::size_t most_values_left_behind = 16;

class Sinker {
public:
    Sinker(Program& program, const LoweringOptions& options)
        : program_(program), aliasing_(program, options), flow_(program), dominators_(flow_),
          definitions_(program), destination_(program.registers.size()) {}

    bool run() {
        std::map<BlockId, std::vector<Instruction>> arrivals;
        for (BlockId block = 0; block < program_.blocks.size(); ++block) {
            if (program_.blocks[block].successors.size() == 2) {
                choose(block);
            }
        }
        rewrite_program(program_, [&](Instruction& instruction, Emitter& emitter) {
            if (const std::optional<BlockId> arm = destination_of(instruction)) {
                arrivals[*arm].push_back(std::move(instruction));
            } else {
                emitter.append(std::move(instruction));
            }
        });
        for (const auto& [arm, instructions] : arrivals) {
            std::vector<Instruction>& code = program_.blocks[arm].instructions;
            code.insert(code.begin(), instructions.begin(), instructions.end());
        }
        return !arrivals.empty();
    }

private:
    std::optional<BlockId> destination_of(const Instruction& instruction) const {
        return instruction.results.empty() ? std::nullopt : destination_[instruction.results[0].id()];
    }

    bool is_needed_only_in(BlockId arm, const Instruction& instruction, BlockId block) const {
        const auto is_in_arm = [&](const Site& site) {
            return site.block == block ? destination_of(definitions_.at(site)) == arm
                                       : dominators_.dominates(arm, site.block);
        };
        return flow_.predecessors[arm].size() == 1 &&
               std::ranges::all_of(instruction.results, [&](const Value& result) {
                   return std::ranges::all_of(definitions_.readers(result), is_in_arm);
               });
    }

    // Visits the last instruction first, so that an instruction can follow its readers into an arm.
    void choose(BlockId block) {
        const std::vector<Instruction>& code = program_.blocks[block].instructions;
        bool passes_effect = false;
        for (auto instruction = code.rbegin() + 1; instruction != code.rend(); ++instruction) {
            const bool can_move = is_speculable(instruction->opcode)
                                      ? instruction->opcode != Opcode::move
                                      : is_plain_load(*instruction) &&
                                            (!passes_effect || aliasing_.is_unchanging(*instruction));
            passes_effect =
                passes_effect || !(is_speculable(instruction->opcode) || is_plain_load(*instruction));
            for (const BlockId arm : program_.blocks[block].successors) {
                // A work-item's index is slow to read, so it stays at the start of the kernel.
                if (can_move && info(instruction->opcode).unit != Unit::query &&
                    flow_.innermost_loop[arm] == flow_.innermost_loop[block] &&
                    is_needed_only_in(arm, *instruction, block)) {
                    destination_[instruction->results[0].id()] = arm;
                }
            }
        }
        for (const BlockId arm : program_.blocks[block].successors) {
            if (values_left_behind(block, arm) > most_values_left_behind) {
                for (const Instruction& instruction : code) {
                    if (destination_of(instruction) == arm) {
                        destination_[instruction.results[0].id()].reset();
                    }
                }
            }
        }
    }

    /// How many of the block's values would have to stay in registers for what moves into the arm.
    std::size_t values_left_behind(BlockId block, BlockId arm) const {
        std::set<Value> values;
        for (const Instruction& instruction : program_.blocks[block].instructions) {
            for (const Value& operand : instruction.operands) {
                const Instruction* writer = definitions_.writer(operand);
                if (destination_of(instruction) == arm && writer != nullptr &&
                    writer->opcode != Opcode::move && definitions_.writers(operand).front().block == block &&
                    destination_of(*writer) != arm) {
                    values.insert(operand);
                }
            }
        }
        return values.size();
    }

    Program& program_;
    const Aliasing aliasing_;
    const ControlFlow flow_;
    const Dominators dominators_;
    const Definitions definitions_;
    /// The arm that each instruction moves to, indexed by the instruction's first result.
    std::vector<std::optional<BlockId>> destination_;
};

} // namespace

void sink_into_branches(Program& program, const LoweringOptions& options) {
    unsigned rounds = 0;
    while (rounds < most_sinking_rounds && Sinker(program, options).run()) {
        ++rounds;
    }
}

} // namespace stagesim::sim::lowering
