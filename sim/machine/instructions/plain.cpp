#include "isa/program/evaluate.hpp"
#include "isa/program/opcode_families.hpp"
#include "sim/machine/instructions/instructions.hpp"

namespace stagesim::sim::machine {
namespace {

void check_divisor(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const Slot divisor = operation.operands[1];
    LaneMask zero = 0;
    if (divisor.is_wide) {
        for (const unsigned lane : EachLane(lanes)) {
            zero |= wavefront.registers.wide(divisor)[lane] == 0 ? lane_bit(lane) : 0;
        }
    } else {
        zero = lanes &
               ~group.tools.lanes_unequal_to(wavefront.registers.narrow(divisor), 0, group.code.padded_lanes);
    }
    // An uninitialised divisor is zero only by chance, so it is not reported as a division by zero.
    zero &= ~wavefront.taints.lanes(divisor);
    if (zero != 0) {
        group.tell(DivisionByZero{{operation.index, wavefront.first_item, zero}});
    }
}

void execute_pure(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    if (operation.checks_divisor) {
        check_divisor(group, wavefront, operation, lanes);
    }
    if (wavefront.taints.any()) {
        wavefront.taints.propagate(operation, wavefront.registers, lanes);
    }
    compute_values(group, wavefront, operation, lanes);
}

void evaluate_lane_by_lane(Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    for (const unsigned lane : EachLane(lanes)) {
        std::array<std::uint64_t, 3> operands{};
        for (std::size_t position = 0; position < operation.operands.size(); ++position) {
            operands[position] = wavefront.registers.get(operation.operands[position], lane);
        }
        wavefront.registers.set(operation.result, lane, isa::evaluate(*operation.instruction, operands));
    }
}

void execute_fence(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const LanesAt where{operation.index, wavefront.first_item, lanes};
    switch (isa::as<isa::FenceOpcode>(operation.instruction->opcode)) {
    case isa::FenceOpcode::fence:
        return group.tell(
            FencePassed{where, wavefront.registers.narrow(operation.inputs[0])[first_lane(lanes)]});
    case isa::FenceOpcode::fence_proxy_async:
        return group.tell(ProxyFencePassed{where});
    case isa::FenceOpcode::wait_ack:
        if (group.configuration.delays_acknowledgements) {
            group.in_flight.wait_for_all(
                {operation.index, where.lowest_item(), actors::writes_of(wavefront.first_item)});
        }
        return;
    }
}

void execute_print(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    for (const Slot operand : operation.operands) {
        require_written(group, wavefront, operation, operand, lanes, Consumer::print);
    }
    std::string& printed = group.totals.printed;
    for (const unsigned lane : EachLane(printed.size() < Totals::most_printed_bytes ? lanes : 0)) {
        printed += printed_text(group, wavefront, operation, lane);
    }
}

void make_undefined(Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const Taint taint{isa::value_mask(operation.instruction->results[0].type), operation.index};
    for (const unsigned lane : EachLane(lanes)) {
        wavefront.registers.set(operation.result, lane, 0);
        wavefront.taints.set(operation.result, lane, taint);
    }
}

void tell_group_copy(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    for (const unsigned lane : EachLane(lanes)) {
        GroupCopyCalled call{operation.index, wavefront.first_item + lane};
        std::ranges::transform(operation.operands, call.arguments.begin(),
                               [&](Slot operand) { return wavefront.registers.get(operand, lane); });
        group.tell(call);
    }
}

void execute_other(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    switch (isa::as<isa::OtherOpcode>(operation.instruction->opcode)) {
    case isa::OtherOpcode::undefined:
        return make_undefined(wavefront, operation, lanes);
    case isa::OtherOpcode::declare:
        return declare_array(group, wavefront, operation, lanes);
    case isa::OtherOpcode::begin_group_copy:
        return tell_group_copy(group, wavefront, operation, lanes);
    case isa::OtherOpcode::print:
        return execute_print(group, wavefront, operation, lanes);
    case isa::OtherOpcode::decode_texel:
    case isa::OtherOpcode::encode_texel:
        return convert_texels(wavefront, operation, lanes);
    case isa::OtherOpcode::image_fault:
        return tell_image_fault(group, wavefront, operation, lanes);
    case isa::OtherOpcode::image_read:
    case isa::OtherOpcode::image_write:
    case isa::OtherOpcode::texture_read:
    case isa::OtherOpcode::texture_property:
    case isa::OtherOpcode::matrix_load:
    case isa::OtherOpcode::matrix_store:
        throw std::logic_error("a compound instruction was not expanded");
    case isa::OtherOpcode::set_registers:
        return group.register_pool.set({operation.index, wavefront.first_item, lanes},
                                       wavefront.registers.get(operation.operands[0], first_lane(lanes)));
    case isa::OtherOpcode::prefetch:
    case isa::OtherOpcode::marker:
        // These affect only the timing.
        return;
    }
}

} // namespace

void compute_and_blend(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    Registers& registers = wavefront.registers;
    const unsigned padded_lanes = lanes_to_cover(lanes);
    const auto blend = [&]<class T>(void (*into)(T*, const T*, LaneMask, unsigned)) {
        alignas(Code::Line) std::array<T, most_lanes> values;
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

void compute_values(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const isa::Opcode opcode = operation.instruction->opcode;
    if (operation.loop != nullptr) {
        compute_and_blend(group, wavefront, operation, lanes);
    } else if (isa::is_pure(opcode)) {
        evaluate_lane_by_lane(wavefront, operation, lanes);
    } else if (isa::family_of(opcode) == isa::Family::query) {
        execute_query(group, wavefront, operation, lanes);
    } else {
        convert_texels(wavefront, operation, lanes);
    }
}

unsigned lane_weight_of(const Decoded& operation) {
    const isa::Opcode opcode = operation.instruction->opcode;
    if (operation.loop != nullptr) {
        return operation.calls_library ? 1 : 0;
    }
    const bool is_vectorized = isa::family_of(opcode) == isa::Family::query ||
                               opcode == isa::Opcode::marker || opcode == isa::Opcode::decode_texel;
    return is_vectorized ? 0 : slow_lane_weight;
}

void execute_plain(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const isa::Opcode opcode = operation.instruction->opcode;
    if (lanes == 0) {
        return;
    }
    group.charge(wavefront, lanes, lane_weight_of(operation));
    switch (isa::family_of(opcode)) {
    case isa::Family::arithmetic:
    case isa::Family::conversion:
        return execute_pure(group, wavefront, operation, lanes);
    case isa::Family::query:
        return execute_query(group, wavefront, operation, lanes);
    case isa::Family::fence:
        return execute_fence(group, wavefront, operation, lanes);
    case isa::Family::item_copy:
        return execute_item_copy(group, wavefront, operation, lanes);
    case isa::Family::mbarrier:
        return group.mbarriers.execute(wavefront, operation, lanes);
    case isa::Family::other:
        return execute_other(group, wavefront, operation, lanes);
    case isa::Family::access:
    case isa::Family::group_function:
    case isa::Family::named_barrier:
    case isa::Family::lane_function:
    case isa::Family::matrix:
    case isa::Family::cluster_barrier:
    case isa::Family::control:
        throw std::logic_error("the interpreter has a way of its own for this family");
    }
}

void leave_kernel(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    if (operation.instruction->opcode == isa::Opcode::trap && lanes != 0) {
        group.tell(Trap{{operation.index, wavefront.first_item, lanes}});
    }
    wavefront.live &= ~lanes;
    complete_lane_functions(group, wavefront);
}

} // namespace stagesim::sim::machine
