#include "isa/analysis/control_flow.hpp"
#include "sim/timing/lowering/analysis/dependences.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace stagesim::sim::lowering {
namespace {

/// At most this many instructions at the start of an arm are compared.
constexpr std::size_t most_compared_instructions = 64;

/// The start of an arm, up to the first instruction that a load could not pass.
std::span<Instruction> opening_of(Block& arm) {
    const std::span<Instruction> body = body_of(arm);
    const auto effect = std::ranges::find_if(
        body, [](const Instruction& each) { return !is_speculable(each.opcode) && !is_plain_load(each); });
    return body.first(std::min<std::size_t>(effect - body.begin(), most_compared_instructions));
}

/// Whether two instructions are equal apart from their operands and their result registers.
bool is_same_operation(const Instruction& first, const Instruction& second) {
    return first.opcode == second.opcode && first.attributes == second.attributes && !first.guard &&
           !second.guard &&
           std::ranges::equal(first.results, second.results, {}, &Value::type, &Value::type) &&
           std::ranges::equal(first.operands, second.operands, {}, &Value::type, &Value::type);
}

/// Merges the two arms of one branch. It breaks single-assignment form, which `simplify` then restores.
class ArmMerger {
public:
    ArmMerger(Program& program, BlockId head, const LoweringOptions& options)
        : program_(program), options_(options), head_(head), arms_(program.blocks[head].successors) {}

    bool run() {
        const bool has_hoisted = hoist_common_start();
        return sink_last_access() || has_hoisted;
    }

private:
    Block& arm(unsigned side) { return program_.blocks[arms_[side]]; }

    Value twin_of(const Value& value) const { return twins_.contains(value) ? twins_.at(value) : value; }

    bool hoist_common_start() {
        const std::span<Instruction> others = opening_of(arm(1));
        std::vector<Instruction> hoisted;
        std::set<Value> gone;
        for (const Instruction& instruction : opening_of(arm(0))) {
            // Operands that are computed in an arm compare equal only once they have been hoisted.
            const auto twin = std::ranges::find_if(others, [&](const Instruction& other) {
                return is_same_operation(instruction, other) && !gone.contains(other.results[0]) &&
                       std::ranges::equal(instruction.operands, other.operands, {}, {},
                                          [&](const Value& value) { return twin_of(value); });
            });
            if (twin == others.end()) {
                continue;
            }
            hoisted.push_back(instruction);
            Emitter emitter(program_, hoisted, instruction.location);
            for (std::size_t result = 0; result < instruction.results.size(); ++result) {
                twins_[twin->results[result]] = instruction.results[result];
                emitter.assign(twin->results[result], instruction.results[result]);
            }
            gone.insert({instruction.results[0], twin->results[0]});
        }
        for (const unsigned side : {0U, 1U}) {
            std::erase_if(arm(side).instructions, [&](const Instruction& instruction) {
                return !instruction.results.empty() && gone.contains(instruction.results[0]);
            });
        }
        insert_before_terminator(program_.blocks[head_], std::move(hoisted));
        return !gone.empty();
    }

    /// The arm's last instruction that is not arithmetic, if it is a plain access of one value.
    Instruction* last_access(unsigned side) {
        std::vector<Instruction>& code = arm(side).instructions;
        const auto last =
            std::ranges::find_if_not(code.rbegin() + 1, code.rend(), is_speculable, &Instruction::opcode);
        const bool is_plain = last != code.rend() && (is_plain_store(*last) || is_plain_load(*last));
        return is_plain && component_count(*last) == 1 ? &*last : nullptr;
    }

    /// The merge register that a loaded value goes to, if nothing else reads it.
    std::optional<Value> only_destination(unsigned side, const Value& loaded) {
        std::vector<const Instruction*> readers;
        for (const Instruction& instruction : arm(side).instructions) {
            if (std::ranges::count(instruction.operands, loaded) > 0) {
                readers.push_back(&instruction);
            }
        }
        const bool is_moved = readers.size() == 1 && readers[0]->opcode == Opcode::move;
        return is_moved ? std::optional(readers[0]->results[0]) : std::nullopt;
    }

    /// Whether the arms join, or both are short and exit. Long arms that exit keep their own stores, since
    /// compilers duplicate so short a common ending again.
    bool have_one_end() {
        const auto is_short = [&](unsigned side) {
            return arm(side).instructions.size() <= options_.guarded_arm_size;
        };
        const std::size_t successors = arm(0).successors.size();
        return arm(0).successors == arm(1).successors &&
               (successors == 1 || (successors == 0 && is_short(0) && is_short(1)));
    }

    /// Merges the arms' last accesses. Two stores may differ in their values, and two loads in their
    /// pointers.
    bool sink_last_access() {
        const std::array accesses{last_access(0), last_access(1)};
        if (accesses[0] == nullptr || accesses[1] == nullptr || !have_one_end() ||
            !is_same_operation(*accesses[0], *accesses[1])) {
            return false;
        }
        Instruction common = *accesses[0];
        if (common.opcode == Opcode::load) {
            const std::optional<Value> merge = only_destination(0, common.results[0]);
            if (!merge || merge != only_destination(1, accesses[1]->results[0]) ||
                common.attributes.space == Space::private_memory) {
                return false;
            }
            common.results = {*merge};
        } else if (common.operands[0] != twin_of(accesses[1]->operands[0])) {
            return false;
        }
        common.operands.back() = program_.add_register(common.operands.back().type);
        for (Instruction* access : accesses) {
            *access = {
                Opcode::move, {common.operands.back()}, {access->operands.back()}, {}, access->location};
        }
        const BlockId join = program_.blocks.size();
        program_.blocks.push_back({{common, arm(0).instructions.back()}, arm(0).successors});
        end_with_jump(arm(0), join);
        end_with_jump(arm(1), join);
        return true;
    }

    Program& program_;
    const LoweringOptions& options_;
    BlockId head_;
    std::vector<BlockId> arms_;
    /// Maps each hoisted value of the second arm to the equal value of the first arm.
    std::map<Value, Value> twins_;
};

} // namespace

void merge_branch_arms(Program& program, const LoweringOptions& options) {
    const ControlFlow flow(program);
    const auto has_one_entry = [&](BlockId arm) {
        return flow.predecessors[arm].size() == 1;
    };
    bool has_changed = false;
    // In this order, a block is handled as an arm before its own branch is merged, which adds moves to it.
    for (const BlockId head : flow.order) {
        const std::vector<BlockId>& arms = program.blocks[head].successors;
        if (arms.size() == 2 && std::ranges::all_of(arms, has_one_entry)) {
            has_changed = ArmMerger(program, head, options).run() || has_changed;
        }
    }
    if (has_changed) {
        simplify(program);
    }
}

} // namespace stagesim::sim::lowering
