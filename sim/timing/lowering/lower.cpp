#include "sim/timing/lowering/lower.hpp"

#include "isa/passes/passes.hpp"
#include "sim/timing/lowering/issue/issue.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"
#include "sim/timing/lowering/registers/registers.hpp"
#include "sim/timing/lowering/target/passes.hpp"

#include <stagesim/error.hpp>

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

struct Pass {
    std::string_view name;
    void (*run)(isa::Program&, const LoweringOptions&);
    /// Whether the compiler that writes PTX has already done this.
    bool comes_before_ptx = false;
};

/// The passes, in the order in which a device would usually list them.
constexpr auto pass_table = std::to_array<Pass>({
    {"promote_private_arrays", lowering::promote_private_arrays},
    {"infer_spaces",
     [](Program& program, const LoweringOptions& /*options*/) {
         infer_spaces(program);
     }},
    {"group_copies_to_loops", lowering::group_copies_to_loops},
    {"group_copies_to_item_copies", lowering::group_copies_to_item_copies},
    {"item_copies_to_loads", lowering::item_copies_to_loads},
    {"rotate_loops", lowering::rotate_loops, true},
    {"unroll_loops", lowering::unroll_loops, true},
    {"index_small_arrays", lowering::index_small_arrays, true},
    {"recognize_idioms", lowering::recognize_idioms},
    {"divide_by_constants", lowering::divide_by_constants},
    {"expand_divisions", lowering::expand_divisions},
    {"split_vectors", lowering::split_vectors},
    {"fold_addresses", lowering::fold_addresses},
    {"forward_memory", lowering::forward_memory, true},
    {"hoist_invariants", lowering::hoist_invariants},
    {"promote_accumulators", lowering::promote_accumulators, true},
    {"reduce_strength", lowering::reduce_strength},
    {"merge_branch_arms", lowering::merge_branch_arms, true},
    {"select_short_branches", lowering::select_short_branches},
    {"sink_into_branches", lowering::sink_into_branches},
    {"guard_short_branches", lowering::guard_short_branches},
    {"isolate_routines", lowering::isolate_routines},
    {"prove_local_alignment", lowering::prove_local_alignment},
    {"merge_accesses", lowering::merge_accesses},
    {"select_instructions", lowering::select_instructions},
    {"schedule", lowering::schedule},
    {"scale_subnormals", lowering::scale_subnormals},
    {"aggregate_atomics", lowering::aggregate_atomics},
    {"keep_exits_in_loops", lowering::keep_exits_in_loops},
    {"add_reconvergence", lowering::add_reconvergence},
    {"add_set_up", lowering::add_set_up},
    {"place_wait_acks", lowering::place_wait_acks},
    {"form_clauses", lowering::form_clauses},
});

void heed_stop(const LoweringOptions& options) {
    if (options.stop_requested != nullptr && *options.stop_requested) {
        throw Stopped();
    }
}

} // namespace

Lowered lower(const isa::Program& program, const LoweringOptions& options) {
    Lowered lowered{isa::passes::without_source_rules(program)};
    isa::passes::expand_grid_barriers(lowered.program);
    isa::passes::recover_pointers(lowered.program);
    isa::passes::fold_space_tests(lowered.program);
    lowering::prepare(lowered.program);
    for (const std::string& name : options.passes) {
        heed_stop(options);
        const auto pass = std::ranges::find(pass_table, name, &Pass::name);
        if (pass == pass_table.end()) {
            throw Error("there is no lowering pass '" + name + "'; docs/internals/lowering.md lists them");
        }
        if (!pass->comes_before_ptx || !program.is_compiled) {
            pass->run(lowered.program, options);
        }
    }
    const lowering::Aliasing aliasing(lowered.program, options);
    const unsigned needed =
        RegisterPressure(lowered.program, aliasing, options).peak + options.reserved_registers;
    lowered.registers = registers_taken(needed, lowered.program, options);
    isa::passes::coalesce_registers(lowered.program);
    if (const unsigned held = std::max(lowered.registers, registers_set(lowered.program));
        needed > held + 1) {
        lowered.spills = spill_registers(lowered.program, needed - held);
    }
    heed_stop(options);
    lowered.issue = lowering::classify_issue(lowered.program, options);
    return lowered;
}

std::vector<std::string_view> lowering_passes() {
    std::vector<std::string_view> names(pass_table.size());
    std::ranges::transform(pass_table, names.begin(), &Pass::name);
    return names;
}

} // namespace stagesim::sim::lowering
