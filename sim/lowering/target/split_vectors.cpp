#include "sim/lowering/optimizer/simplify.hpp"
#include "sim/lowering/target/passes.hpp"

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

} // namespace

void split_vectors(Program& program, const LoweringOptions& options) {
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        const unsigned components = is_access(instruction) ? component_count(instruction) : 1;
        // Volatile accesses are never merged again, so one that the hardware has stays whole.
        const bool stays_whole = components > 1 && instruction.attributes.is_volatile &&
                                 access_bytes(instruction) <=
                                     std::min(instruction.attributes.alignment, options.widest_global_access);
        if (components == 1 || stays_whole) {
            emitter.append(std::move(instruction));
            return;
        }
        for (unsigned component = 0; component < components; ++component) {
            emitter.append(component_of(instruction, component));
        }
    });
    remove_dead_code(program);
}

} // namespace stagesim::sim::lowering
