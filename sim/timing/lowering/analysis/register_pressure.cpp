#include "sim/timing/lowering/analysis/register_pressure.hpp"

#include "isa/analysis/control_flow.hpp"
#include "isa/analysis/definitions.hpp"
#include "sim/timing/lowering/analysis/uniformity.hpp"
#include "sim/timing/lowering/vocabulary.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace stagesim::sim::lowering {
namespace {

constexpr unsigned word_bytes = 4;
constexpr std::size_t fewest_relatives = 4;
/// A value is computed again only if it would otherwise be held for this many instructions.
constexpr std::uint32_t shortest_repeated_life = 64;

/// The registers that a function of the library holds while it runs.
int working_registers(const Instruction& instruction) {
    constexpr int for_doubles = 16;
    constexpr int for_floats = 6;
    const Unit unit = info(instruction.opcode).unit;
    if ((unit != Unit::routine && unit != Unit::divide && instruction.opcode != Opcode::sqrt) ||
        instruction.attributes.is_approximate) {
        return 0;
    }
    return size_of(instruction.results[0].type) > word_bytes ? for_doubles : for_floats;
}

/// How many of a work-item's registers each value takes.
class WordCounter {
public:
    WordCounter(const Program& program, const Definitions& definitions, const Aliasing& aliasing,
                const LoweringOptions& options)
        : definitions_(definitions), aliasing_(aliasing), options_(options), uniformity_(program) {}

    int words_of(const Value& value, const Instruction& writer) const {
        if (moves_core_rows(writer)) {
            // The rows of the first lanes take as many registers as the fragments that they become.
            return std::ranges::find(writer.results, value) - writer.results.begin() <
                           writer.attributes.matrix_lanes / core_rows
                       ? 1
                       : 0;
        }
        const bool has_own_registers = options_.has_uniform_registers && !is_float(value.type) &&
                                       writer.opcode != Opcode::load && uniformity_.is_uniform(value);
        if (value.type == Type::predicate || is_constant_operand(writer) || has_own_registers ||
            shares_word(value, true)) {
            return 0;
        }
        const bool is_short_pointer = value.type == Type::pointer && aliasing_.is_narrow(value);
        return size_of(value.type) > word_bytes && !is_short_pointer ? 2 : 1;
    }

    /// Whether a compiler that is short of registers would compute the value again rather than keep it: it is
    /// an index or an address that lies a fixed distance from a value with several such relatives.
    bool is_cheap_to_repeat(const Instruction& writer) const {
        const Opcode opcode = writer.opcode;
        // Two floats that came from one packed pair are held as that pair.
        if (opcode == Opcode::resize_float && shares_word(writer.operands[0], true)) {
            return true;
        }
        const bool is_step = opcode == Opcode::add || opcode == Opcode::multiply_add ||
                             opcode == Opcode::element_address || opcode == Opcode::bit_or ||
                             opcode == Opcode::bit_xor;
        std::vector<Value> varying = writer.operands;
        std::erase_if(varying, [&](const Value& operand) { return uniformity_.is_uniform(operand); });
        return is_step && varying.size() == 1 && definitions_.readers(varying[0]).size() >= fewest_relatives;
    }

private:
    /// Whether the value is a byte or a half that lies in one register with a lower one.
    bool shares_word(const Value& value, bool may_pass_merge) const {
        const Instruction* writer = definitions_.writer(value);
        if (size_of(value.type) >= word_bytes || writer == nullptr) {
            return false;
        }
        const Value& source = writer->operands.empty() ? value : writer->operands[0];
        switch (writer->opcode) {
        case Opcode::load:
            return (std::ranges::find(writer->results, value) - writer->results.begin()) *
                       size_of(value.type) % word_bytes !=
                   0;
        case Opcode::bitcast:
            return shares_word(source, may_pass_merge);
        case Opcode::resize_unsigned:
            return definitions_.writer(source, Opcode::shift_right_unsigned) != nullptr ||
                   (definitions_.writer(source) != nullptr &&
                    definitions_.writer(source)->attributes.is_paired);
        case Opcode::move:
            return may_pass_merge && std::ranges::any_of(definitions_.writers(source), [&](Site site) {
                       const Instruction& filling = definitions_.at(site);
                       return filling.opcode == Opcode::move && shares_word(filling.operands[0], false);
                   });
        default:
            return writer->attributes.is_paired;
        }
    }

    const Definitions& definitions_;
    const Aliasing& aliasing_;
    const LoweringOptions& options_;
    const Uniformity uniformity_;
};

} // namespace

RegisterPressure::RegisterPressure(const Program& program, const Aliasing& aliasing,
                                   const LoweringOptions& options)
    : block_start{0}, words(program.registers.size()), end(program.registers.size()) {
    for (const Block& block : program.blocks) {
        block_start.push_back(block_start.back() + block.instructions.size());
    }
    const ControlFlow flow(program);
    const Definitions definitions(program);
    const WordCounter counter(program, definitions, aliasing, options);
    live_after.resize(block_start.back() + 1);
    std::vector<std::pair<RegisterId, std::uint32_t>> repeatable;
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
        words[id] = counter.words_of(value, *writer);
        live_after[start] += words[id];
        live_after[end[id]] -= words[id];
        live_after[start] += working_registers(*writer);
        live_after[start + 1] -= working_registers(*writer);
        if (end[id] - start >= shortest_repeated_life && counter.is_cheap_to_repeat(*writer)) {
            repeatable.emplace_back(id, start);
        }
    }
    std::vector<int> changes = live_after;
    std::partial_sum(changes.begin(), changes.end(), live_after.begin());
    if (std::ranges::max(live_after) + options.reserved_registers > options.scheduling_registers) {
        for (const auto& [id, start] : repeatable) {
            changes[start] -= words[id];
            changes[end[id]] += std::exchange(words[id], 0);
        }
        std::partial_sum(changes.begin(), changes.end(), live_after.begin());
    }
    peak = std::ranges::max(live_after);
}

} // namespace stagesim::sim::lowering
