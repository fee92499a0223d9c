#include "sim/timing/lowering/issue/block_issue.hpp"

#include <unordered_set>

namespace stagesim::sim::lowering {

// At most one operation of a bundle may need the fifth (transcendental) slot.
void form_bundles(BlockIssue& block) {
    unsigned free_slots = 0;
    bool has_fifth_slot = false;
    std::unordered_set<RegisterId> written_in_bundle;
    for (std::size_t position = 0; position < block.code.size(); ++position) {
        const Instruction& instruction = block.code[position];
        bool reads_bundle = false;
        for_each_use(instruction, [&](const Value& operand) {
            reads_bundle =
                reads_bundle || (operand.is_register() && written_in_bundle.contains(operand.id()));
        });
        const bool is_folded = block.issue[position] == Issue::folded;
        if (!is_folded) {
            const Unit unit = info(instruction.opcode).unit;
            const bool needs_fifth_slot =
                unit == Unit::multiply || unit == Unit::convert || unit == Unit::special;
            const bool fits_slot =
                is_speculable(instruction.opcode) && unit != Unit::divide && unit != Unit::routine;
            if (fits_slot && free_slots > 0 && !reads_bundle && (has_fifth_slot || !needs_fifth_slot)) {
                block.issue[position] = Issue::bundled;
                --free_slots;
            } else {
                written_in_bundle.clear();
                free_slots = fits_slot ? block.options.bundle_slots - 1 : 0;
                has_fifth_slot = true;
            }
            has_fifth_slot = has_fifth_slot && !needs_fifth_slot;
        }
        for (const Value& result : instruction.results) {
            if (is_folded && !reads_bundle) {
                written_in_bundle.erase(result.id());
            } else {
                written_in_bundle.insert(result.id());
            }
        }
    }
}

} // namespace stagesim::sim::lowering
