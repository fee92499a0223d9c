#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace stagesim::sim::lowering {
namespace {

constexpr unsigned word_bytes = 4;
/// As ptxas decides: an array this small is always worth its selects, and a larger one if it is seldom
/// indexed.
constexpr std::uint64_t words_of_tiny_array = 4;
constexpr std::uint64_t most_words = 32;
constexpr std::uint64_t most_selects = 100;

struct ArrayUse {
    /// The accesses at an index that is not a constant.
    std::uint64_t indexed = 0;
    bool is_indexed_in_loop = false;
    unsigned element_bytes = word_bytes;
    /// Its address is put to a use other than reading or writing one word.
    bool escapes = false;
};

/// An event is the tag of a copy, which a compiler keeps at hand. Other numbers of 64 bits go to memory.
std::set<const Array*> arrays_of_events(const Program& program, const Aliasing& aliasing) {
    std::set<Value> events;
    std::set<const Array*> arrays;
    for (const Instruction* instruction : flatten(program)) {
        if (instruction->opcode == Opcode::group_copy) {
            events.insert(instruction->results.begin(), instruction->results.end());
        } else if (is_plain_store(*instruction) && events.contains(instruction->operands[1])) {
            arrays.insert(aliasing.array(instruction->operands[0]));
        }
    }
    return arrays;
}

std::map<const Array*, ArrayUse> uses_of_private_arrays(const Program& program, const Aliasing& aliasing) {
    const ControlFlow flow(program);
    std::map<const Array*, ArrayUse> uses;
    for (const Array* array : arrays_of_events(program, aliasing)) {
        uses[array].element_bytes = size_of(Type::i64);
    }
    for (const BlockId block : flow.order) {
        for (const Instruction& instruction : program.blocks[block].instructions) {
            const bool moves_number = (is_plain_load(instruction) || is_plain_store(instruction)) &&
                                      !instruction.guard && component_count(instruction) == 1 &&
                                      instruction.attributes.alignment >= word_bytes;
            for (const Value& operand : instruction.operands) {
                const Array* array = operand.type == Type::pointer ? aliasing.array(operand) : nullptr;
                if (array == nullptr || array->space != Space::private_memory) {
                    continue;
                }
                ArrayUse& use = uses[array];
                const bool moves_word = moves_number && access_bytes(instruction) == use.element_bytes;
                if (moves_word && operand.is_register()) {
                    ++use.indexed;
                    use.is_indexed_in_loop = use.is_indexed_in_loop || flow.innermost_loop[block];
                }
                const bool is_fixed_access = is_access(instruction) && operand.is_immediate() &&
                                             &operand == instruction.operands.data();
                use.escapes = use.escapes || !(moves_word || is_fixed_access ||
                                               instruction.opcode == Opcode::element_address);
            }
        }
    }
    return uses;
}

bool is_worth_selects(const Array& array, const ArrayUse& use) {
    const std::uint64_t words = array.bytes / use.element_bytes;
    const bool is_seldom_indexed =
        !use.is_indexed_in_loop && words <= most_words && words * use.indexed <= most_selects;
    return !use.escapes && use.indexed > 0 && words > 0 &&
           (words <= words_of_tiny_array || is_seldom_indexed);
}

/// The bytes from the start of its array to where the pointer leads.
Value offset_in_array(const Value& pointer, const std::map<Value, Instruction>& addresses, Emitter& emitter) {
    if (pointer.is_immediate()) {
        return Value::i32(offset_of(pointer.bits));
    }
    const std::vector<Value>& operands = addresses.at(pointer).operands;
    const Value index = emitter.emit(Opcode::resize_signed, Type::i32, {operands[1]});
    return emitter.binary(Opcode::add, offset_in_array(operands[0], addresses, emitter),
                          emitter.binary(Opcode::multiply, index, signed_value(operands[2])));
}

/// Replaces one access by an access to every word, of which selects keep the right one.
void visit_every_word(Program& program, const Instruction& access, ArrayId array, Value offset,
                      Emitter& emitter) {
    const Type type = component_type(access);
    const auto bytes = static_cast<std::uint32_t>(access_bytes(access));
    Value chosen;
    for (std::int64_t start = 0; start + bytes <= static_cast<std::int64_t>(program.arrays[array].bytes);
         start += bytes) {
        const Attributes attributes{.space = Space::private_memory, .alignment = bytes};
        const Value address = Value::address(array, start);
        const Value word = program.add_register(type);
        emitter.append({Opcode::load, {word}, {address}, attributes});
        const Value is_meant =
            emitter.compare(Opcode::equal, offset, Value::i32(start - access.attributes.offset));
        if (access.opcode == Opcode::store) {
            emitter.append({Opcode::store,
                            {},
                            {address, emitter.select(is_meant, access.operands[1], word)},
                            attributes});
        } else {
            chosen = start == 0 ? word : emitter.select(is_meant, word, chosen);
        }
    }
    if (access.opcode == Opcode::load) {
        emitter.assign(access.results[0], chosen);
    }
}

} // namespace

void index_small_arrays(Program& program, const LoweringOptions& options) {
    if (std::ranges::count(program.arrays, Space::private_memory, &Array::space) == 0) {
        return;
    }
    const Aliasing aliasing(program, options);
    const std::map<const Array*, ArrayUse> uses = uses_of_private_arrays(program, aliasing);
    std::map<Value, Instruction> addresses;
    bool has_changed = false;
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        const bool takes_address = is_access(instruction) || instruction.opcode == Opcode::element_address;
        const Array* array = takes_address ? aliasing.array(instruction.operands[0]) : nullptr;
        const bool is_chosen = uses.contains(array) && is_worth_selects(*array, uses.at(array));
        if (is_chosen && is_access(instruction) && instruction.operands[0].is_register()) {
            const Value offset = offset_in_array(instruction.operands[0], addresses, emitter);
            visit_every_word(program, instruction, array - program.arrays.data(), offset, emitter);
            has_changed = true;
            return;
        }
        if (is_chosen && instruction.opcode == Opcode::element_address) {
            addresses.emplace(instruction.results[0], instruction);
        }
        emitter.append(std::move(instruction));
    });
    if (has_changed) {
        simplify(program);
        promote_private_arrays(program, options);
    }
}

} // namespace stagesim::sim::lowering
