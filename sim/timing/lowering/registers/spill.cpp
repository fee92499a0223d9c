#include "isa/program/builder.hpp"
#include "sim/timing/lowering/registers/registers.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace stagesim::sim::lowering {
namespace {

constexpr unsigned word_bytes = 4;
/// ptxas spills about this many words for each one that is too many, since reloads need registers too.
constexpr double spilled_for_each_excess = 1.4;
/// What an access in a loop weighs against one outside it.
constexpr double passes_of_a_loop = 8;
/// A reload starts this many instructions before its use. A use that soon after another needs none.
constexpr std::uint32_t reload_distance = 24;

struct Variable {
    /// The positions in the listing between which it is live.
    std::uint32_t first = ~std::uint32_t{0};
    std::uint32_t last = 0;
    /// How often it is read and written, by a guess at the loops' passes.
    double accesses = 0;
    std::vector<BlockId> blocks;
};

int words_of(Type type) {
    return type == Type::predicate ? 0 : static_cast<int>((size_of(type) + word_bytes - 1) / word_bytes);
}

std::vector<Variable> survey_variables(const Program& program) {
    const ControlFlow flow(program);
    std::vector<std::uint32_t> starts = first_indices(program);
    starts.resize(program.blocks.size());
    starts.push_back(starts.back() + program.blocks.back().instructions.size());
    std::vector<Variable> variables(program.registers.size());
    for (BlockId block = 0; block < program.blocks.size(); ++block) {
        double weight = 1;
        for (auto loop = flow.innermost_loop[block]; loop; loop = flow.loops[*loop].parent) {
            weight *= passes_of_a_loop;
        }
        std::uint32_t position = starts[block];
        const auto note = [&](const Value& value) {
            if (value.is_register()) {
                Variable& variable = variables[value.id()];
                variable.first = std::min(variable.first, position);
                variable.last = position;
                variable.accesses += weight;
                variable.blocks.push_back(block);
            }
        };
        for (const Instruction& instruction : program.blocks[block].instructions) {
            for_each_use(instruction, note);
            std::ranges::for_each(instruction.results, note);
            ++position;
        }
    }
    // A variable that enters a loop from outside stays live to that loop's end.
    for (Variable& variable : variables) {
        for (const BlockId block : variable.blocks) {
            for (auto loop = flow.innermost_loop[block];
                 loop && !flow.contains(flow.loops[*loop], variable.blocks.front());
                 loop = flow.loops[*loop].parent) {
                variable.last = std::max(variable.last, starts[flow.order[flow.loops[*loop].end - 1] + 1]);
            }
        }
    }
    return variables;
}

/// Goes from the least used variable to the most used, and takes each that is live at a place still too
/// crowded.
std::vector<RegisterId> choose_spills(const Program& program, unsigned excess) {
    const std::vector<Variable> variables = survey_variables(program);
    std::vector<int> live(flatten(program).size() + 1);
    std::vector<RegisterId> candidates;
    for (RegisterId id = 0; id < variables.size(); ++id) {
        const Variable& variable = variables[id];
        const int words = words_of(program.registers[id].type);
        if (words != 0 && variable.first < variable.last) {
            live[variable.first] += words;
            live[variable.last] -= words;
            if (variable.last - variable.first > reload_distance) {
                candidates.push_back(id);
            }
        }
    }
    std::partial_sum(live.begin(), live.end(), live.begin());
    std::ranges::stable_sort(candidates, {}, [&](RegisterId id) {
        return variables[id].accesses / (variables[id].last - variables[id].first);
    });
    // A variable that no loop uses is never reloaded in one, so spilling it frees all its registers.
    const auto peak = static_cast<std::uint32_t>(std::ranges::max_element(live) - live.begin());
    int idle = 0;
    for (const RegisterId id : candidates) {
        const Variable& variable = variables[id];
        const bool is_idle =
            variable.accesses < passes_of_a_loop && variable.first <= peak && peak < variable.last;
        idle += is_idle ? words_of(program.registers[id].type) : 0;
    }
    const int busy = std::max(static_cast<int>(excess) - idle, 0);
    const int wanted =
        live[peak] - static_cast<int>(excess) - static_cast<int>((spilled_for_each_excess - 1) * busy);
    std::vector<RegisterId> chosen;
    for (const RegisterId id : candidates) {
        const std::span stretch(live.begin() + variables[id].first, live.begin() + variables[id].last);
        if (std::ranges::max(stretch) > wanted) {
            chosen.push_back(id);
            for (int& count : stretch) {
                count -= words_of(program.registers[id].type);
            }
        }
    }
    return chosen;
}

/// Stores a spilled variable after each write, and loads it again in front of each use.
class SpillWriter {
public:
    SpillWriter(ArrayId array, std::map<RegisterId, std::int64_t> slots)
        : array_(array), slots_(std::move(slots)) {}

    void rewrite(Block& block) {
        last_touched_.clear();
        // For each instruction, what goes in front of it.
        std::vector<std::vector<Instruction>> in_front(block.instructions.size());
        for (std::uint32_t position = 0; position < block.instructions.size(); ++position) {
            const Instruction& instruction = block.instructions[position];
            const auto reload = [&](const Value& value) {
                if (is_spilled(value) && !is_at_hand(value, position)) {
                    in_front[position - std::min(position, reload_distance)].push_back(
                        access(Opcode::load, value, instruction.location));
                }
            };
            for_each_use(instruction, reload);
            // The lanes that skip a guarded write keep the old value.
            if (instruction.guard) {
                std::ranges::for_each(instruction.results, reload);
            }
            for (const Value& result : instruction.results) {
                if (is_spilled(result)) {
                    // Storing a loaded value at once would keep the next load from starting.
                    const std::uint32_t delay = is_access(instruction) ? reload_distance : 0;
                    const std::uint32_t place =
                        std::min<std::uint32_t>(position + 1 + delay, in_front.size() - 1);
                    std::uint32_t& touched = last_touched_[result.id()];
                    touched = std::max(touched, place - 1);
                    in_front[place].push_back(access(Opcode::store, result, instruction.location));
                }
            }
        }
        std::vector<Instruction> code;
        for (std::uint32_t position = 0; position < block.instructions.size(); ++position) {
            code.insert(code.end(), in_front[position].begin(), in_front[position].end());
            code.push_back(std::move(block.instructions[position]));
        }
        block.instructions = std::move(code);
    }

private:
    bool is_spilled(const Value& value) const { return value.is_register() && slots_.contains(value.id()); }

    /// Notes a use, and tells whether the variable is still in its register from the last one.
    bool is_at_hand(const Value& value, std::uint32_t position) {
        const auto [entry, is_first] = last_touched_.try_emplace(value.id(), position);
        const std::uint32_t touched = std::exchange(entry->second, std::max(entry->second, position));
        return !is_first && position <= touched + reload_distance;
    }

    Instruction access(Opcode opcode, const Value& variable, LocationId location) const {
        Instruction instruction{opcode,
                                {},
                                {Value::address(array_, slots_.at(variable.id()))},
                                {.space = Space::private_memory, .alignment = size_of(variable.type)},
                                location};
        (opcode == Opcode::load ? instruction.results : instruction.operands).push_back(variable);
        return instruction;
    }

    ArrayId array_;
    /// Each spilled variable's offset in the array.
    std::map<RegisterId, std::int64_t> slots_;
    std::map<RegisterId, std::uint32_t> last_touched_;
};

} // namespace

ArrayId spill_registers(Program& program, unsigned excess) {
    std::map<RegisterId, std::int64_t> slots;
    std::uint64_t bytes = 0;
    for (const RegisterId id : choose_spills(program, excess)) {
        const std::uint64_t size = words_of(program.registers[id].type) * word_bytes;
        bytes = (bytes + size - 1) / size * size;
        slots[id] = static_cast<std::int64_t>(std::exchange(bytes, bytes + size));
    }
    bytes = std::max<std::uint64_t>(bytes, word_bytes);
    const auto array = static_cast<ArrayId>(program.arrays.size());
    program.arrays.push_back({.name = "spills",
                              .space = Space::private_memory,
                              .element = element_type(Type::i32),
                              .shape = {bytes / word_bytes},
                              .bytes = bytes,
                              .alignment = sizeof(std::uint64_t)});
    SpillWriter writer(array, std::move(slots));
    for (Block& block : program.blocks) {
        writer.rewrite(block);
    }
    return array;
}

} // namespace stagesim::sim::lowering
