#include "isa/analysis/control_flow.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <algorithm>
#include <set>
#include <span>

namespace stagesim::sim::lowering {
namespace {

/// Each round flattens one level of nested conditions.
constexpr unsigned most_guarding_rounds = 4;
constexpr unsigned most_joined_conditions = 8;

class BranchFlattener {
public:
    BranchFlattener(Program& program, const LoweringOptions& options, bool guards_memory)
        : program_(program), options_(options), guards_memory_(guards_memory), flow_(program),
          is_absorbed_(program.blocks.size()) {}

    bool run() {
        for (const BlockId head : flow_.order) {
            unsigned joined = 0;
            while (joined < most_joined_conditions && !is_absorbed_[head] &&
                   program_.blocks[head].successors.size() == 2 &&
                   (flatten_diamond(head) || flatten_arm(head, 0) || flatten_arm(head, 1))) {
                ++joined;
            }
        }
        return std::ranges::count(is_absorbed_, true) > 0;
    }

private:
    /// A load from a fixed place inside a local array cannot fault, so every lane may do it.
    bool needs_no_guard(const Instruction& instruction) const {
        if (!is_plain_load(instruction) || instruction.attributes.space != Space::local ||
            options_.local_is_global || !instruction.operands[0].is_immediate()) {
            return is_speculable(instruction.opcode);
        }
        const std::uint64_t address = instruction.operands[0].bits + instruction.attributes.offset;
        return array_of(address) < program_.arrays.size() && offset_of(address) >= 0 &&
               offset_of(address) % instruction.attributes.alignment == 0 &&
               static_cast<std::uint64_t>(offset_of(address)) + access_bytes(instruction) <=
                   program_.arrays[array_of(address)].bytes;
    }

    bool can_be_guarded(const Instruction& instruction) const {
        const Unit unit = info(instruction.opcode).unit;
        if (is_speculable(instruction.opcode) || unit == Unit::control ||
            (!guards_memory_ && needs_no_guard(instruction))) {
            return unit != Unit::routine && unit != Unit::divide;
        }
        return guards_memory_ && !instruction.guard &&
               (is_access(instruction) || instruction.opcode == Opcode::copy_async);
    }

    bool takes_slot(const Instruction& instruction) const {
        const Unit unit = info(instruction.opcode).unit;
        const bool is_scaling =
            instruction.opcode == Opcode::multiply && instruction.operands[1].is_immediate();
        return unit != Unit::move && unit != Unit::control && !(is_scaling && options_.has_scaled_add);
    }

    bool loads_from_global_memory(BlockId id) const {
        return std::ranges::any_of(program_.blocks[id].instructions, [](const Instruction& each) {
            return is_plain_load(each) && each.attributes.space == Space::global;
        });
    }

    /// ptxas guards a longer arm where that lets a load start early: one of the arm's own, or one behind it.
    unsigned longest_arm(BlockId id) const {
        const std::vector<BlockId>& next = program_.blocks[id].successors;
        const bool frees_load = guards_memory_ && (loads_from_global_memory(id) ||
                                                   (next.size() == 1 && loads_from_global_memory(next[0])));
        return std::max(options_.guarded_arm_size, frees_load ? options_.guarded_load_arm_size : 0);
    }

    bool is_short_arm(BlockId id) const {
        const std::vector<Instruction>& instructions = program_.blocks[id].instructions;
        return flow_.predecessors[id].size() == 1 &&
               std::ranges::all_of(instructions,
                                   [&](const Instruction& each) { return can_be_guarded(each); }) &&
               std::ranges::count_if(instructions, [&](const Instruction& each) {
                   return takes_slot(each);
               }) <= longest_arm(id);
    }

    /// Moves all but the terminator of the arm on that side into the head. Returns the arm's condition.
    Value absorb(BlockId head_id, unsigned side) {
        Block& head = program_.blocks[head_id];
        const Instruction branch = head.instructions.back();
        head.instructions.pop_back();
        std::set<Value> filled_merges;
        for (const Instruction& instruction : head.instructions) {
            if (instruction.opcode == Opcode::move) {
                filled_merges.insert(instruction.results[0]);
            }
        }
        const Value condition = Emitter(program_, head.instructions, branch.location)
                                    .binary(Opcode::bit_xor, branch.operands[0], side);
        const std::vector<Instruction>& arm = program_.blocks[head.successors[side]].instructions;
        for (Instruction instruction : std::span(arm).first(arm.size() - 1)) {
            Emitter emitter(program_, head.instructions, instruction.location);
            if (instruction.opcode == Opcode::move && filled_merges.contains(instruction.results[0])) {
                instruction.operands[0] =
                    emitter.select(condition, instruction.operands[0], instruction.results[0]);
            } else if (guards_memory_ && !is_speculable(instruction.opcode)) {
                instruction.guard = condition;
            }
            emitter.append(std::move(instruction));
        }
        head.instructions.push_back(branch);
        is_absorbed_[head.successors[side]] = true;
        return condition;
    }

    bool flatten_diamond(BlockId head) {
        const std::vector<BlockId> arms = program_.blocks[head].successors;
        const std::vector<BlockId> joins = program_.blocks[arms[0]].successors;
        if (joins.size() != 1 || joins != program_.blocks[arms[1]].successors || !is_short_arm(arms[0]) ||
            !is_short_arm(arms[1])) {
            return false;
        }
        absorb(head, 0);
        absorb(head, 1);
        end_with_jump(program_.blocks[head], joins[0]);
        return true;
    }

    /// Handles an `if` without `else`, and the second half of `a && b` or `a || b`.
    bool flatten_arm(BlockId head_id, unsigned side) {
        Block& head = program_.blocks[head_id];
        const BlockId other = head.successors[1 - side];
        const Block& arm = program_.blocks[head.successors[side]];
        if (std::ranges::count(arm.successors, other) == 0 || (guards_memory_ && arm.successors.size() > 1) ||
            !is_short_arm(head.successors[side])) {
            return false;
        }
        const Value condition = absorb(head_id, side);
        if (arm.successors.size() == 1) {
            end_with_jump(head, other);
            return true;
        }
        const unsigned onward = arm.successors[0] == other ? 1 : 0;
        const Instruction& second_test = arm.instructions.back();
        head.instructions.pop_back();
        Emitter emitter(program_, head.instructions, second_test.location);
        const Value goes_on = emitter.binary(Opcode::bit_xor, second_test.operands[0], onward);
        emitter.append({Opcode::branch, {}, {emitter.binary(Opcode::bit_and, condition, goes_on)}});
        head.successors = {arm.successors[onward], other};
        return true;
    }

    Program& program_;
    const LoweringOptions& options_;
    bool guards_memory_;
    const ControlFlow flow_;
    std::vector<bool> is_absorbed_;
};

} // namespace

void select_short_branches(Program& program, const LoweringOptions& options) {
    for (unsigned round = 0; round < most_guarding_rounds && BranchFlattener(program, options, false).run();
         ++round) {
        simplify(program);
    }
}

void guard_short_branches(Program& program, const LoweringOptions& options) {
    select_short_branches(program, options);
    // ptxas guards one level only: a branch around guarded accesses stays.
    if (options.guards_memory && BranchFlattener(program, options, true).run()) {
        simplify(program);
    }
}

} // namespace stagesim::sim::lowering
