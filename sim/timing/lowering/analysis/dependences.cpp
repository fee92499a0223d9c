#include "sim/timing/lowering/analysis/dependences.hpp"

#include <algorithm>
#include <unordered_map>

namespace stagesim::sim::lowering {
namespace {

/// Whether another work-item can tell in which order two such instructions ran.
bool is_observable(const Instruction& instruction) {
    return !only_gives_fragments(instruction) && !is_plain_load(instruction) && !is_plain_store(instruction);
}

bool keep_their_order(const Instruction& first, const Instruction& second, const Aliasing& aliasing) {
    if (orders_memory(first) || orders_memory(second) || (is_observable(first) && is_observable(second))) {
        return true;
    }
    return is_access(first) && is_access(second) &&
           (first.opcode != Opcode::load || second.opcode != Opcode::load) &&
           aliasing.may_overlap(first, second);
}

/// In `x = first; if (c) x = load;` the guarded load writes the register of `first`, and so comes after it.
void order_guarded_write(std::span<const Instruction> body, const std::vector<Dependence>& of_select,
                         std::vector<std::vector<Dependence>>& dependences) {
    for (const Dependence& load : of_select) {
        for (const Dependence& first : of_select) {
            if (body[load.on].guard && first.on < load.on) {
                dependences[load.on].push_back({first.on, false});
            }
        }
    }
}

} // namespace

std::span<Instruction> body_of(Block& block) {
    std::span<Instruction> body(block.instructions.data(), block.instructions.size() - 1);
    while (!body.empty() && body.front().opcode == Opcode::move) {
        body = body.subspan(1);
    }
    while (!body.empty() && body.back().opcode == Opcode::move) {
        body = body.first(body.size() - 1);
    }
    return body;
}

std::vector<std::vector<Dependence>> find_dependences(std::span<const Instruction> body,
                                                      const Aliasing& aliasing) {
    std::vector<std::vector<Dependence>> dependences(body.size());
    std::unordered_map<RegisterId, std::uint32_t> writers;
    std::vector<std::uint32_t> effects;
    for (std::uint32_t position = 0; position < body.size(); ++position) {
        const Instruction& instruction = body[position];
        for_each_use(instruction, [&](const Value& operand) {
            const auto writer = operand.is_register() ? writers.find(operand.id()) : writers.end();
            if (writer != writers.end()) {
                dependences[position].push_back({writer->second, true});
            }
        });
        if (instruction.opcode == Opcode::select) {
            order_guarded_write(body, dependences[position], dependences);
        }
        for (const Value& result : instruction.results) {
            writers[result.id()] = position;
        }
        if (is_speculable(instruction.opcode) ||
            (only_gives_fragments(instruction) && !is_access(instruction)) ||
            (is_plain_load(instruction) && aliasing.is_unchanging(instruction))) {
            continue;
        }
        for (auto earlier = effects.rbegin();
             earlier != effects.rend() && position - *earlier <= reordering_window; ++earlier) {
            if (keep_their_order(body[*earlier], instruction, aliasing)) {
                dependences[position].push_back({*earlier, false});
            }
        }
        // Later accesses depend on this instruction, and through it on all earlier ones, so those can be
        // forgotten.
        if (orders_memory(instruction)) {
            effects.clear();
        }
        effects.push_back(position);
    }
    return dependences;
}

void reorder(std::span<Instruction> body, const std::vector<std::uint32_t>& order) {
    std::vector<Instruction> reordered;
    reordered.reserve(body.size());
    for (const std::uint32_t position : order) {
        reordered.push_back(std::move(body[position]));
    }
    std::ranges::move(reordered, body.begin());
}

} // namespace stagesim::sim::lowering
