#include "sim/machine/instructions/instructions.hpp"

// Values that nothing wrote may be copied around freely. This file handles the uses that make them a fault.
namespace stagesim::sim::machine {
namespace {

bool is_padding(const isa::Array& array, std::uint64_t offset) {
    const isa::ElementType& element = array.element;
    return !element.fields.empty() && std::ranges::none_of(element.fields, [&](const isa::Field& field) {
        return offset % element.bytes - field.offset < isa::size_of(field.type);
    });
}

/// Whether a value at this offset of an array has unwritten bits that are not padding.
bool reaches_field(const KernelLaunch& launch, const isa::Array& array, std::uint64_t offset,
                   const Taint& taint) {
    // The bits of a byte that a variable's bit-fields leave unused are padding too.
    const isa::Instruction& origin = *launch.instructions[taint.origin];
    const bool is_variable =
        origin.opcode == isa::Opcode::undefined || origin.attributes.space == isa::Space::private_memory;
    const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof taint.bits>>(taint.bits);
    for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
        const bool counts =
            is_variable ? bytes[byte] == std::numeric_limits<std::uint8_t>::max() : bytes[byte] != 0;
        if (counts && !is_padding(array, offset + byte)) {
            return true;
        }
    }
    return false;
}

} // namespace

Taint taint_at(const WorkGroup& group, const Region& region, std::uint64_t position, unsigned bytes,
               Taint first_read) {
    Taint taint = first_read;
    const std::uint64_t bits = region.unwritten_bits(position, bytes);
    if (const auto stored = group.stored_taints.find(region.data + position);
        bits != 0 && stored != group.stored_taints.end()) {
        taint = stored->second;
        taint.reload = first_read.origin;
    }
    taint.bits = bits;
    return taint;
}

void make_up_result(Wavefront& wavefront, const Decoded& operation, std::size_t position, unsigned lane,
                    std::uint64_t bits) {
    const isa::Type type = operation.instruction->results[position].type;
    wavefront.registers.set(operation.results[position], lane, bits);
    wavefront.taints.set(operation.results[position], lane,
                         {.bits = isa::value_mask(type), .origin = operation.index, .is_made_up = true});
}

void require_written(WorkGroup& group, const Wavefront& wavefront, const Decoded& operation, Slot slot,
                     LaneMask lanes, Consumer consumer) {
    for (const unsigned lane : EachLane(lanes & wavefront.taints.lanes(slot))) {
        if (const Taint taint = wavefront.taints.get(slot, lane); !taint.is_made_up) {
            group.tell(UnwrittenValue{operation.index, wavefront.first_item + lane, taint, consumer});
        }
    }
}

bool require_written_output(WorkGroup& group, std::uint32_t instruction, Actor actor, const Region& region,
                            std::uint64_t position, const Taint& taint) {
    const launch::BoundArray& array = group.launch.space[region.position];
    if (!reaches_field(group.launch, *array.declaration, position - array.start, taint)) {
        return false;
    }
    if (!taint.is_made_up) {
        group.tell(UnwrittenValue{instruction, actor, taint, Consumer::output});
    }
    return true;
}

} // namespace stagesim::sim::machine
