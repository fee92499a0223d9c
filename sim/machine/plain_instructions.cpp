#include "isa/program/evaluate.hpp"
#include "sim/machine/instructions.hpp"

#include <fmt/format.h>

namespace stagesim::sim::machine {
namespace {

void check_divisor(WorkGroup& group, const Wavefront& wavefront, const decoding::Decoded& operation,
                   LaneMask lanes) {
    const decoding::Slot divisor = operation.operands[1];
    LaneMask zero = 0;
    if (divisor.is_wide) {
        for (const unsigned lane : EachLane(lanes)) {
            zero |= wavefront.registers.wide(divisor)[lane] == 0 ? lane_bit(lane) : 0;
        }
    } else {
        zero = lanes &
               ~group.tools.lanes_unequal_to(wavefront.registers.narrow(divisor), 0, group.code.padded_lanes);
    }
    // An unwritten divisor only happens to be zero here.
    zero &= ~wavefront.taints.lanes(divisor);
    if (zero == 0) {
        return;
    }
    const auto describe = [&] {
        return checks::Description{
            fmt::format("{} divides by zero", group.item_name(wavefront.first_item + first_lane(zero))),
            "An integer division or remainder by zero has no defined result. Test the divisor first."};
    };
    group.log.add(checks::Kind::division_by_zero, {operation.index, "division"}, describe,
                  std::popcount(zero));
}

void execute_pure(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation,
                  LaneMask lanes) {
    if (operation.checks_divisor) {
        check_divisor(group, wavefront, operation, lanes);
    }
    if (wavefront.taints.any()) {
        wavefront.taints.propagate(operation, wavefront.registers, lanes);
    }
    if (operation.loop != nullptr) {
        group.charge(wavefront, lanes, operation.calls_library ? 1 : 0);
        compute_and_blend(group, wavefront, operation, lanes);
        return;
    }
    for (const unsigned lane : EachLane(lanes)) {
        std::array<std::uint64_t, 3> operands{};
        for (std::size_t position = 0; position < operation.operands.size(); ++position) {
            operands[position] = wavefront.registers.get(operation.operands[position], lane);
        }
        wavefront.registers.set(operation.result, lane, isa::evaluate(*operation.instruction, operands));
    }
}

/// The part of a query's answer that all lanes share.
std::uint64_t uniform_answer(const WorkGroup& group, const Wavefront& wavefront,
                             const isa::Instruction& query, LaneMask lanes) {
    const Launch& launch = group.subject.invocation.launch;
    const unsigned dimension = query.attributes.dimension;
    const unsigned pack_size = dimension == 0 ? group.attempt.pack_size : 1;
    switch (query.opcode) {
    case isa::Opcode::group_id:
        return group.id[dimension] * pack_size;
    case isa::Opcode::global_id:
        return group.id[dimension] * launch.local[dimension];
    case isa::Opcode::local_size:
        return launch.local[dimension] / pack_size;
    case isa::Opcode::group_count:
        return launch.global[dimension] / launch.local[dimension] * pack_size;
    case isa::Opcode::global_size:
        return launch.global[dimension];
    case isa::Opcode::work_dimensions: {
        const unsigned in_plane = launch.global.y > 1 ? 2 : 1;
        return std::max(launch.dimensions, launch.global.z > 1 ? 3 : in_plane);
    }
    case isa::Opcode::wavefront_id:
        return wavefront.number;
    case isa::Opcode::wavefront_size:
        return group.attempt.wavefront_width;
    case isa::Opcode::active_mask:
        return lanes;
    default:
        return 0;
    }
}

/// The part of a query's answer that differs by lane.
const std::uint32_t* lane_answers(const Wavefront& wavefront, const isa::Instruction& query) {
    static constexpr std::array<std::uint32_t, most_lanes> zeros{};
    static constexpr auto lane_numbers = [] {
        std::array<std::uint32_t, most_lanes> numbers{};
        for (unsigned lane = 0; lane < most_lanes; ++lane) {
            numbers[lane] = lane;
        }
        return numbers;
    }();
    if (query.attributes.dimension == 0 && query.opcode == isa::Opcode::group_id) {
        return wavefront.members.data();
    }
    if (query.attributes.dimension == 0 && query.opcode == isa::Opcode::local_id) {
        return wavefront.ids_in_member.data();
    }
    if (query.opcode == isa::Opcode::local_id || query.opcode == isa::Opcode::global_id) {
        return wavefront.local_ids[query.attributes.dimension].data();
    }
    return query.opcode == isa::Opcode::lane_id ? lane_numbers.data() : zeros.data();
}

void execute_query(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation,
                   LaneMask lanes) {
    const isa::Instruction& query = *operation.instruction;
    Registers& registers = wavefront.registers;
    wavefront.taints.clear(operation.result, lanes);
    if (query.opcode == isa::Opcode::in_space) {
        for (const unsigned lane : EachLane(lanes)) {
            const Region* region = group.memory.find(isa::array_of(registers.get(operation.inputs[0], lane)));
            registers.set(operation.result, lane,
                          region != nullptr && region->space == query.attributes.space ? 1 : 0);
        }
        return;
    }
    const std::uint64_t base = uniform_answer(group, wavefront, query, lanes);
    const std::uint32_t* const by_lane = lane_answers(wavefront, query);
    void* const result = registers.write(operation.result);
    if (operation.result.is_wide) {
        group.tools.offset_wide(static_cast<std::uint64_t*>(result), by_lane, base, lanes,
                                group.code.padded_lanes);
    } else if (query.results[0].type == isa::Type::i32) {
        group.tools.offset_narrow(static_cast<std::uint32_t*>(result), by_lane, base, lanes,
                                  group.code.padded_lanes);
    } else {
        for (const unsigned lane : EachLane(lanes)) {
            registers.set(operation.result, lane,
                          (base + by_lane[lane]) & isa::value_mask(query.results[0].type));
        }
    }
}

void execute_fence(WorkGroup& group, const Wavefront& wavefront, const decoding::Decoded& operation,
                   LaneMask lanes) {
    const isa::Instruction& fence = *operation.instruction;
    if (fence.opcode == isa::Opcode::fence) {
        const std::uint32_t fences = wavefront.registers.narrow(operation.inputs[0])[first_lane(lanes)];
        group.ordering.fence(wavefront.first_item, lanes, fences, fence.attributes);
    } else if (fence.opcode == isa::Opcode::fence_proxy_async) {
        group.ordering.proxy_fence(wavefront.first_item, lanes);
    } else if (group.acks) {
        group.acks->wait_ack(operation.index, wavefront.first_item);
        group.harvest.synchronizations.insert(operation.index);
    }
}

void execute_print(WorkGroup& group, const Wavefront& wavefront, const decoding::Decoded& operation,
                   LaneMask lanes) {
    for (const decoding::Slot operand : operation.operands) {
        require_written(group, wavefront, operation, operand, lanes, "is printed");
    }
    std::string& printed = group.harvest.printed;
    std::vector<std::uint64_t> arguments(operation.operands.size());
    for (const unsigned lane : EachLane(printed.size() < Harvest::most_printed_bytes ? lanes : 0)) {
        for (std::size_t position = 0; position < arguments.size(); ++position) {
            arguments[position] = wavefront.registers.get(operation.operands[position], lane);
        }
        printed += printed_text(*operation.instruction, arguments);
    }
}

void make_undefined(Wavefront& wavefront, const decoding::Decoded& operation, LaneMask lanes) {
    const Taint taint{isa::value_mask(operation.instruction->results[0].type), operation.index};
    for (const unsigned lane : EachLane(lanes)) {
        wavefront.registers.set(operation.result, lane, 0);
        wavefront.taints.set(operation.result, lane, taint);
    }
}

} // namespace

void compute_and_blend(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation,
                       LaneMask lanes) {
    Registers& registers = wavefront.registers;
    const unsigned padded_lanes = decoding::lanes_to_cover(lanes);
    const auto blend = [&]<class T>(void (*into)(T*, const T*, LaneMask, unsigned)) {
        alignas(decoding::Code::Line) std::array<T, most_lanes> values;
        operation.loop(values.data(), registers.read(operation.inputs[0]),
                       registers.read(operation.inputs[1]), registers.read(operation.inputs[2]),
                       padded_lanes);
        into(static_cast<T*>(registers.write(operation.result)), values.data(), lanes, padded_lanes);
    };
    if (operation.result.is_wide) {
        blend(group.tools.blend_wide);
    } else {
        blend(group.tools.blend_narrow);
    }
}

void execute_plain(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation,
                   LaneMask lanes) {
    const isa::Opcode opcode = operation.instruction->opcode;
    if (lanes == 0) {
        return;
    }
    if (operation.loop == nullptr && isa::info(opcode).unit != isa::Unit::query &&
        opcode != isa::Opcode::marker) {
        group.charge(wavefront, lanes, slow_lane_weight);
    }
    switch (isa::info(opcode).unit) {
    case isa::Unit::query:
        execute_query(group, wavefront, operation, lanes);
        break;
    case isa::Unit::fence:
        execute_fence(group, wavefront, operation, lanes);
        break;
    case isa::Unit::copy:
        group.copies.execute(wavefront, operation, lanes);
        break;
    case isa::Unit::mbarrier:
        group.mbarriers.execute(wavefront, operation, lanes);
        break;
    case isa::Unit::host:
        execute_print(group, wavefront, operation, lanes);
        break;
    case isa::Unit::memory:
    case isa::Unit::none:
        // A prefetch or a marker changes nothing but time.
        break;
    default:
        if (opcode == isa::Opcode::undefined) {
            make_undefined(wavefront, operation, lanes);
        } else {
            execute_pure(group, wavefront, operation, lanes);
        }
    }
}

void leave_kernel(WorkGroup& group, Wavefront& wavefront, const decoding::Decoded& operation,
                  LaneMask lanes) {
    if (operation.instruction->opcode == isa::Opcode::trap && lanes != 0) {
        const auto describe = [&] {
            return checks::Description{fmt::format("{} stops: {}",
                                                   group.item_name(wavefront.first_item + first_lane(lanes)),
                                                   operation.instruction->attributes.text),
                                       "On a device, a failed assertion or a trap ends the whole launch."};
        };
        group.log.add(checks::Kind::assertion_failure, {operation.index, "assertion"}, describe,
                      std::popcount(lanes));
    }
    wavefront.live &= ~lanes;
    complete_lane_meetings(group, wavefront);
}

} // namespace stagesim::sim::machine
