#include "sim/timing/lowering/registers/registers.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

/// ptxas raises a lower limit to this.
constexpr unsigned least_limit = 24;
/// ptxas gives up occupancy rather than schedule with fewer registers to spare than this.
constexpr unsigned spare_registers = 2;

std::uint64_t divided_rounding_up(std::uint64_t value, std::uint64_t divisor) {
    return (value + divisor - 1) / divisor;
}

/// The most registers with which a scheduler holds so many wavefronts.
unsigned registers_for(std::uint64_t wavefronts, const LoweringOptions& options) {
    const std::uint64_t each = options.scheduler_registers / std::max<std::uint64_t>(wavefronts, 1);
    return each / options.register_granule * options.register_granule;
}

unsigned most_at_same_occupancy(unsigned registers, const LoweringOptions& options) {
    const std::uint64_t rounded =
        divided_rounding_up(std::max(registers, 1U), options.register_granule) * options.register_granule;
    return std::max(registers, registers_for(options.scheduler_registers / rounded, options));
}

} // namespace

unsigned register_limit(const Program& program, const LoweringOptions& options) {
    std::uint64_t limit = program.register_limit != 0 ? program.register_limit : options.item_registers;
    const std::uint64_t items =
        program.required_group_size ? program.required_group_size->count() : program.group_size_limit;
    if (items != 0 && options.scheduler_registers != 0) {
        const std::uint64_t wavefronts = divided_rounding_up(items, options.wavefront_width) *
                                         std::max<std::uint64_t>(program.resident_groups_wanted, 1);
        limit = std::min<std::uint64_t>(
            limit, registers_for(divided_rounding_up(wavefronts, options.schedulers), options));
    }
    return std::min<std::uint64_t>(std::max<std::uint64_t>(limit, least_limit), options.item_registers);
}

unsigned registers_set(const Program& program) {
    std::uint64_t most = 0;
    for (const Instruction* instruction : flatten(program)) {
        if (instruction->opcode == Opcode::set_registers && instruction->operands[0].is_immediate()) {
            most = std::max(most, instruction->operands[0].bits);
        }
    }
    return most;
}

unsigned register_budget(unsigned needed, const Program& program, const LoweringOptions& options) {
    const unsigned limit = std::max(register_limit(program, options), registers_set(program));
    // Once the source has said what occupancy it wants, fewer registers would gain nothing.
    if (program.resident_groups_wanted != 0 || program.register_limit != 0) {
        return limit;
    }
    const unsigned wanted = needed + spare_registers;
    return std::min(wanted <= options.scheduling_registers ? options.scheduling_registers
                                                           : most_at_same_occupancy(wanted, options),
                    limit);
}

unsigned registers_taken(unsigned live, const Program& program, const LoweringOptions& options) {
    // Our count can be one too high where the scheduler has filled its budget.
    return std::min({live, most_at_same_occupancy(live - 1, options), register_limit(program, options)});
}

} // namespace stagesim::sim::lowering
