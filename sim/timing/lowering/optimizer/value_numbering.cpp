#include "isa/analysis/definitions.hpp"
#include "isa/analysis/dominators.hpp"
#include "sim/timing/lowering/optimizer/algebra.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <algorithm>
#include <unordered_map>

namespace stagesim::sim::lowering {
namespace {

/// Algebraic rules call each other, so this depth bounds the work for one instruction.
constexpr unsigned deepest_rewrite = 8;

struct ExpressionHash {
    std::size_t operator()(const Expression& expression) const {
        constexpr std::size_t large_prime = 0x100000001b3;
        auto hash = static_cast<std::size_t>(expression.opcode);
        for (const Value& operand : expression.operands) {
            hash = hash * large_prime + operand.bits;
        }
        return hash;
    }
};

/// Visits the blocks in order, and skips those that a constant branch has cut off.
class ValueNumbering final : ExpressionPool {
public:
    explicit ValueNumbering(Program& program)
        : program_(program), flow_(program), dominators_(flow_), is_reached_(program.blocks.size()),
          replacements_(program.registers.size()), sources_(program.registers.size()) {
        const Definitions definitions(program);
        for (const BlockId block : flow_.order) {
            for (const Instruction& instruction : program.blocks[block].instructions) {
                if (instruction.opcode == Opcode::move && definitions.is_merge(instruction.results[0])) {
                    incoming_[instruction.results[0].id()].emplace_back(block, instruction.operands[0]);
                }
            }
        }
        known_.reserve(program.registers.size());
    }

    const Program& program() const override { return program_; }

    bool run() {
        for (const BlockId block : flow_.order) {
            block_ = block;
            is_reached_[block] =
                block == 0 || std::ranges::any_of(flow_.predecessors[block], [&](BlockId from) {
                    return may_come_from(from) && !dominators_.dominates(block, from);
                });
            if (is_reached_[block]) {
                rewrite_block(program_, block, [&](Instruction& instruction, Emitter& emitter) {
                    emitter_ = &emitter;
                    visit(instruction);
                });
                fold_branch(program_.blocks[block]);
            }
        }
        return has_folded_branch_;
    }

private:
    Expression source(const Value& value) const override {
        return value.is_register() && value.id() < sources_.size() ? sources_[value.id()] : Expression{};
    }

    Value value_of(Expression expression) override { return value_of(expression, std::nullopt); }

    Value value_of(Expression expression, std::optional<Value> result) {
        const bool is_required_size =
            expression.opcode == Opcode::enqueued_local_size ||
            (expression.opcode == Opcode::local_size && !program_.allows_uneven_groups);
        if (is_required_size && program_.required_group_size) {
            return Value::immediate(expression.type, (*program_.required_group_size)[expression.dimension]);
        }
        ++depth_;
        const std::optional<Value> simpler =
            depth_ <= deepest_rewrite ? apply_algebra(expression, *this) : std::nullopt;
        --depth_;
        if (simpler) {
            return *simpler;
        }
        const auto [entry, is_new] = known_.try_emplace(expression);
        auto& [value, block] = entry->second;
        if (is_new || !dominators_.dominates(block, block_)) {
            value = result ? *result : program_.add_register(expression.type);
            block = block_;
            sources_.resize(program_.registers.size());
            sources_[value.id()] = expression;
            emitter_->append(expression.instruction(value));
        }
        return value;
    }

    Value resolved(const Value& value) const {
        return value.is_register() ? replacements_[value.id()].value_or(value) : value;
    }

    bool is_visited(BlockId block) const { return flow_.position[block] < flow_.position[block_]; }

    bool may_come_from(BlockId from) const {
        return !is_visited(from) ||
               (is_reached_[from] && std::ranges::count(program_.blocks[from].successors, block_) > 0);
    }

    /// The one value that reaches this move out of a merge register, if there is only one.
    std::optional<Value> merged_value(const Instruction& move) const {
        const auto edges =
            move.operands[0].is_register() ? incoming_.find(move.operands[0].id()) : incoming_.end();
        if (edges == incoming_.end()) {
            return std::nullopt;
        }
        std::optional<Value> only;
        bool is_available = false;
        for (const auto& [from, value] : edges->second) {
            if (may_come_from(from) && value != move.results[0]) {
                if (only && only != resolved(value)) {
                    return std::nullopt;
                }
                only = resolved(value);
                is_available = is_available || is_visited(from);
            }
        }
        return is_available ? only : std::nullopt;
    }

    void visit(Instruction& instruction) {
        for_each_use(instruction, [&](Value& operand) { operand = resolved(operand); });
        if (instruction.opcode == Opcode::move) {
            replacements_[instruction.results[0].id()] = merged_value(instruction);
        } else if (is_speculable(instruction.opcode)) {
            const Value result = instruction.results[0];
            replacements_[result.id()] = value_of(Expression::of(instruction), result);
            return;
        } else if (instruction.guard == Value::predicate(false)) {
            for (const Value& result : instruction.results) {
                replacements_[result.id()] = Value::immediate(result.type, 0);
            }
            return;
        } else if (instruction.guard == Value::predicate(true)) {
            instruction.guard.reset();
        }
        emitter_->append(std::move(instruction));
    }

    void fold_branch(Block& block) {
        const Instruction& branch = block.instructions.back();
        if (branch.opcode == Opcode::branch && branch.operands[0].is_immediate()) {
            end_with_jump(block, block.successors[branch.operands[0].bits != 0 ? 0 : 1]);
            has_folded_branch_ = true;
        }
    }

    Program& program_;
    const ControlFlow flow_;
    const Dominators dominators_;
    std::vector<bool> is_reached_;
    std::vector<std::optional<Value>> replacements_;
    std::vector<Expression> sources_;
    std::unordered_map<RegisterId, std::vector<std::pair<BlockId, Value>>> incoming_;
    std::unordered_map<Expression, std::pair<Value, BlockId>, ExpressionHash> known_;
    BlockId block_ = 0;
    Emitter* emitter_ = nullptr;
    unsigned depth_ = 0;
    bool has_folded_branch_ = false;
};

} // namespace

bool number_values(Program& program) {
    return ValueNumbering(program).run();
}

} // namespace stagesim::sim::lowering
