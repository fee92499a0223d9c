#include "isa/analysis/definitions.hpp"
#include "isa/analysis/dominators.hpp"
#include "isa/passes/editing.hpp"
#include "isa/passes/passes.hpp"

#include <algorithm>
#include <utility>

namespace stagesim::isa::passes {
namespace {

/// Cytron's construction: merges go on the dominance frontiers of a variable's writers, and a walk down the
/// dominator tree renames. Moves vanish on the way, and what nothing wrote reads as zero.
class Renamer {
public:
    explicit Renamer(Program& program)
        : program_(program), flow_(program), dominators_(flow_), merges_(program.blocks.size()) {}

    void run() {
        place_merges();
        variables_ = std::exchange(program_.registers, {});
        for (const Register& variable : variables_) {
            current_.push_back(Value::immediate(variable.type, 0));
        }
        for (std::vector<Merge>& merges : merges_) {
            for (Merge& merge : merges) {
                merge.through = fresh_register(merge.variable);
            }
        }
        std::vector<std::pair<BlockId, std::size_t>> path;
        for (const BlockId block : dominators_.preorder()) {
            while (!path.empty() && !dominators_.dominates(path.back().first, block)) {
                undo_to(path.back().second);
                path.pop_back();
            }
            path.emplace_back(block, history_.size());
            rename(block);
        }
    }

private:
    struct Merge {
        RegisterId variable = 0;
        Value through;
    };

    std::vector<std::vector<BlockId>> dominance_frontiers() const {
        std::vector<std::vector<BlockId>> frontiers(program_.blocks.size());
        for (const BlockId block : flow_.order) {
            for (BlockId runner : flow_.predecessors[block]) {
                while (runner != dominators_.parent(block) &&
                       (frontiers[runner].empty() || frontiers[runner].back() != block)) {
                    frontiers[runner].push_back(block);
                    runner = dominators_.parent(runner);
                }
            }
        }
        return frontiers;
    }

    /// False if each reader follows a writer in its own block, or is dominated by the only writer.
    bool may_need_merges(std::span<const analysis::Site> writers,
                         std::span<const analysis::Site> readers) const {
        return std::ranges::any_of(readers, [&](const analysis::Site& read) {
            const auto after = std::lower_bound(writers.begin(), writers.end(), read);
            if (after != writers.begin() && std::prev(after)->block == read.block) {
                return false;
            }
            return writers.size() != 1 || writers[0].block == read.block ||
                   !dominators_.dominates(writers[0].block, read.block);
        });
    }

    void place_merges() {
        const analysis::Definitions definitions(program_);
        const std::vector<std::vector<BlockId>> frontiers = dominance_frontiers();
        std::vector<BlockId> pending;
        for (RegisterId id = 0; id < program_.registers.size(); ++id) {
            const Value variable{Value::Kind::in_register, program_.registers[id].type, id};
            if (!may_need_merges(definitions.writers(variable), definitions.readers(variable))) {
                continue;
            }
            for (const analysis::Site& site : definitions.writers(variable)) {
                pending.push_back(site.block);
            }
            while (!pending.empty()) {
                const BlockId block = pending.back();
                pending.pop_back();
                for (const BlockId join : frontiers[block]) {
                    if (merges_[join].empty() || merges_[join].back().variable != id) {
                        merges_[join].push_back({id});
                        pending.push_back(join);
                    }
                }
            }
        }
    }

    Value fresh_register(RegisterId variable) {
        return program_.add_register(variables_[variable].type, variables_[variable].name);
    }

    Value set(RegisterId variable, Value value) {
        history_.emplace_back(variable, std::exchange(current_[variable], value));
        return value;
    }

    void undo_to(std::size_t size) {
        for (; history_.size() > size; history_.pop_back()) {
            current_[history_.back().first] = history_.back().second;
        }
    }

    void rename(BlockId id) {
        const Block& block = program_.blocks[id];
        rewrite_block(program_, id, [&](Instruction& instruction, Emitter& emitter) {
            if (&instruction == &block.instructions.front()) {
                for (const Merge& merge : merges_[id]) {
                    emitter.assign(set(merge.variable, fresh_register(merge.variable)), merge.through);
                }
            }
            if (&instruction == &block.instructions.back()) {
                for (const BlockId successor : block.successors) {
                    for (const Merge& merge : merges_[successor]) {
                        emitter.assign(merge.through, current_[merge.variable]);
                    }
                }
            }
            rename(instruction, emitter);
        });
    }

    void rename(Instruction& instruction, Emitter& emitter) {
        for_each_use(instruction, [&](Value& operand) {
            if (operand.is_register()) {
                operand = current_[operand.id()];
            }
        });
        if (instruction.opcode == Opcode::move) {
            set(instruction.results[0].id(), instruction.operands[0]);
        } else if (instruction.opcode == Opcode::undefined) {
            set(instruction.results[0].id(), Value::immediate(instruction.results[0].type, 0));
        } else {
            for (Value& result : instruction.results) {
                result = set(result.id(), fresh_register(result.id()));
            }
            emitter.append(std::move(instruction));
        }
    }

    Program& program_;
    const analysis::ControlFlow flow_;
    const analysis::Dominators dominators_;
    std::vector<std::vector<Merge>> merges_;
    std::vector<Register> variables_;
    std::vector<Value> current_;
    std::vector<std::pair<RegisterId, Value>> history_;
};

} // namespace

void make_single_assignment(Program& program) {
    Renamer(program).run();
}

} // namespace stagesim::isa::passes
