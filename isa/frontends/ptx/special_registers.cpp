#include "isa/frontends/ptx/instructions.hpp"

#include <map>

namespace stagesim::isa::ptx {
namespace {

/// `%lanemask_lt` and the like: a bit pattern, shifted left by the lane's number and perhaps inverted.
struct LaneMask {
    std::int32_t pattern;
    bool is_inverted;
};

Value read_lane_mask(Emitter& emitter, LaneMask mask) {
    const Value lane = emitter.emit(Opcode::lane_id, Type::i32, {});
    const Value moved = emitter.compute(Opcode::shift_left, {Value::i32(mask.pattern), lane});
    return mask.is_inverted ? emitter.compute(Opcode::bit_xor, {moved, Value::i32(-1)}) : moved;
}

/// nvcc's grid barrier finds its counter at the address in two registers that the driver sets.
Value read_grid_workspace(Translation& instruction, bool is_upper_half) {
    constexpr unsigned words = 2;
    const Value counter = instruction.builder().grid_barrier_counter();
    Array& workspace = instruction.builder().program().arrays[array_of(counter.bits)];
    workspace.shape = {words};
    workspace.bytes = words * size_of(Type::i32);
    const Value address = instruction.convert(counter, Type::i64);
    const Value shift = Value::i64(is_upper_half ? bits_of(Type::i32) : 0);
    return instruction.convert(instruction.compute(Opcode::shift_right_unsigned, {address, shift}),
                               Type::i32);
}

Value read_blocks_of_cluster(Emitter& emitter) {
    const auto along = [&](std::uint8_t dimension) {
        return emitter.emit(Opcode::cluster_size, Type::i32, {}, {.dimension = dimension});
    };
    return emitter.compute(Opcode::multiply,
                           {emitter.compute(Opcode::multiply, {along(0), along(1)}), along(2)});
}

/// A register with the components x, y and z: a query, which may be divided by the cluster's size.
struct VectorRegister {
    Opcode query;
    std::optional<Opcode> division{};
};

} // namespace

std::optional<Value> read_special_register(Translation& instruction, std::string_view name) {
    static const std::map<std::string_view, VectorRegister> vectors{
        {"%tid", {Opcode::local_id}},
        {"%ntid", {Opcode::local_size}},
        {"%ctaid", {Opcode::group_id}},
        {"%nctaid", {Opcode::group_count}},
        {"%clusterid", {Opcode::cluster_id}},
        {"%nclusterid", {Opcode::group_count, Opcode::divide_unsigned}},
        {"%cluster_ctaid", {Opcode::group_id, Opcode::remainder_unsigned}},
        {"%cluster_nctaid", {Opcode::cluster_size}}};
    static const std::map<std::string_view, Opcode> scalars{{"%laneid", Opcode::lane_id},
                                                            {"%warpid", Opcode::wavefront_id},
                                                            {"%cluster_ctarank", Opcode::cluster_rank}};
    static const std::map<std::string_view, LaneMask> masks{{"%lanemask_eq", {1, false}},
                                                            {"%lanemask_ge", {-1, false}},
                                                            {"%lanemask_gt", {-2, false}},
                                                            {"%lanemask_lt", {-1, true}},
                                                            {"%lanemask_le", {-2, true}}};
    if (name == "%clock64" || name == "%globaltimer") {
        return instruction.read_clock();
    }
    if (name == "%clock") {
        return instruction.convert(instruction.read_clock(), Type::i32);
    }
    if (name == "%envreg1" || name == "%envreg2") {
        return read_grid_workspace(instruction, name == "%envreg1");
    }
    if (name == "%cluster_nctarank") {
        return read_blocks_of_cluster(instruction);
    }
    if (name == "%is_explicit_cluster") {
        return instruction.compare(Opcode::not_equal, read_blocks_of_cluster(instruction), Value::i32(1));
    }
    if (const auto scalar = scalars.find(name); scalar != scalars.end()) {
        return instruction.emit(scalar->second, Type::i32, {});
    }
    if (const auto mask = masks.find(name); mask != masks.end()) {
        return read_lane_mask(instruction, mask->second);
    }
    const auto vector = vectors.find(name.substr(0, name.find('.')));
    const bool has_component = name.ends_with(".x") || name.ends_with(".y") || name.ends_with(".z");
    if (vector == vectors.end() || !has_component) {
        return std::nullopt;
    }
    const Attributes component{.dimension = static_cast<std::uint8_t>(name.back() - 'x')};
    const auto& [query, division] = vector->second;
    const Value value = instruction.emit(query, Type::i32, {}, component);
    return division ? instruction.compute(*division, {value, instruction.emit(Opcode::cluster_size, Type::i32,
                                                                              {}, component)})
                    : value;
}

} // namespace stagesim::isa::ptx
