#include "sim/machine/decoding/loop_control.hpp"

#include <map>
#include <set>

namespace stagesim::sim::decoding {

std::optional<std::vector<Slot>> controlling_slots(std::span<const Decoded> body,
                                                   std::uint32_t lasting_bytes) {
    std::multimap<isa::RegisterId, const Decoded*> writers;
    std::vector<const Decoded*> pending;
    for (const Decoded& operation : body) {
        if (operation.action == Action::branch || operation.action == Action::exit) {
            pending.push_back(&operation);
        } else if (operation.action != Action::latch) {
            for (const isa::Value& result : operation.instruction->results) {
                writers.emplace(result.id(), &operation);
            }
        }
    }

    std::vector<Slot> slots;
    std::set<isa::RegisterId> controlling;
    const auto include = [&](const isa::Value& value, Slot slot) {
        if (!value.is_register() || !controlling.insert(value.id()).second) {
            return;
        }
        if (slot.offset < lasting_bytes) {
            slots.push_back(slot);
        }
        for (auto [writer, end] = writers.equal_range(value.id()); writer != end; ++writer) {
            pending.push_back(writer->second);
        }
    };
    while (!pending.empty()) {
        const Decoded& operation = *pending.back();
        const isa::Instruction& instruction = *operation.instruction;
        pending.pop_back();
        if (!instruction.results.empty() && !isa::is_speculable(instruction.opcode)) {
            return std::nullopt;
        }
        for (std::size_t position = 0; position < instruction.operands.size(); ++position) {
            include(instruction.operands[position], operation.operands[position]);
        }
        if (instruction.guard) {
            include(*instruction.guard, operation.guard);
        }
    }
    return slots;
}

} // namespace stagesim::sim::decoding
