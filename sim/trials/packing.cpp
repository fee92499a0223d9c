#include "sim/trials/packing.hpp"

#include <algorithm>

namespace stagesim::sim::trials {
namespace {

constexpr std::uint64_t most_pack_bytes = std::uint64_t{4} << 20;

bool notices_width(const isa::Instruction* instruction) {
    return isa::has_trait(instruction->opcode, isa::Trait::sees_wavefront) ||
           isa::waits_for_lanes(instruction->opcode) ||
           instruction->attributes.scope == isa::Scope::wavefront;
}

/// Whether the instruction would treat a pack as one work-group. A plain barrier is fine: it only delays
/// lanes.
bool spans_group(const isa::Instruction* instruction) {
    const isa::Attributes& attributes = instruction->attributes;
    if (instruction->opcode == isa::Opcode::atomic) {
        return attributes.space != isa::Space::local && attributes.scope != isa::Scope::device;
    }
    const isa::Unit unit = isa::info(instruction->opcode).unit;
    return isa::has_trait(instruction->opcode, isa::Trait::sees_cluster) || unit == isa::Unit::copy ||
           unit == isa::Unit::mbarrier ||
           (unit == isa::Unit::barrier && instruction->opcode != isa::Opcode::barrier);
}

} // namespace

bool notices_wavefront_width(const checks::CheckedLaunch& launch) {
    return std::ranges::any_of(launch.instructions, notices_width);
}

unsigned groups_per_pack(const checks::CheckedLaunch& launch) {
    if (launch.range.has_uneven_groups() || launch.range.has_clusters() || notices_wavefront_width(launch) ||
        std::ranges::any_of(launch.instructions, spans_group)) {
        return 1;
    }
    const Launch& range = launch.range;
    const auto bytes = static_cast<std::uint64_t>(
        group_bytes(launch.program, launch.invocation, isa::Space::local) +
        group_bytes(launch.program, launch.invocation, isa::Space::private_memory));
    const std::uint64_t fitting =
        std::min(memory::most_lanes / range.local.count(), most_pack_bytes / (bytes + 1));
    auto groups = static_cast<unsigned>(std::max<std::uint64_t>(fitting, 1));
    while (range.groups().x % groups != 0) {
        --groups;
    }
    return groups;
}

} // namespace stagesim::sim::trials
