#include "sim/timing/lowering/analysis/register_pressure.hpp"

#include "isa/analysis/control_flow.hpp"
#include "isa/analysis/definitions.hpp"
#include "sim/timing/lowering/vocabulary.hpp"

#include <algorithm>
#include <numeric>

namespace stagesim::sim::lowering {
namespace {

int words_of(const Value& value, const Instruction& writer, const Aliasing& aliasing) {
    if (value.type == Type::predicate || is_constant_operand(writer)) {
        return 0;
    }
    const bool is_short_pointer = value.type == Type::pointer && aliasing.is_narrow(value);
    return bits_of(value.type) > 32 && !is_short_pointer ? 2 : 1;
}

} // namespace

RegisterPressure::RegisterPressure(const Program& program, const Aliasing& aliasing)
    : block_start{0}, words(program.registers.size()), end(program.registers.size()) {
    for (const Block& block : program.blocks) {
        block_start.push_back(block_start.back() + block.instructions.size());
    }
    const ControlFlow flow(program);
    const Definitions definitions(program);
    live_after.resize(block_start.back() + 1);
    for (RegisterId id = 0; id < program.registers.size(); ++id) {
        const Value value{Value::Kind::in_register, program.registers[id].type, id};
        // A merge register is not counted: it shares a hardware register with the values that pass through
        // it.
        const Instruction* writer = definitions.writer(value);
        if (writer == nullptr) {
            continue;
        }
        const Site written = definitions.writers(value).front();
        const std::uint32_t start = block_start[written.block] + written.index;
        end[id] = start + 1;
        for (const Site& read : definitions.readers(value)) {
            end[id] = std::max(end[id], block_start[read.block] + read.index);
            for (auto loop = flow.innermost_loop[read.block];
                 loop && !flow.contains(flow.loops[*loop], written.block); loop = flow.loops[*loop].parent) {
                end[id] = std::max(end[id], block_start[flow.order[flow.loops[*loop].end - 1] + 1]);
            }
        }
        words[id] = words_of(value, *writer, aliasing);
        live_after[start] += words[id];
        live_after[end[id]] -= words[id];
    }
    std::partial_sum(live_after.begin(), live_after.end(), live_after.begin());
    peak = std::ranges::max(live_after);
}

} // namespace stagesim::sim::lowering
