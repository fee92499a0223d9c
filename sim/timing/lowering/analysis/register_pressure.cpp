#include "sim/timing/lowering/analysis/register_pressure.hpp"

#include "isa/analysis/control_flow.hpp"
#include "isa/analysis/definitions.hpp"
#include "sim/timing/lowering/analysis/uniformity.hpp"
#include "sim/timing/lowering/vocabulary.hpp"

#include <algorithm>
#include <numeric>

namespace stagesim::sim::lowering {
namespace {

constexpr unsigned word_bytes = 4;

/// How many of a work-item's registers each value takes.
class WordCounter {
public:
    WordCounter(const Program& program, const Definitions& definitions, const Aliasing& aliasing,
                const LoweringOptions& options)
        : definitions_(definitions), aliasing_(aliasing), options_(options), uniformity_(program) {}

    int words_of(const Value& value, const Instruction& writer) const {
        const bool has_own_registers = options_.has_uniform_registers && !is_float(value.type) &&
                                       writer.opcode != Opcode::load && uniformity_.is_uniform(value);
        if (value.type == Type::predicate || is_constant_operand(writer) || has_own_registers ||
            shares_word(value, true)) {
            return 0;
        }
        const bool is_short_pointer = value.type == Type::pointer && aliasing_.is_narrow(value);
        return size_of(value.type) > word_bytes && !is_short_pointer ? 2 : 1;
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
    }
    std::partial_sum(live_after.begin(), live_after.end(), live_after.begin());
    peak = std::ranges::max(live_after);
}

} // namespace stagesim::sim::lowering
