#include "isa/frontends/ptx/instructions.hpp"

namespace stagesim::isa::ptx {
namespace {

constexpr std::uint32_t bulk_alignment = 16;

/// What the qualifiers of a bulk copy say.
struct BulkCopy {
    Attributes attributes;
    /// It signals an mbarrier. Otherwise it joins a bulk group.
    bool goes_to_shared = false;
};

BulkCopy take_bulk_copy(Translation& instruction) {
    using enum Operation;
    const Space to = instruction.require(instruction.take_space(), "a destination space");
    const Space from = instruction.require(instruction.take_space(), "a source space");
    BulkCopy copy{{.space = to, .alignment = bulk_alignment},
                  to == Space::local && instruction.take("mbarrier::complete_tx::bytes")};
    if (!copy.goes_to_shared &&
        (to != Space::global || from != Space::local || !instruction.take("bulk_group"))) {
        instruction.fail("must copy to .shared with .mbarrier::complete_tx::bytes, or from there to .global "
                         "with .bulk_group");
    }
    if (instruction.take("reduce")) {
        instruction.skip({"noftz"});
        copy.attributes.reduces = true;
        copy.attributes.operation = instruction.require(instruction.take<Operation>({{"add", add},
                                                                                     {"min", minimum_signed},
                                                                                     {"max", maximum_signed},
                                                                                     {"inc", increment_wrap},
                                                                                     {"dec", decrement_wrap},
                                                                                     {"and", bit_and},
                                                                                     {"or", bit_or},
                                                                                     {"xor", bit_xor}}),
                                                        "an operation");
    }
    return copy;
}

/// The mask is an operand of 16 bits.
Value ranks_of_multicast(Translation& instruction, std::size_t position) {
    return instruction.convert(instruction.source(position, Type::i16), Type::i32);
}

void copy_bytes(Translation& instruction) {
    BulkCopy copy = take_bulk_copy(instruction);
    if (copy.attributes.reduces) {
        const std::optional<NumberFormat> bits =
            instruction.take<NumberFormat>({{"b32", NumberFormat::u32}, {"b64", NumberFormat::u64}});
        copy.attributes.number = instruction.require(bits ? bits : instruction.take_format(), "a type");
    }
    std::vector<Value> operands{instruction.address(0), instruction.address(1),
                                instruction.source(2, Type::i32)};
    if (copy.goes_to_shared) {
        operands.push_back(instruction.address(3));
    }
    if (copy.goes_to_shared && instruction.take("multicast::cluster")) {
        operands.push_back(ranks_of_multicast(instruction, 4));
    }
    instruction.append(Opcode::bulk_copy, {}, operands, copy.attributes);
}

/// The address of the map, and as many coordinates as the qualifiers ask for.
std::pair<Value, std::vector<Value>> take_box(Translation& instruction, std::size_t position) {
    instruction.skip({"tile"});
    const auto dimensions =
        instruction.take<std::size_t>({{"1d", 1}, {"2d", 2}, {"3d", 3}, {"4d", 4}, {"5d", 5}});
    auto box = instruction.tensor_address(position);
    if (box.second.size() != dimensions) {
        instruction.fail("needs a coordinate for each of its dimensions");
    }
    return box;
}

void copy_box(Translation& instruction) {
    const BulkCopy copy = take_bulk_copy(instruction);
    if (copy.goes_to_shared && copy.attributes.reduces) {
        instruction.fail("can reduce only into .global");
    }
    const auto [map, coordinates] = take_box(instruction, copy.goes_to_shared ? 1 : 0);
    std::vector<Value> operands;
    if (copy.goes_to_shared) {
        const Value ranks =
            instruction.take("multicast::cluster") ? ranks_of_multicast(instruction, 3) : Value::i32(0);
        operands = {instruction.address(0), map, instruction.address(2), ranks};
    } else {
        operands = {map, instruction.address(1)};
    }
    operands.insert(operands.end(), coordinates.begin(), coordinates.end());
    instruction.append(copy.goes_to_shared ? Opcode::tensor_load : Opcode::tensor_store, {}, operands,
                       copy.attributes);
}

void prefetch_in_bulk(Translation& instruction) {
    instruction.skip({"L2", "global"});
    if (instruction.take("tensor")) {
        take_box(instruction, 0);
    } else {
        instruction.append(Opcode::prefetch, {}, {instruction.address(0), instruction.source(1, Type::i64)},
                           {.space = Space::global});
    }
}

} // namespace

void translate_bulk(Translation& instruction) {
    instruction.skip_cache_hints();
    if (instruction.take("commit_group")) {
        instruction.append(Opcode::bulk_commit, {}, {});
    } else if (instruction.take("wait_group")) {
        const Opcode wait = instruction.take("read") ? Opcode::bulk_wait_read : Opcode::bulk_wait;
        instruction.append(wait, {}, {instruction.source(0, Type::i32)});
    } else if (instruction.take("prefetch")) {
        prefetch_in_bulk(instruction);
    } else if (instruction.take("tensor")) {
        copy_box(instruction);
    } else {
        copy_bytes(instruction);
    }
}

} // namespace stagesim::isa::ptx
