#include "isa/analysis/loops.hpp"
#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

/// A longer loop is skipped, since each store is compared with every instruction in the loop.
constexpr std::size_t longest_searched_loop = 512;

/// A fixed address that a one-block loop loads from and later stores to.
struct Accumulator {
    Instruction* load = nullptr;
    Instruction* store = nullptr;
    /// Another load may read the address, so each pass must still store to it.
    bool is_shared = false;
};

std::optional<Accumulator> accumulator_of(Instruction& store, std::vector<Instruction>& code,
                                          const Aliasing& aliasing) {
    Accumulator found{.store = &store};
    for (Instruction& other : code) {
        if (&other == &store || !is_access(other) || !aliasing.may_overlap(store, other)) {
            continue;
        }
        if (other.opcode != Opcode::load) {
            return std::nullopt;
        }
        const bool is_own_load = found.load == nullptr && &other < &store && is_plain_load(other) &&
                                 !other.guard && is_same_place(other, store) &&
                                 component_type(other) == component_type(store);
        if (is_own_load) {
            found.load = &other;
        } else {
            found.is_shared = true;
        }
    }
    return found.load != nullptr ? std::optional(found) : std::nullopt;
}

/// Loads in front of the loop, and keeps the value in a variable from then on.
void promote(Program& program, const SimpleLoop& loop, const Accumulator& accumulator,
             std::vector<Instruction>& after) {
    const Value variable = program.add_register(component_type(*accumulator.store));
    Instruction first_load = *accumulator.load;
    first_load.results = {variable};
    insert_before_terminator(program.blocks[loop.entry], {first_load});
    *accumulator.load = {Opcode::move, accumulator.load->results, {variable}, {}, first_load.location};

    const Instruction& store = *accumulator.store;
    after.push_back({Opcode::move, {variable}, {store.operands[1]}, {}, store.location});
}

} // namespace

void promote_accumulators(Program& program, const LoweringOptions& options) {
    if (ControlFlow(program).loops.empty()) {
        return;
    }
    add_preheaders(program);
    const Aliasing aliasing(program, options);
    const Loops loops(program);
    for (const SimpleLoop& loop : loops.simple) {
        std::vector<Instruction>& code = program.blocks[loop.header].instructions;
        const std::optional<BlockId> exit = loop.latch == loop.header ? loops.exit(loop) : std::nullopt;
        if (!exit || code.size() > longest_searched_loop || std::ranges::any_of(code, orders_memory)) {
            continue;
        }
        std::vector<Accumulator> accumulators;
        for (Instruction& store : code) {
            if (is_plain_store(store) && !store.guard && component_count(store) == 1 &&
                loops.is_invariant(loop, store.operands[0])) {
                if (const std::optional<Accumulator> found = accumulator_of(store, code, aliasing)) {
                    accumulators.push_back(*found);
                }
            }
        }
        std::vector<Instruction> updates;
        std::vector<Instruction> last_stores;
        for (const Accumulator& accumulator : accumulators) {
            promote(program, loop, accumulator, updates);
            if (!accumulator.is_shared) {
                last_stores.push_back(*accumulator.store);
                accumulator.store->guard = Value::predicate(false);
            }
        }
        const LocationId location = code.back().location;
        insert_before_terminator(program.blocks[loop.header], std::move(updates));
        const BlockId behind = add_jump_block(program, *exit, location);
        insert_before_terminator(program.blocks[behind], std::move(last_stores));
        retarget(program.blocks[loop.header], *exit, behind);
    }
    simplify(program);
}

} // namespace stagesim::sim::lowering
