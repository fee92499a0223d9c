#include "isa/importer/cleanup/steps.hpp"
#include "isa/program/control_flow.hpp"

#include <map>
#include <numeric>
#include <set>

namespace stagesim::isa::cleanup {
namespace {

bool copies_register(const Instruction& instruction) {
    return instruction.opcode == Opcode::move && !instruction.guard && instruction.operands[0].is_register();
}

/// Disjoint sets of registers, each named by one of its members.
class RegisterSets {
public:
    explicit RegisterSets(std::size_t registers) : parents_(registers) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    RegisterId leader(RegisterId member) {
        while (parents_[member] != member) {
            member = parents_[member] = parents_[parents_[member]];
        }
        return member;
    }

    void join(RegisterId kept, RegisterId other) { parents_[leader(other)] = leader(kept); }

private:
    std::vector<RegisterId> parents_;
};

/// Chaitin's coalescing. Only registers that a chain of moves connects are ever compared.
class Coalescer {
public:
    explicit Coalescer(Program& program)
        : program_(program), connected_(program.registers.size()), merged_(program.registers.size()),
          is_moved_(program.registers.size()), conflicts_(program.registers.size()),
          live_out_(program.blocks.size()) {}

    void run() {
        const ControlFlow flow(program_);
        std::vector<std::pair<RegisterId, RegisterId>> moves;
        // Moves in loops run most often, so they get the first choice.
        for (const bool in_loop : {true, false}) {
            for (const BlockId block : flow.order) {
                if (flow.innermost_loop[block].has_value() == in_loop) {
                    collect_moves(program_.blocks[block], moves);
                }
            }
        }
        find_live_registers(flow);
        for (const BlockId block : flow.order) {
            find_conflicts(block);
        }
        for (const auto& [destination, source] : moves) {
            try_merging(merged_.leader(destination), merged_.leader(source));
        }
        rename();
    }

private:
    void collect_moves(const Block& block, std::vector<std::pair<RegisterId, RegisterId>>& moves) {
        for (const Instruction& instruction : block.instructions) {
            if (copies_register(instruction)) {
                const auto [destination, source] =
                    moves.emplace_back(instruction.results[0].id(), instruction.operands[0].id());
                connected_.join(destination, source);
                is_moved_[destination] = is_moved_[source] = true;
            }
        }
    }

    void find_live_registers(const ControlFlow& flow) {
        std::vector<std::set<RegisterId>> overwritten(program_.blocks.size());
        std::vector<std::pair<BlockId, RegisterId>> live_in;
        for (const BlockId block : flow.order) {
            for (Instruction& instruction : program_.blocks[block].instructions) {
                for_each_read(instruction, [&](const Value& operand) {
                    if (is_moved_[operand.id()] && !overwritten[block].contains(operand.id())) {
                        live_in.emplace_back(block, operand.id());
                    }
                });
                for (const Value& result : instruction.results) {
                    if (is_moved_[result.id()] && !instruction.guard) {
                        overwritten[block].insert(result.id());
                    }
                }
            }
        }
        while (!live_in.empty()) {
            const auto [block, id] = live_in.back();
            live_in.pop_back();
            for (const BlockId predecessor : flow.predecessors[block]) {
                if (live_out_[predecessor].insert(id).second && !overwritten[predecessor].contains(id)) {
                    live_in.emplace_back(predecessor, id);
                }
            }
        }
    }

    /// Two registers conflict if one is written, other than by a copy of the other, while the other is live.
    void find_conflicts(BlockId block) {
        std::map<RegisterId, std::set<RegisterId>> live_by_set;
        const auto live_beside = [&](RegisterId id) -> auto& {
            return live_by_set[connected_.leader(id)];
        };
        const auto make_live = [&](const Value& value) {
            if (is_moved_[value.id()]) {
                live_beside(value.id()).insert(value.id());
            }
        };
        for (const RegisterId id : live_out_[block]) {
            live_beside(id).insert(id);
        }
        std::vector<Instruction>& instructions = program_.blocks[block].instructions;
        for (auto instruction = instructions.rbegin(); instruction != instructions.rend(); ++instruction) {
            std::ranges::for_each(instruction->results, make_live);
            for (const Value& result : instruction->results) {
                if (is_moved_[result.id()]) {
                    note_write(*instruction, result.id(), live_beside(result.id()));
                }
            }
            for_each_read(*instruction, make_live);
        }
    }

    void note_write(const Instruction& writer, RegisterId written, std::set<RegisterId>& live) {
        for (const RegisterId other : live) {
            if (other != written && !(copies_register(writer) && other == writer.operands[0].id())) {
                conflicts_[written].push_back(other);
                conflicts_[other].push_back(written);
            }
        }
        if (!writer.guard) {
            live.erase(written);
        }
    }

    void try_merging(RegisterId first, RegisterId second) {
        if (conflicts_[first].size() < conflicts_[second].size()) {
            std::swap(first, second);
        }
        const auto is_first = [&](RegisterId id) {
            return merged_.leader(id) == first;
        };
        if (first == second || std::ranges::any_of(conflicts_[second], is_first)) {
            return;
        }
        merged_.join(first, second);
        conflicts_[first].insert(conflicts_[first].end(), conflicts_[second].begin(),
                                 conflicts_[second].end());
        if (program_.registers[first].name.empty()) {
            program_.registers[first].name = program_.registers[second].name;
        }
    }

    void rename() {
        for_each_instruction(program_, [&](Instruction& instruction) {
            for_each_register(instruction, [&](Value& value) { value.bits = merged_.leader(value.id()); });
        });
        for (Block& block : program_.blocks) {
            std::erase_if(block.instructions, [](const Instruction& instruction) {
                return copies_register(instruction) && instruction.results[0] == instruction.operands[0];
            });
        }
    }

    Program& program_;
    RegisterSets connected_;
    RegisterSets merged_;
    std::vector<bool> is_moved_;
    std::vector<std::vector<RegisterId>> conflicts_;
    std::vector<std::set<RegisterId>> live_out_;
};

} // namespace

void coalesce_moves(Program& program) {
    Coalescer(program).run();
}

} // namespace stagesim::isa::cleanup
