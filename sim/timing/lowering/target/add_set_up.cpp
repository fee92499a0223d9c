#include "isa/analysis/dominators.hpp"
#include "sim/timing/lowering/analysis/dependences.hpp"
#include "sim/timing/lowering/target/passes.hpp"

#include <algorithm>
#include <map>

// The counts and places follow nvcc's code for sm_90, which fetches each argument and address just before its
// first use.
namespace stagesim::sim::lowering {
namespace {

constexpr unsigned constant_fetch_bytes = 8;
constexpr unsigned local_base_instructions = 2;
/// Loads of local memory in which no lane takes part. They keep a run of copies behind earlier accesses.
constexpr unsigned copy_guard_instructions = 3;

class SetUp {
public:
    SetUp(Program& program, const LoweringOptions& options)
        : program_(program), aliasing_(program, options), flow_(program), dominators_(flow_) {}

    void run() {
        for (BlockId block = 0; block < program_.blocks.size(); ++block) {
            std::vector<Instruction> in_front;
            bool is_in_run_of_copies = false;
            place_ = outside_loops(block);
            rewrite_block(program_, block, [&](Instruction& instruction, Emitter& emitter) {
                Emitter early(program_, in_front, instruction.location);
                // Moves into merge registers must stay last in their block, so their set-up goes in front of
                // them.
                const bool is_hoisted = flow_.innermost_loop[block] || instruction.opcode == Opcode::move;
                prepare_for(instruction, is_hoisted ? early : emitter);
                if (instruction.opcode == Opcode::copy_async && !is_in_run_of_copies) {
                    repeat(marker(Marker::empty_local_load, "dummy load that orders copies"),
                           copy_guard_instructions, emitter);
                }
                if (!is_speculable(instruction.opcode)) {
                    is_in_run_of_copies = instruction.opcode == Opcode::copy_async;
                }
                if (steps_wide_pointer(instruction, program_.blocks[block]) || indexes_bytes(instruction)) {
                    emitter.append(marker(Marker::integer, "add a 64-bit address's carry"));
                }
                emitter.append(std::move(instruction));
            });
            append_to_body(program_.blocks[place_], in_front);
        }
        std::vector<Instruction>& entry = program_.blocks[0].instructions;
        Instruction stack = marker(Marker::query, "read the stack pointer");
        stack.location = declaration().value_or(entry.front().location);
        entry.insert(entry.begin(), std::move(stack));
    }

private:
    static void repeat(const Instruction& instruction, unsigned count, Emitter& emitter) {
        for (; count > 0; --count) {
            emitter.append(instruction);
        }
    }

    static void append_to_body(Block& block, const std::vector<Instruction>& instructions) {
        const std::span<Instruction> body = body_of(block);
        const auto end = block.instructions.begin() + (body.data() + body.size() - block.instructions.data());
        block.instructions.insert(end, instructions.begin(), instructions.end());
    }

    /// Whether the instruction advances a loop's 64-bit pointer by a constant. That takes two instructions,
    /// whereas adding a scaled index takes one.
    bool steps_wide_pointer(const Instruction& instruction, const Block& block) const {
        if (instruction.opcode != Opcode::element_address || !instruction.operands[1].is_immediate() ||
            aliasing_.is_narrow(instruction.operands[0])) {
            return false;
        }
        const auto is_move = [](const Instruction& each) {
            return each.opcode == Opcode::move;
        };
        const auto last = block.instructions.rbegin() + 1;
        return std::any_of(
            last, std::find_if_not(last, block.instructions.rend(), is_move),
            [&](const Instruction& move) { return move.operands[0] == instruction.results[0]; });
    }

    /// An index that needs no scaling is added in two halves too.
    bool indexes_bytes(const Instruction& instruction) const {
        return instruction.opcode == Opcode::element_address && instruction.operands[1].is_register() &&
               instruction.operands[2].bits == 1 && !aliasing_.is_narrow(instruction.operands[0]);
    }

    BlockId outside_loops(BlockId block) const {
        while (block != 0 && flow_.innermost_loop[block]) {
            block = dominators_.parent(block);
        }
        return block;
    }

    /// Where the kernel's first buffer is declared.
    std::optional<LocationId> declaration() const {
        const auto first = std::ranges::find(program_.arrays, Array::Storage::argument, &Array::storage);
        const bool is_known = first != program_.arrays.end() && first->location < program_.locations.size() &&
                              program_.locations[first->location].line != 0;
        return is_known ? std::optional(first->location) : std::nullopt;
    }

    void prepare_for(const Instruction& instruction, Emitter& emitter) {
        const Opcode opcode = instruction.opcode;
        if (opcode == Opcode::local_size || opcode == Opcode::group_count || opcode == Opcode::global_id) {
            emitter.append(marker(Marker::query, "read the launch size"));
        }
        // The hardware has no global id: it costs what a CUDA kernel pays to compute one.
        if (opcode == Opcode::global_id) {
            emitter.append(marker(Marker::query, "read the group id"));
            emitter.append(marker(Marker::multiply, "compute the global id"));
        }
        if (is_constant_operand(instruction) && instruction.attributes.offset % constant_fetch_bytes == 0) {
            emitter.append(marker(Marker::integer, "fetch a constant"));
        }
        for (const Value& operand : instruction.operands) {
            if (operand.kind == Value::Kind::parameter) {
                emit_once(Marker::integer, "fetch the argument " + program_.parameters[operand.bits].name,
                          emitter);
            } else if (operand.is_immediate() && operand.type == Type::pointer &&
                       array_of(operand.bits) < program_.arrays.size()) {
                prepare_array(program_.arrays[array_of(operand.bits)], emitter);
            }
        }
    }

    void prepare_array(const Array& array, Emitter& emitter) {
        if (array.space == Space::local &&
            emit_once(Marker::query, "read where local memory lies", emitter)) {
            repeat(marker(Marker::integer, "compute local memory's address"), local_base_instructions,
                   emitter);
        }
        if (array.space == Space::global) {
            emit_once(Marker::integer, "fetch global memory's descriptor", emitter);
            emit_once(Marker::query, "fetch the address of " + array.name, emitter);
        }
    }

    /// Emits the marker and returns true, unless the last marker with this caption dominates this place.
    bool emit_once(Marker kind, const std::string& text, Emitter& emitter) {
        const auto [last, is_first] = last_places_.try_emplace(text, place_);
        if (!is_first && dominators_.dominates(last->second, place_)) {
            return false;
        }
        last->second = place_;
        emitter.append(marker(kind, text));
        return true;
    }

    Program& program_;
    const Aliasing aliasing_;
    const ControlFlow flow_;
    const Dominators dominators_;
    /// The block that receives the current block's set-up: its nearest dominator outside all loops.
    BlockId place_ = 0;
    /// The block in which each marker was last emitted, keyed by the marker's caption.
    std::map<std::string, BlockId> last_places_;
};

} // namespace

void add_set_up(Program& program, const LoweringOptions& options) {
    SetUp(program, options).run();
}

} // namespace stagesim::sim::lowering
