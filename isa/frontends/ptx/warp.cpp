#include "isa/frontends/ptx/instructions.hpp"

#include <array>
#include <bit>

namespace stagesim::isa::ptx {
namespace {

constexpr std::uint32_t last_lane = 31;
/// The third source of `shfl` holds a bound for the source lane and, from this bit, a mask of segments.
constexpr unsigned segment_mask_shift = 8;

void require_sync(Translation& instruction) {
    if (!instruction.take("sync")) {
        instruction.fail("needs .sync and a mask on sm_70 and later");
    }
}

/// The segment width, if the control word describes equal segments as `__shfl_sync` and its variants do.
std::optional<std::uint32_t> segment_width(Opcode opcode, Value control) {
    const std::uint32_t within_segment = ~(control.bits >> segment_mask_shift) & last_lane;
    const std::uint32_t usual_bound = opcode == Opcode::shuffle_up ? 0 : within_segment;
    const std::uint32_t width = within_segment + 1;
    const bool is_usual = control.is_immediate() && std::has_single_bit(width) &&
                          (control.bits & within_segment) == usual_bound;
    return is_usual ? std::optional(width) : std::nullopt;
}

/// For an arbitrary control word: the lane that a shuffle reads, and whether the requested lane was within
/// bounds.
std::pair<Value, Value> source_lane(Emitter& emitter, Opcode opcode, Value distance, Value control) {
    using enum Opcode;
    const Value lanes = Value::i32(last_lane);
    const Value lane = emitter.emit(lane_id, Type::i32, {});
    const Value segments = emitter.compute(shift_right_unsigned, {control, Value::i32(segment_mask_shift)});
    const Value within_segment =
        emitter.compute(bit_xor, {emitter.compute(bit_and, {segments, lanes}), lanes});
    const auto in_own_segment = [&](Value position) {
        return emitter.compute(bit_or, {emitter.compute(bit_and, {lane, segments}),
                                        emitter.compute(bit_and, {position, within_segment})});
    };
    const Value bound = in_own_segment(control);
    const Opcode towards = opcode == shuffle_up ? subtract : add;
    const Value asked = opcode == shuffle_index
                            ? in_own_segment(distance)
                            : emitter.compute(opcode == shuffle_xor ? bit_xor : towards, {lane, distance});
    const Value is_inside = opcode == shuffle_up ? emitter.compare(less_equal_signed, bound, asked)
                                                 : emitter.compare(less_equal_signed, asked, bound);
    return {emitter.compute(select, {is_inside, asked, lane}), is_inside};
}

void shuffle(Translation& instruction) {
    using enum Opcode;
    require_sync(instruction);
    instruction.skip({"b32"});
    const Opcode opcode = instruction.require(
        instruction.take<Opcode>(
            {{"idx", shuffle_index}, {"up", shuffle_up}, {"down", shuffle_down}, {"bfly", shuffle_xor}}),
        "a mode");
    const auto [shuffled, inside] = instruction.result_pair(0);
    const Value value = instruction.source(1, Type::i32);
    const Value asked = instruction.source(2, Type::i32);
    const Value distance = asked.is_immediate()
                               ? Value::i32(asked.bits & last_lane)
                               : instruction.compute(bit_and, {asked, Value::i32(last_lane)});
    const Value control = instruction.source(3, Type::i32);
    const Value mask = instruction.lane_mask(4);
    std::vector<Value> results{instruction.target(shuffled, {Type::i32})};
    if (const auto width = segment_width(opcode, control)) {
        if (!is_sink(inside)) {
            results.push_back(instruction.target(inside, {Type::predicate}));
        }
        instruction.append(opcode, results, {mask, value, distance, Value::i32(*width)});
    } else {
        const auto [lane, is_inside] = source_lane(instruction, opcode, distance, control);
        instruction.append(shuffle_index, results, {mask, value, lane, Value::i32(last_lane + 1)});
        instruction.write(inside, is_inside);
    }
}

void vote(Translation& instruction) {
    require_sync(instruction);
    instruction.take_type();
    const std::vector<Value> operands{instruction.lane_mask(2), instruction.source(1, Type::predicate)};
    if (instruction.take("ballot")) {
        instruction.append(Opcode::ballot, {instruction.result(0, Type::i32)}, operands);
    } else if (instruction.take("uni")) {
        instruction.append(Opcode::equal, {instruction.result(0, Type::predicate)},
                           {instruction.compute(Opcode::vote_any, operands),
                            instruction.compute(Opcode::vote_all, operands)});
    } else {
        const auto opcode = instruction.take<Opcode>({{"any", Opcode::vote_any}, {"all", Opcode::vote_all}});
        instruction.append(instruction.require(opcode, "a mode"), {instruction.result(0, Type::predicate)},
                           operands);
    }
}

/// The lanes of the mask that have not left the kernel.
Value living_lanes(Emitter& emitter, Value mask) {
    return emitter.emit(Opcode::ballot, Type::i32, {mask, Value::predicate(true)});
}

void match(Translation& instruction) {
    require_sync(instruction);
    const Value value = instruction.source(1, instruction.take_integer_type().type);
    const Value mask = instruction.lane_mask(2);
    const Value peers = instruction.emit(Opcode::match_any, Type::i32, {mask, value});
    if (!instruction.require(instruction.take<bool>({{"all", true}, {"any", false}}), "a mode")) {
        instruction.write(instruction.operand(0), peers);
        return;
    }
    const auto [lanes, agreed] = instruction.result_pair(0);
    const Value all_agree = instruction.compare(Opcode::equal, peers, living_lanes(instruction, mask));
    instruction.write(lanes, instruction.compute(Opcode::select, {all_agree, peers, Value::i32(0)}));
    instruction.write(agreed, all_agree);
}

void reduce_across_warp(Translation& instruction) {
    require_sync(instruction);
    const DataType type = instruction.take_integer_type();
    const Operation operation = take_operation(instruction, type);
    if (operation == Operation::increment_wrap || operation == Operation::decrement_wrap) {
        instruction.fail("is not supported");
    }
    instruction.append(Opcode::wavefront_reduce, {instruction.result(0, type.type)},
                       {instruction.lane_mask(2), instruction.source(1, type.type)},
                       {.operation = operation});
}

void elect(Translation& instruction) {
    require_sync(instruction);
    const auto [lane, is_elected] = instruction.result_pair(0);
    const Value leader =
        instruction.compute(Opcode::trailing_zeros, {living_lanes(instruction, instruction.lane_mask(1))});
    instruction.write(is_elected, instruction.compare(Opcode::equal, leader,
                                                      instruction.emit(Opcode::lane_id, Type::i32, {})));
    instruction.write(lane, leader);
}

void read_active_mask(Translation& instruction) {
    instruction.skip({"b32"});
    instruction.append(Opcode::active_mask, {instruction.result(0, Type::i32)}, {});
}

} // namespace

RuleTable warp_rules() {
    static constexpr auto rules = std::to_array<Rule>({
        {"shfl", shuffle, Guarding::by_branch},
        {"vote", vote, Guarding::by_branch},
        {"match", match, Guarding::by_branch},
        {"redux", reduce_across_warp, Guarding::by_branch},
        {"elect", elect, Guarding::by_branch},
        {"activemask", read_active_mask, Guarding::by_branch},
    });
    return rules;
}

} // namespace stagesim::isa::ptx
