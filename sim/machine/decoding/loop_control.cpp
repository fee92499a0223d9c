#include "sim/machine/decoding/loop_control.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace stagesim::sim::decoding {
namespace {

/// What some operations of a loop's body depend on, within that body.
struct Dependences {
    std::vector<Slot> lasting_slots;
    /// Whether memory or other lanes are among it.
    bool has_outside_input = false;
};

template <class IsRoot>
Dependences dependences_of(std::span<const Decoded> body, std::uint32_t lasting_bytes, IsRoot is_root) {
    std::multimap<isa::RegisterId, const Decoded*> writers;
    std::vector<const Decoded*> pending;
    for (const Decoded& operation : body) {
        if (operation.action == Action::latch) {
            continue;
        }
        if (is_root(operation)) {
            pending.push_back(&operation);
        }
        for (const isa::Value& result : operation.instruction->results) {
            writers.emplace(result.id(), &operation);
        }
    }

    Dependences dependences;
    std::set<isa::RegisterId> included;
    const auto include = [&](const isa::Value& value, Slot slot) {
        if (!value.is_register() || !included.insert(value.id()).second) {
            return;
        }
        if (slot.offset < lasting_bytes) {
            dependences.lasting_slots.push_back(slot);
        }
        for (auto [writer, end] = writers.equal_range(value.id()); writer != end; ++writer) {
            pending.push_back(writer->second);
        }
    };
    while (!pending.empty()) {
        const Decoded& operation = *pending.back();
        const isa::Instruction& instruction = *operation.instruction;
        pending.pop_back();
        dependences.has_outside_input |=
            !instruction.results.empty() && !isa::is_speculable(instruction.opcode);
        for (std::size_t position = 0; position < instruction.operands.size(); ++position) {
            include(instruction.operands[position], operation.operands[position]);
        }
        if (instruction.guard) {
            include(*instruction.guard, operation.guard);
        }
    }
    return dependences;
}

bool waits_for_other_lanes(const Decoded& operation) {
    if (operation.action == Action::latch) {
        return false;
    }
    const isa::Opcode opcode = operation.instruction->opcode;
    return isa::is_collective(opcode);
}

/// Whether it compares an unsigned number with zero in a way that has only one answer, as `i >= 0` does.
bool has_fixed_answer(const isa::Instruction& instruction) {
    const auto is_zero = [&](unsigned position) {
        return instruction.operands[position].is_immediate() && instruction.operands[position].bits == 0;
    };
    return (instruction.opcode == isa::Opcode::less_equal_unsigned && is_zero(0)) ||
           (instruction.opcode == isa::Opcode::less_unsigned && is_zero(1));
}

/// The positions at which a lane may go on after a jump or a branch; none after any other operation.
std::span<const std::uint32_t> targets_of(const Decoded& operation) {
    if (!isa::is_terminator(operation.instruction->opcode) || operation.action == Action::exit) {
        return {};
    }
    return std::span(operation.targets).first(operation.action == Action::branch ? 2 : 1);
}

/// For each register that the operations write, how many of them do.
std::map<isa::RegisterId, unsigned> count_writers(std::span<const Decoded> operations) {
    std::map<isa::RegisterId, unsigned> writers;
    for (const Decoded& operation : operations) {
        if (operation.action != Action::latch) {
            for (const isa::Value& result : operation.instruction->results) {
                ++writers[result.id()];
            }
        }
    }
    return writers;
}

} // namespace

std::optional<std::vector<Slot>> controlling_slots(std::span<const Decoded> body,
                                                   std::uint32_t lasting_bytes) {
    Dependences dependences = dependences_of(body, lasting_bytes, [](const Decoded& operation) {
        return operation.action == Action::branch || operation.action == Action::exit;
    });
    if (dependences.has_outside_input) {
        return std::nullopt;
    }
    return std::move(dependences.lasting_slots);
}

std::optional<std::vector<Slot>> effective_slots(std::span<const Decoded> body, std::uint32_t lasting_bytes) {
    if (std::ranges::any_of(body, waits_for_other_lanes)) {
        return std::nullopt;
    }
    const auto has_effect = [](const Decoded& operation) {
        return !isa::is_speculable(operation.instruction->opcode);
    };
    return dependences_of(body, lasting_bytes, has_effect).lasting_slots;
}

bool repeats_once_repeated(const Code& code, std::uint32_t loop) {
    const std::uint32_t first = code.loops[loop].first_operation;
    std::uint32_t latch = first;
    while (code.operations[latch].action != Action::latch || code.operations[latch].enclosing_loop != loop) {
        ++latch;
    }
    // A register leaves this map once it is known to get the same value in every pass.
    std::map<isa::RegisterId, unsigned> varying =
        count_writers(std::span(code.operations).subspan(first, latch - first));
    const auto is_fixed = [&](const isa::Value& value) {
        return !value.is_register() || !varying.contains(value.id());
    };
    // A pass may jump over any operation before this position.
    std::uint32_t furthest_target = first;
    for (std::uint32_t position = first; position < latch; ++position) {
        const Decoded& operation = code.operations[position];
        if (operation.action == Action::latch) {
            continue;
        }
        const isa::Instruction& instruction = *operation.instruction;
        const bool is_same_in_every_pass =
            position >= furthest_target && !instruction.guard &&
            (has_fixed_answer(instruction) || std::ranges::all_of(instruction.operands, is_fixed));
        if (is_same_in_every_pass && isa::is_speculable(instruction.opcode) &&
            varying.at(instruction.results.front().id()) == 1) {
            varying.erase(instruction.results.front().id());
        }
        for (const std::uint32_t target : targets_of(operation)) {
            if (target >= first && target <= latch) {
                furthest_target = std::max(furthest_target, target);
            } else if (!is_same_in_every_pass) {
                return false;
            }
        }
    }
    return true;
}

} // namespace stagesim::sim::decoding
