#include "isa/frontends/dsl/conversion.hpp"
#include "isa/frontends/dsl/operation.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <fmt/format.h>
#include <numeric>

namespace stagesim::dsl::detail {
namespace {

void check_declaration(const Recording& recording, const ArrayDeclaration& declaration) {
    constexpr auto largest = static_cast<double>(isa::largest_array);
    double bytes = declaration.element.bytes;
    for (const std::int64_t extent : declaration.shape) {
        bytes *= static_cast<double>(extent);
        if (extent <= 0 || bytes > largest) {
            recording.fail(
                fmt::format("array '{}' cannot have an extent of {}. Give it a positive size that a "
                            "device could hold.",
                            declaration.name, extent));
        }
    }
    if (declaration.alignment && !std::has_single_bit(*declaration.alignment)) {
        recording.fail(fmt::format("array '{}' cannot be aligned to {} bytes. Give it a power of two.",
                                   declaration.name, *declaration.alignment));
    }
    const auto& arrays = recording.program.arrays;
    if (declaration.is_sized_by_launch &&
        std::ranges::count(arrays, isa::Array::Storage::dynamic_local, &isa::Array::storage) > 0) {
        recording.fail("the launch sizes only one local array. Reach the second as a part of the first, with "
                       "pointer_cast<T>(first + offset), or make it a Local<T> parameter.");
    }
}

/// A private array ends with its block, and in a loop it is new in each pass.
void begin_lifetime(Recording& recording, isa::Value address) {
    recording.program.arrays.back().lexical_scope = recording.open_blocks.back();
    const auto is_loop = [&](unsigned block) {
        return recording.blocks[block].is_loop;
    };
    if (std::ranges::any_of(recording.open_blocks, is_loop)) {
        recording.append(isa::Instruction{isa::Opcode::declare, {}, {address}});
        recording.end_statement();
    }
}

void lay_out_local_arrays(isa::Program& program) {
    std::vector<isa::ArrayId> declared;
    for (isa::ArrayId id = 0; id < program.arrays.size(); ++id) {
        const isa::Array& array = program.arrays[id];
        if (array.space == isa::Space::local && array.storage == isa::Array::Storage::declared) {
            declared.push_back(id);
        }
    }
    isa::lay_out_in_order(program, declared);
}

} // namespace

Handle declare_array(const ArrayDeclaration& declaration, Where where) {
    Operation operation(Inputs{}, where);
    check_declaration(operation.recording, declaration);
    isa::Array array{.name = std::string(declaration.name),
                     .space = static_cast<isa::Space>(declaration.space),
                     .element = element_type(declaration.element),
                     .shape = {declaration.shape.begin(), declaration.shape.end()},
                     .alignment = std::max(declaration.element.alignment,
                                           declaration.alignment.value_or(isa::widest_alignment)),
                     .is_read_only = declaration.element.is_const,
                     .location = operation.recording.builder.location(),
                     .is_packed = declaration.alignment && declaration.space != Space::private_memory};
    array.bytes = std::accumulate(array.shape.begin(), array.shape.end(), std::uint64_t{array.element.bytes},
                                  std::multiplies());
    if (declaration.is_sized_by_launch) {
        array.storage = isa::Array::Storage::dynamic_local;
        array.shape = {0};
        array.bytes = 0;
    }
    if (declaration.initial != nullptr) {
        array.initial.resize(array.bytes);
        std::memcpy(array.initial.data(), declaration.initial, array.bytes);
    }
    if (isa::is_in_device_memory(array) && !array.element.fields.empty()) {
        array.as_parameter = isa::parameter_for(array);
        array.is_set_by_host = array.space == isa::Space::constant && declaration.initial == nullptr;
    }
    const isa::Value address = operation.recording.builder.add_array(std::move(array));
    if (declaration.space == Space::private_memory) {
        begin_lifetime(operation.recording, address);
        operation.begin = operation.recording.tape.size();
    } else if (declaration.space == Space::local) {
        lay_out_local_arrays(operation.recording.program);
    }
    return operation.result({Scalar::pointer}, {address});
}

} // namespace stagesim::dsl::detail
