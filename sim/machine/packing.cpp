#include "sim/machine/packing.hpp"

#include "sim/machine/decoding/code.hpp"

#include <algorithm>

namespace stagesim::sim::machine {
namespace {

constexpr std::uint64_t most_pack_bytes = std::uint64_t{4} << 20;

std::uint64_t group_bytes(const checks::Subject& subject) {
    std::uint64_t total = 0;
    for (isa::ArrayId id = 0; id < subject.program.arrays.size(); ++id) {
        const isa::Space space = subject.program.arrays[id].space;
        const std::uint64_t bytes = array_bytes(subject.program, subject.invocation, id);
        total += space == isa::Space::local ? bytes : 0;
        total += space == isa::Space::private_memory ? bytes * subject.invocation.launch.local.count() : 0;
    }
    return total;
}

bool notices_width(const isa::Instruction* instruction) {
    switch (instruction->opcode) {
    case isa::Opcode::lane_id:
    case isa::Opcode::wavefront_id:
    case isa::Opcode::wavefront_size:
    case isa::Opcode::active_mask:
    case isa::Opcode::print:
        return true;
    default:
        return decoding::action_of(*instruction) == decoding::Action::meet_lanes;
    }
}

/// Whether it would treat a pack's members as one work-group. Barriers may: they only hold lanes back.
bool spans_group(const isa::Instruction* instruction) {
    const isa::Attributes& attributes = instruction->attributes;
    if (instruction->opcode == isa::Opcode::atomic) {
        return attributes.space != isa::Space::local && attributes.scope != isa::Scope::device;
    }
    const isa::Unit unit = isa::info(instruction->opcode).unit;
    return unit == isa::Unit::copy || unit == isa::Unit::mbarrier ||
           (unit == isa::Unit::barrier && instruction->opcode != isa::Opcode::barrier);
}

} // namespace

bool notices_wavefront_width(const checks::Subject& subject) {
    return std::ranges::any_of(subject.instructions, notices_width);
}

unsigned groups_per_pack(const checks::Subject& subject) {
    if (notices_wavefront_width(subject) || std::ranges::any_of(subject.instructions, spans_group)) {
        return 1;
    }
    const Launch& launch = subject.invocation.launch;
    const std::uint64_t fitting =
        std::min(most_lanes / launch.local.count(), most_pack_bytes / (group_bytes(subject) + 1));
    auto groups = static_cast<unsigned>(std::max<std::uint64_t>(fitting, 1));
    while (launch.groups().x % groups != 0) {
        --groups;
    }
    return groups;
}

} // namespace stagesim::sim::machine
