#include "isa/passes/editing.hpp"
#include "isa/passes/images/expand_images.hpp"
#include "isa/passes/passes.hpp"

#include <algorithm>

namespace stagesim::isa::passes {
namespace {

bool is_compound(const Instruction& instruction) {
    return has_trait(instruction.opcode, Trait::compound);
}

/// The first lanes each move one row with an ordinary access, so every check and the banks see it as one.
void expand_matrix_access(Builder& builder, const Instruction& call) {
    const bool loads = call.opcode == Opcode::matrix_load;
    const std::vector<Value> fragment =
        loads ? call.results : std::vector(call.operands.begin() + 1, call.operands.end());
    std::vector<Value> row(core_row_bytes / size_of(Type::i32));
    std::ranges::generate(row, [&] { return builder.program().add_register(Type::i32); });
    const Attributes exchange{.is_transposed = call.attributes.is_transposed};

    Instruction access = call;
    access.attributes = {.space = call.attributes.space,
                         .alignment = core_row_bytes,
                         .offset = call.attributes.offset,
                         .matrix_lanes = static_cast<std::uint8_t>(fragment.size() * core_rows)};
    if (loads) {
        access.opcode = Opcode::load;
        access.results = row;
        builder.append(std::move(access));
        builder.append({Opcode::matrix_spread, fragment, row, exchange});
    } else {
        builder.append({Opcode::matrix_gather, row, fragment, exchange});
        access.opcode = Opcode::store;
        access.operands.resize(1);
        access.operands.insert(access.operands.end(), row.begin(), row.end());
        builder.append(std::move(access));
    }
}

void expand_compound(Builder& builder, const Instruction& call) {
    if (moves_matrices(call)) {
        expand_matrix_access(builder, call);
    } else {
        expand_image_call(builder, call);
    }
}

} // namespace

void place_local_arrays(Program& program) {
    // A card keeps the first kilobyte for itself.
    constexpr std::uint64_t first_address = 1024;
    if (!has_trait(program, Trait::sees_layout)) {
        return;
    }
    std::uint64_t end = first_address;
    for (Array& array : program.arrays) {
        if (array.space == Space::local && array.storage == Array::Storage::declared) {
            array.skew = first_address + array.local_offset;
            end = std::max(end, array.skew + array.bytes);
        }
    }
    for (Array& array : program.arrays) {
        if (array.storage == Array::Storage::dynamic_local) {
            const std::uint64_t alignment = std::max(array.alignment, widest_alignment);
            array.skew = static_cast<std::uint32_t>((end + alignment - 1) / alignment * alignment);
        }
    }
}

void finish(Program& program) {
    place_local_arrays(program);
    if (has_trait(program, Trait::compound)) {
        // No pass from here on may renumber the registers, which both forms share.
        program.unexpanded_blocks = program.blocks;
        expand_instructions(program, is_compound, expand_compound);
        remove_dead_code(program, UnusedFaults::kept);
        tidy_blocks(program);
    }
    if (std::ranges::any_of(flatten(program), [](const Instruction* each) {
            return family_of(each->opcode) == Family::matrix;
        })) {
        program.required_wavefront_width = warp_lanes;
    }
}

} // namespace stagesim::isa::passes
