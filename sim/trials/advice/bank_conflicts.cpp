#include "sim/trials/advice/bank_conflicts.hpp"

#include "sim/report/summary.hpp"
#include "sim/report/wording.hpp"

#include <algorithm>

namespace stagesim::sim::advice {
namespace {

/// An array's conflicts are worth advice once they make up this share of all passes through the banks.
constexpr double notable_conflicts = 0.2;

} // namespace

Program with_plain_addresses(const Situation& situation) {
    Program program = situation.program;
    if (recover_pointers(program)) {
        remove_dead_code(program, UnusedFaults::kept);
    }
    return program;
}

std::vector<Conflicts> find_conflicts(const Situation& situation, const Program& program,
                                      const Aliasing& aliasing) {
    // A descriptor or a tensor map fixes the layout.
    if (has_trait(program, Trait::sees_layout)) {
        return {};
    }
    std::map<ArrayId, Conflicts> by_array;
    for (const Instruction* instruction : flatten(program)) {
        const Array* array =
            has_lane_addresses(*instruction) ? aliasing.array(instruction->operands[0]) : nullptr;
        // Atomics on one word take turns however the array is laid out.
        if (array == nullptr || array->space != Space::local || instruction->opcode == Opcode::atomic) {
            continue;
        }
        Conflicts& conflicts = by_array[array - program.arrays.data()];
        conflicts.array = array - program.arrays.data();
        conflicts.alignment = std::max(conflicts.alignment, instruction->attributes.alignment);
        conflicts.has_matrix_accesses |= moves_core_rows(*instruction);
        if (conflicts.lines.insert(program.locations[instruction->location].line).second) {
            conflicts.passes += report::conflict_passes(situation.line(instruction->location));
        }
    }
    std::vector<Conflicts> notable;
    for (const auto& [id, conflicts] : by_array) {
        if (report::share_of(conflicts.passes, situation.profile.total.local_passes) >= notable_conflicts) {
            notable.push_back(conflicts);
        }
    }
    std::ranges::stable_sort(notable, std::greater{}, &Conflicts::passes);
    return notable;
}

Value offset_into(ArrayId array, const Instruction& instruction, Emitter& emitter) {
    const Value address =
        emitter.convert(emitter.emit(Opcode::bitcast, Type::i64, {instruction.operands[0]}), Type::i32);
    return emitter.binary(Opcode::add, address,
                          instruction.attributes.offset - static_cast<std::int64_t>(base_address(array)));
}

} // namespace stagesim::sim::advice
