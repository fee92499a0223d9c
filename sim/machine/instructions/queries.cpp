#include "isa/program/opcode_families.hpp"
#include "sim/machine/instructions/instructions.hpp"

namespace stagesim::sim::machine {
namespace {

/// The part of a query's answer that all lanes share.
std::uint64_t uniform_answer(const WorkGroup& group, const Wavefront& wavefront, const Decoded& operation,
                             LaneMask lanes) {
    const isa::Instruction& query = *operation.instruction;
    const Launch& launch = group.launch.range;
    const unsigned dimension = query.attributes.dimension;
    const unsigned pack_size = dimension == 0 ? group.configuration.pack_size : 1;
    switch (isa::as<isa::QueryOpcode>(query.opcode)) {
    case isa::QueryOpcode::group_id:
        return group.id()[dimension] * pack_size;
    case isa::QueryOpcode::global_id:
        return launch.offset[dimension] + group.id()[dimension] * launch.local[dimension];
    case isa::QueryOpcode::local_size:
        return group.size()[dimension] / pack_size;
    case isa::QueryOpcode::enqueued_local_size:
        return launch.local[dimension] / pack_size;
    case isa::QueryOpcode::global_offset:
        return launch.offset[dimension];
    case isa::QueryOpcode::image_property:
        return property_of_image(group, wavefront, operation, first_lane(lanes));
    case isa::QueryOpcode::group_count:
        return launch.groups()[dimension] * pack_size;
    case isa::QueryOpcode::global_size:
        return launch.global[dimension];
    case isa::QueryOpcode::work_dimensions: {
        const unsigned in_plane = launch.global.y > 1 ? 2 : 1;
        return std::max(launch.dimensions, launch.global.z > 1 ? 3 : in_plane);
    }
    case isa::QueryOpcode::cluster_id:
        return group.id()[dimension] / launch.cluster[dimension];
    case isa::QueryOpcode::cluster_size:
        return launch.cluster[dimension];
    case isa::QueryOpcode::cluster_rank:
        return group.cluster.rank();
    case isa::QueryOpcode::wavefront_id:
        return wavefront.number;
    case isa::QueryOpcode::wavefront_size:
        return group.configuration.wavefront_width;
    case isa::QueryOpcode::active_mask:
        return lanes;
    case isa::QueryOpcode::local_id:
    case isa::QueryOpcode::lane_id:
    case isa::QueryOpcode::in_space:
        break;
    }
    return 0;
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

} // namespace

void execute_query(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    const isa::Instruction& query = *operation.instruction;
    Registers& registers = wavefront.registers;
    wavefront.taints.clear(operation.result, lanes);
    if (query.opcode == isa::Opcode::in_space) {
        for (const unsigned lane : EachLane(lanes)) {
            const Region* region = group.memory.find(registers.get(operation.inputs[0], lane));
            registers.set(operation.result, lane,
                          region != nullptr && region->space == query.attributes.space ? 1 : 0);
        }
        return;
    }
    const std::uint64_t base = uniform_answer(group, wavefront, operation, lanes);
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

} // namespace stagesim::sim::machine
