#include "isa/program/texels.hpp"
#include "sim/machine/instructions/instructions.hpp"

#include <algorithm>

namespace stagesim::sim::machine {
namespace {

/// The texel or the colour follows the channel order and the channel type.
constexpr std::size_t first_converted_operand = 2;

/// An unwritten channel spoils only its own components of a colour, and an unwritten component only its
/// channel.
std::array<Taint, 4> converted_taints(const Wavefront& wavefront, const Decoded& operation,
                                      isa::ImageFormat format, unsigned lane) {
    const auto taint_of = [&](unsigned position) {
        return wavefront.taints.get(operation.operands[first_converted_operand + position], lane);
    };
    const bool decodes = operation.instruction->opcode == isa::Opcode::decode_texel;
    std::array<Taint, 4> taints{};
    for (unsigned component = 0; component < taints.size(); ++component) {
        const std::optional<isa::ChannelPlace> place =
            decodes ? isa::place_read_as(format, component) : isa::place_written_by(format, component);
        if (!place) {
            continue;
        }
        if (decodes && (taint_of(place->word).bits & place->mask()) != 0) {
            taints[component] = taint_of(place->word).spread_over(isa::Type::i32);
        } else if (!decodes && taint_of(component).bits != 0) {
            const std::uint64_t earlier_bits = taints[place->word].bits;
            taints[place->word] = taint_of(component);
            taints[place->word].bits = earlier_bits | place->mask();
        }
    }
    return taints;
}

void convert_alike(Wavefront& wavefront, const Decoded& operation, isa::ImageFormat format, LaneMask lanes) {
    Registers& registers = wavefront.registers;
    // A result may be one of the operands, and the other lanes must keep their values.
    std::array<std::array<std::uint32_t, most_lanes>, 4> converted{};
    isa::ConstWords from;
    isa::Words to;
    for (std::size_t word = 0; word < converted.size(); ++word) {
        from[word] = registers.narrow(operation.operands[first_converted_operand + word]);
        to[word] = converted[word].data();
    }
    // A texture object that is no descriptor has been reported already, and gives zeros.
    const bool is_valid = isa::is_supported(format);
    if (is_valid) {
        const bool decodes = operation.instruction->opcode == isa::Opcode::decode_texel;
        (decodes ? isa::decode_texels : isa::encode_texels)(format, from, to, lanes_to_cover(lanes));
    }
    for (const unsigned lane : EachLane(wavefront.taints.any() ? lanes : 0)) {
        const std::array<Taint, 4> taints =
            is_valid ? converted_taints(wavefront, operation, format, lane) : std::array<Taint, 4>{};
        for (std::size_t word = 0; word < taints.size(); ++word) {
            wavefront.taints.set(operation.results[word], lane, taints[word]);
        }
    }
    for (std::size_t word = 0; word < converted.size(); ++word) {
        lane_tools().blend_narrow(static_cast<std::uint32_t*>(registers.write(operation.results[word])),
                                  to[word], lanes, lanes_to_cover(lanes));
    }
}

} // namespace

std::uint64_t property_of_image(const WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                                unsigned lane) {
    const launch::Binding& image =
        group.launch.invocation.arguments.at(wavefront.registers.get(operation.operands[0], lane));
    const auto property =
        static_cast<isa::ImageProperty>(wavefront.registers.get(operation.operands[1], lane));
    return isa::property_of({.texels = image.address, .layout = image.image}, property);
}

void convert_texels(Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const std::uint32_t* const orders = wavefront.registers.narrow(operation.operands[0]);
    const std::uint32_t* const types = wavefront.registers.narrow(operation.operands[1]);
    // Each lane may read another texture object.
    while (lanes != 0) {
        const std::uint32_t order = orders[first_lane(lanes)];
        const std::uint32_t type = types[first_lane(lanes)];
        const LaneMask others = lane_tools().lanes_unequal_to(orders, order, lanes_to_cover(lanes)) |
                                lane_tools().lanes_unequal_to(types, type, lanes_to_cover(lanes));
        convert_alike(wavefront, operation, {isa::ChannelOrder{order}, isa::ChannelType{type}},
                      lanes & ~others);
        lanes &= others;
    }
}

void tell_image_fault(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                      LaneMask lanes) {
    for (const unsigned lane : EachLane(lanes)) {
        const auto operand = [&](std::size_t position) {
            return wavefront.registers.narrow(operation.operands[position])[lane];
        };
        ImageFault fault{operation.index, wavefront.first_item + lane, operand(0),
                         static_cast<isa::ImageProblem>(operand(1))};
        for (std::size_t number = 0; number < fault.numbers.size(); ++number) {
            fault.numbers[number] = static_cast<std::int32_t>(operand(2 + number));
        }
        const auto is_unwritten = [&](Slot slot) {
            return has_lane(wavefront.taints.lanes(slot), lane);
        };
        // Coordinates that nothing wrote are a finding of their own.
        if (std::ranges::none_of(operation.operands, is_unwritten)) {
            group.tell(fault);
        }
    }
}

} // namespace stagesim::sim::machine
