#include "sim/timing/lowering/optimizer/simplify.hpp"

#include "isa/analysis/control_flow.hpp"
#include "isa/analysis/definitions.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

constexpr unsigned most_simplifying_rounds = 6;

/// A guarded write keeps the old value in the other lanes. This makes that explicit with a `select`.
void make_guards_explicit(Program& program) {
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        const std::optional<Value> guard = instruction.guard;
        if (!guard) {
            emitter.append(std::move(instruction));
            return;
        }
        const std::vector<Value> variables = instruction.results;
        std::vector<Value> fresh;
        for (Value& result : instruction.results) {
            result = fresh.emplace_back(program.add_register(result.type));
        }
        if (is_speculable(instruction.opcode)) {
            instruction.guard.reset();
        }
        emitter.append(std::move(instruction));
        // All selects come first, since the guard may be among the results.
        for (std::size_t result = 0; result < fresh.size(); ++result) {
            fresh[result] = emitter.select(*guard, fresh[result], variables[result]);
        }
        for (std::size_t result = 0; result < fresh.size(); ++result) {
            emitter.assign(variables[result], fresh[result]);
        }
    });
}

/// Removes a back edge's block that only fills merge registers, by moving its moves before the preceding
/// branch.
bool absorb_copying_latches(Program& program) {
    const ControlFlow flow(program);
    const Definitions definitions(program);
    const auto fills_merge = [&](const Instruction& instruction) {
        return instruction.opcode == Opcode::move && definitions.is_merge(instruction.results[0]);
    };
    bool has_changed = false;
    for (const BlockId id : flow.order) {
        const Block& latch = program.blocks[id];
        if (latch.successors.size() != 1 || flow.position[latch.successors[0]] >= flow.position[id] ||
            flow.predecessors[id].size() != 1 ||
            !std::all_of(latch.instructions.begin(), latch.instructions.end() - 1, fills_merge)) {
            continue;
        }
        Block& test = program.blocks[flow.predecessors[id][0]];
        if (std::ranges::count(test.successors, latch.successors[0]) == 0) {
            insert_before_terminator(test, {latch.instructions.begin(), latch.instructions.end() - 1});
            retarget(test, id, latch.successors[0]);
            has_changed = true;
        }
    }
    return has_changed;
}

} // namespace

void prepare(Program& program) {
    make_guards_explicit(program);
    // A loop that starts the kernel needs a block in front of it.
    const BlockId start = program.blocks.size();
    for (Block& block : program.blocks) {
        retarget(block, 0, start);
    }
    add_jump_block(program, start, program.blocks[0].instructions[0].location);
    std::swap(program.blocks[0], program.blocks[start]);
    simplify(program);
}

void simplify(Program& program) {
    clean_control_flow(program);
    for (unsigned round = 0; round < most_simplifying_rounds; ++round) {
        make_single_assignment(program);
        bool has_changed = number_values(program);
        remove_dead_code(program, UnusedFaults::removed);
        has_changed = has_changed || absorb_copying_latches(program);
        if (!clean_control_flow(program) && !has_changed) {
            return;
        }
    }
    make_single_assignment(program);
    remove_dead_code(program, UnusedFaults::removed);
}

} // namespace stagesim::sim::lowering
