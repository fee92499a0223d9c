#include "sim/timing/lowering/analysis/low_zeros.hpp"
#include "sim/timing/lowering/target/passes.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

/// No access needs more than 16 bytes' alignment.
constexpr int most_useful_zeros = 4;
/// ptxas merges 32-bit accesses, but not those of 8 or 16 bits.
constexpr unsigned narrowest_joined_access = 4;

} // namespace

void prove_local_alignment(Program& program, const LoweringOptions& /*options*/) {
    const LowZeros zeros(program);
    for (Block& block : program.blocks) {
        for (Instruction& instruction : block.instructions) {
            Attributes& attributes = instruction.attributes;
            const bool has_known_layout =
                attributes.space == Space::local || attributes.space == Space::private_memory;
            if (is_access(instruction) && has_known_layout &&
                access_bytes(instruction) >= narrowest_joined_access) {
                const int proven = std::min({zeros.of(instruction.operands[0]),
                                             LowZeros::of_number(attributes.offset), most_useful_zeros});
                attributes.alignment = std::max(attributes.alignment, 1U << proven);
            }
        }
    }
}

} // namespace stagesim::sim::lowering
