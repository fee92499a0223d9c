#include "isa/analysis/definitions.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"
#include "sim/timing/lowering/target/passes.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

Instruction component_of(const Instruction& access, unsigned component) {
    Instruction scalar = access;
    if (access.opcode == Opcode::load) {
        scalar.results = {access.results[component]};
    } else {
        scalar.operands = {access.operands[0], access.operands[1 + component]};
    }
    const unsigned distance = component * size_of(component_type(access));
    scalar.attributes.offset += distance;
    scalar.attributes.alignment = 1U << std::countr_zero(access.attributes.alignment | distance);
    return scalar;
}

bool stays_whole(const Instruction& access, const Definitions& definitions, const LoweringOptions& options) {
    if (access_bytes(access) > std::min(access.attributes.alignment, options.widest_global_access)) {
        return false;
    }
    const auto is_read = [&](const Value& result) {
        return !definitions.readers(result).empty();
    };
    // Neither kind could be merged again: volatile accesses never are, and three words of four become two
    // loads.
    const bool skips_one_word = access.results.size() == 4 &&
                                access_bytes(access) <= options.widest_local_access &&
                                std::ranges::count_if(access.results, is_read) == 3;
    return access.attributes.is_volatile || skips_one_word;
}

} // namespace

void split_vectors(Program& program, const LoweringOptions& options) {
    const Definitions definitions(program);
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        const unsigned components = is_access(instruction) ? component_count(instruction) : 1;
        if (components == 1 || moves_core_rows(instruction) ||
            stays_whole(instruction, definitions, options)) {
            emitter.append(std::move(instruction));
            return;
        }
        for (unsigned component = 0; component < components; ++component) {
            emitter.append(component_of(instruction, component));
        }
    });
    remove_dead_code(program, UnusedFaults::removed);
}

} // namespace stagesim::sim::lowering
