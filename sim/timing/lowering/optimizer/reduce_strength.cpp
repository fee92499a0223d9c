#include "isa/analysis/loops.hpp"
#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <map>
#include <set>

namespace stagesim::sim::lowering {
namespace {

/// Each stepping pointer holds registers throughout its loop.
constexpr std::size_t most_stepping_pointers = 8;
constexpr unsigned deepest_progression = 12;

/// A value that starts at `first`, and grows by `step` on each pass of a loop. A pointer's step is in bytes.
struct Progression {
    Value first;
    Value step;
    bool starts_at_constant = false;
};

/// nvcc aims a stepping pointer at the middle of its offsets, and ptxas then knows only that place's
/// alignment: rows of 8 floats are read 16 bytes at a time, rows of 12 by 8 bytes, and rows of 10 singly. A
/// pointer that starts at a constant and has few offsets shares the loop's counter instead.
std::int64_t centre_of(const std::set<std::int64_t>& offsets, const Progression& pointer) {
    constexpr std::size_t few = 2;
    constexpr std::size_t few_from_constant = 6;
    if (offsets.size() <= (pointer.starts_at_constant ? few_from_constant : few)) {
        return 0;
    }
    return *std::next(offsets.begin(), std::max(offsets.size() / 2, few));
}

/// The instructions to add around and inside one loop, and the loop's instructions to replace.
struct LoopEdits {
    std::vector<Instruction> before;
    std::vector<Instruction> at_header;
    std::vector<Instruction> at_latch;
    std::vector<std::pair<Site, Instruction>> replaced;
};

class StrengthReducer {
public:
    StrengthReducer(Program& program, const Aliasing& aliasing, const Loops& loops, const SimpleLoop& loop)
        : program_(program), aliasing_(aliasing), loops_(loops), loop_(loop) {}

    LoopEdits run() {
        for (const auto& [pointer, offsets] : accessed_pointers()) {
            if (edits_.replaced.size() < most_stepping_pointers && is_worth_stepping(pointer)) {
                step(pointer, offsets);
            }
        }
        return std::move(edits_);
    }

private:
    const Instruction* address_in_loop(const Value& pointer) const {
        return loops_.is_invariant(loop_, pointer)
                   ? nullptr
                   : loops_.definitions.writer(pointer, Opcode::element_address);
    }

    /// The pointer that this one is a loop-invariant distance from, so that both can share one stepping
    /// pointer.
    Value leader_of(Value pointer) const {
        const Instruction* address = address_in_loop(pointer);
        for (unsigned depth = 0; depth < deepest_progression && address != nullptr &&
                                 loops_.definitions.readers(address->operands[0]).size() > 1 &&
                                 loops_.is_invariant(loop_, address->operands[1]);
             ++depth) {
            pointer = address->operands[0];
            address = address_in_loop(pointer);
        }
        return pointer;
    }

    std::map<Value, std::set<std::int64_t>> accessed_pointers() const {
        std::map<Value, std::set<std::int64_t>> offsets;
        for (const BlockId block : loops_.blocks(loop_)) {
            if (loops_.flow.innermost_loop[block] != loops_.flow.innermost_loop[loop_.header]) {
                continue;
            }
            for (const Instruction& instruction : program_.blocks[block].instructions) {
                if (is_access(instruction)) {
                    offsets[leader_of(instruction.operands[0])].insert(instruction.attributes.offset);
                } else if (instruction.opcode == Opcode::copy_async) {
                    offsets[leader_of(instruction.operands[0])];
                    offsets[leader_of(instruction.operands[1])];
                }
            }
        }
        return offsets;
    }

    bool is_worth_stepping(const Value& pointer) const {
        const Instruction* address = address_in_loop(pointer);
        if (address == nullptr) {
            return false;
        }
        const bool takes_one_instruction = (loops_.is_invariant(loop_, address->operands[0]) &&
                                            loops_.variable(loop_, address->operands[1])) ||
                                           loops_.variable(loop_, address->operands[0]);
        return aliasing_.is_narrow(pointer) || !takes_one_instruction;
    }

    void step(const Value& pointer, const std::set<std::int64_t>& offsets) {
        const Site site = loops_.definitions.writers(pointer).front();
        const LocationId location = loops_.definitions.at(site).location;
        Emitter before(program_, edits_.before, location);
        const std::optional<Progression> found = progression(pointer, before, 0);
        if (!found) {
            return;
        }
        const std::int64_t centre = centre_of(offsets, *found);
        const Value carried = program_.add_register(Type::pointer);
        const Value current = program_.add_register(Type::pointer);
        before.assign(carried, before.element_address(found->first, Value::i64(centre), 1));
        Emitter(program_, edits_.at_header, location).assign(current, carried);
        Emitter latch(program_, edits_.at_latch, program_.blocks[loop_.latch].instructions.back().location);
        latch.assign(carried, latch.element_address(current, found->step, 1));
        edits_.replaced.emplace_back(site, Instruction{Opcode::element_address,
                                                       {pointer},
                                                       {current, Value::i64(-centre), Value::i64(1)},
                                                       {},
                                                       location});
    }

    std::optional<Progression> progression(const Value& value, Emitter& before, unsigned depth) {
        if (loops_.is_invariant(loop_, value)) {
            return Progression{value,
                               Value::immediate(value.type == Type::pointer ? Type::i64 : value.type, 0),
                               value.is_immediate()};
        }
        // Integers narrower than 32 bits are skipped, since programs rely on their wrapping.
        if (depth > deepest_progression || bits_of(value.type) < 32) {
            return std::nullopt;
        }
        if (const std::optional<Value> stride = loops_.step(loop_, value)) {
            const Value initial = loops_.variable(loop_, value)->initial;
            return Progression{initial, *stride, initial.is_immediate()};
        }
        if (!progressions_.contains(value)) {
            const Instruction* instruction = loops_.definitions.writer(value);
            progressions_[value] =
                instruction == nullptr ? std::nullopt : derived(*instruction, before, depth);
        }
        return progressions_[value];
    }

    std::optional<Progression> derived(const Instruction& instruction, Emitter& before, unsigned depth) {
        const Opcode opcode = instruction.opcode;
        const bool is_sum = opcode == Opcode::add || opcode == Opcode::subtract;
        if (!is_sum && opcode != Opcode::multiply && opcode != Opcode::element_address &&
            opcode != Opcode::resize_signed) {
            return std::nullopt;
        }
        std::vector<Value> firsts;
        std::vector<Value> steps;
        bool is_fixed = true;
        for (const Value& operand : instruction.operands) {
            const std::optional<Progression> part = progression(operand, before, depth + 1);
            if (!part) {
                return std::nullopt;
            }
            firsts.push_back(part->first);
            steps.push_back(part->step);
            is_fixed = is_fixed && part->starts_at_constant;
        }
        const Type type = instruction.results[0].type;
        const Value first = before.emit(opcode, type, firsts);
        if (opcode == Opcode::element_address) {
            const Value elements = before.emit(Opcode::resize_signed, Type::i64, {steps[1]});
            return Progression{
                first,
                before.binary(Opcode::add, steps[0], before.binary(Opcode::multiply, elements, firsts[2])),
                is_fixed};
        }
        if (opcode != Opcode::multiply) {
            return Progression{first, before.emit(opcode, type, steps), is_fixed};
        }
        for (unsigned fixed = 0; fixed < 2; ++fixed) {
            if (loops_.is_invariant(loop_, instruction.operands[fixed])) {
                return Progression{first, before.binary(Opcode::multiply, firsts[fixed], steps[1 - fixed]),
                                   is_fixed};
            }
        }
        return std::nullopt;
    }

    Program& program_;
    const Aliasing& aliasing_;
    const Loops& loops_;
    const SimpleLoop& loop_;
    std::map<Value, std::optional<Progression>> progressions_;
    LoopEdits edits_;
};

} // namespace

void reduce_strength(Program& program, const LoweringOptions& options) {
    if (ControlFlow(program).loops.empty()) {
        return;
    }
    add_preheaders(program);
    const Aliasing aliasing(program, options);
    const Loops loops(program);
    std::vector<LoopEdits> edits;
    edits.reserve(loops.simple.size());
    for (const SimpleLoop& loop : loops.simple) {
        edits.push_back(StrengthReducer(program, aliasing, loops, loop).run());
    }
    for (const LoopEdits& edit : edits) {
        for (const auto& [site, instruction] : edit.replaced) {
            program.blocks[site.block].instructions[site.index] = instruction;
        }
    }
    for (std::size_t index = 0; index < edits.size(); ++index) {
        const SimpleLoop& loop = loops.simple[index];
        std::vector<Instruction>& header = program.blocks[loop.header].instructions;
        header.insert(header.begin(), edits[index].at_header.begin(), edits[index].at_header.end());
        insert_before_terminator(program.blocks[loop.entry], std::move(edits[index].before));
        insert_before_terminator(program.blocks[loop.latch], std::move(edits[index].at_latch));
    }
    simplify(program);
    fold_addresses(program, options);
}

} // namespace stagesim::sim::lowering
