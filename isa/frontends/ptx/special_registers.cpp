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

} // namespace

std::optional<Value> read_special_register(Translation& instruction, std::string_view name) {
    static const std::map<std::string_view, Opcode> vectors{{"%tid", Opcode::local_id},
                                                            {"%ntid", Opcode::local_size},
                                                            {"%ctaid", Opcode::group_id},
                                                            {"%nctaid", Opcode::group_count}};
    static const std::map<std::string_view, Opcode> scalars{{"%laneid", Opcode::lane_id},
                                                            {"%warpid", Opcode::wavefront_id}};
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
    return instruction.emit(vector->second, Type::i32, {},
                            {.dimension = static_cast<std::uint8_t>(name.back() - 'x')});
}

} // namespace stagesim::isa::ptx
