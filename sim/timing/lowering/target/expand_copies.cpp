#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"
#include "sim/timing/lowering/target/passes.hpp"

#include <algorithm>
#include <utility>

namespace stagesim::sim::lowering {
namespace {

constexpr unsigned widest_item_copy = 16;
constexpr unsigned word_bytes = 4;

/// Rewrites the program, allowing an instruction to be replaced by code that contains a loop.
class CopyExpander {
public:
    CopyExpander(Program& program, const LoweringOptions& options)
        : program_(program), options_(options), aliasing_(program, options) {}

    /// `replace` emits an instruction's replacement, or returns false to keep the instruction.
    template <class Replace>
    void run(Replace replace) {
        bool has_changed = false;
        for (BlockId id = program_.blocks.size(); id-- > 0;) {
            block_ = id;
            const std::vector<BlockId> successors = program_.blocks[id].successors;
            for (Instruction& instruction : std::exchange(program_.blocks[id].instructions, {})) {
                location_ = instruction.location;
                if (replace(instruction)) {
                    has_changed = true;
                } else {
                    out().append(std::move(instruction));
                }
            }
            program_.blocks[block_].successors = successors;
        }
        if (has_changed) {
            simplify(program_);
            infer_spaces(program_);
        }
    }

    bool starts_item_copies(const Instruction& copy) const {
        const unsigned bytes = copy.attributes.element_bytes;
        return copy.opcode == Opcode::group_copy && aliasing_.space(copy.operands[0]) == Space::local &&
               std::has_single_bit(bytes) && bytes >= word_bytes && bytes <= widest_item_copy;
    }

    bool expand_group_instruction(const Instruction& instruction, bool uses_item_copies) {
        switch (instruction.opcode) {
        case Opcode::group_copy:
            expand_group_copy(instruction, uses_item_copies && starts_item_copies(instruction));
            return true;
        case Opcode::wait_events:
        case Opcode::wait_event_list:
            if (uses_item_copies) {
                out().append({Opcode::copy_commit});
                out().append({Opcode::copy_wait, {}, {Value::i32(0)}});
            }
            out().append({Opcode::barrier, {}, {Value::i32(all_fences)}});
            return true;
        default:
            // OpenCL libraries that implement copies as loops make `prefetch` do nothing, so it is dropped.
            return instruction.opcode == Opcode::prefetch && program_.rules == Rules::opencl;
        }
    }

    bool expand_item_instruction(const Instruction& instruction) {
        if (instruction.opcode == Opcode::copy_async) {
            expand_item_copy(instruction);
            return true;
        }
        return instruction.opcode == Opcode::copy_commit || instruction.opcode == Opcode::copy_wait;
    }

private:
    Emitter out() { return {program_, program_.blocks[block_].instructions, location_}; }

    template <class Body>
    void loop(Value first, Value end, Value step, Body body) {
        const BlockId top = program_.blocks.size();
        program_.blocks.resize(top + 2);
        const Value index = program_.add_register(first.type);
        const auto test = [&] {
            out().append({Opcode::branch, {}, {out().compare(Opcode::less_unsigned, index, end)}});
            program_.blocks[block_].successors = {top, top + 1};
        };
        out().assign(index, first);
        test();
        block_ = top;
        body(index);
        out().assign(index, out().binary(Opcode::add, index, step));
        test();
        block_ = top + 1;
    }

    /// Emits the loads and stores for one element. Lanes where `reads` is false store zeros.
    void move_element(Value to, Value from, unsigned bytes, std::optional<Value> reads,
                      std::optional<Value> writes) {
        constexpr std::array types{Type::i8, Type::i16, Type::i32};
        const unsigned alignment = std::min(1U << std::countr_zero(bytes), widest_item_copy);
        const Type type = types[std::countr_zero(std::min(alignment, word_bytes))];
        std::vector<Instruction> stores;
        for (unsigned offset = 0; offset < bytes; offset += alignment) {
            const Attributes attributes{.alignment = alignment, .offset = offset};
            std::vector<Value> values(alignment / size_of(type));
            std::ranges::generate(values, [&] { return program_.add_register(type); });
            out().append({Opcode::load, values, {from}, attributes, location_, reads});
            Instruction& store =
                stores.emplace_back(Instruction{Opcode::store, {}, {to}, attributes, location_, writes});
            for (const Value& value : values) {
                store.operands.push_back(reads ? out().select(*reads, value, Value::immediate(type, 0))
                                               : value);
            }
        }
        for (Instruction& store : stores) {
            out().append(std::move(store));
        }
    }

    /// With `Acks::manual`, the expanded copy waits for its own writes, since the kernel's author cannot.
    void acknowledge() {
        if (options_.has_manual_acks && options_.local_is_global) {
            out().append({Opcode::wait_ack});
        }
    }

    Value query(Opcode opcode, std::uint8_t dimension) {
        const Value value = program_.add_register(Type::i32);
        out().append({opcode, {value}, {}, {.dimension = dimension}});
        return value;
    }

    void expand_group_copy(const Instruction& copy, bool is_asynchronous) {
        Value item = Value::i32(0);
        Value items = Value::i32(1);
        for (std::uint8_t dimension = 0; dimension < 3; ++dimension) {
            item = out().binary(Opcode::add, item,
                                out().binary(Opcode::multiply, query(Opcode::local_id, dimension), items));
            items = out().binary(Opcode::multiply, items, query(Opcode::local_size, dimension));
        }
        const unsigned bytes = copy.attributes.element_bytes;
        // One side is local memory, so the count and the indices fit 32 bits.
        loop(item, out().convert(copy.operands[2], Type::i32), items, [&](Value index) {
            const auto element = [&](Value base, Value stride) {
                const Value position =
                    out().binary(Opcode::multiply, index, out().convert(stride, Type::i32));
                return out().element_address(base, position, bytes);
            };
            const Value to = element(copy.operands[0], copy.operands[3]);
            const Value from = element(copy.operands[1], copy.operands[4]);
            if (is_asynchronous) {
                const Attributes attributes{
                    .space = Space::local, .alignment = bytes, .element_bytes = bytes};
                out().append({Opcode::copy_async, {}, {to, from, Value::i32(bytes)}, attributes});
            } else {
                move_element(to, from, bytes, std::nullopt, std::nullopt);
            }
        });
        acknowledge();
        out().assign(copy.results[0], Value::i64(1));
    }

    void expand_item_copy(const Instruction& copy) {
        const Value to = copy.operands[0];
        const Value from = copy.operands[1];
        const Value size = copy.operands[2];
        const Value whole = Value::i32(copy.attributes.element_bytes);
        const Value runs = copy.guard.value_or(Value::predicate(true));
        const Value is_whole = out().compare(Opcode::less_equal_unsigned, whole, size);
        move_element(to, from, copy.attributes.element_bytes, out().binary(Opcode::bit_and, runs, is_whole),
                     runs);
        const Value loose_bytes =
            out().select(runs, out().select(is_whole, Value::i32(0), size), Value::i32(0));
        if (size != whole) {
            loop(Value::i32(0), loose_bytes, Value::i32(1), [&](Value index) {
                const Value byte = out().element_address(to, index, 1);
                move_element(byte, out().element_address(from, index, 1), 1, std::nullopt, std::nullopt);
            });
        }
        acknowledge();
    }

    Program& program_;
    const LoweringOptions& options_;
    const Aliasing aliasing_;
    BlockId block_ = 0;
    LocationId location_ = 0;
};

} // namespace

void group_copies_to_loops(Program& program, const LoweringOptions& options) {
    CopyExpander expander(program, options);
    expander.run([&](const Instruction& instruction) {
        return expander.expand_group_instruction(instruction, false);
    });
}

void group_copies_to_item_copies(Program& program, const LoweringOptions& options) {
    CopyExpander expander(program, options);
    const bool uses_item_copies = std::ranges::any_of(flatten(program), [&](const Instruction* instruction) {
        return expander.starts_item_copies(*instruction);
    });
    expander.run([&](const Instruction& instruction) {
        return expander.expand_group_instruction(instruction, uses_item_copies);
    });
}

void item_copies_to_loads(Program& program, const LoweringOptions& options) {
    CopyExpander expander(program, options);
    expander.run(
        [&](const Instruction& instruction) { return expander.expand_item_instruction(instruction); });
}

} // namespace stagesim::sim::lowering
