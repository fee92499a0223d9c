#include "sim/timing/model/occupancy.hpp"

namespace stagesim::sim::model {
namespace {

constexpr unsigned barriers_of_a_group = 16;

std::uint64_t rounded_up(std::uint64_t number, std::uint64_t granule) {
    return (number + granule - 1) / granule * granule;
}

std::uint64_t allocated_local_bytes(const devices::Device& device, std::uint64_t local_bytes) {
    return rounded_up(local_bytes + device.local_reserved_bytes, device.local_granule_bytes);
}

/// Each scheduler has a register file of its own, and a wavefront lies in one of them. This is its size for
/// one lane.
unsigned registers_of_a_scheduler(const devices::Device& device) {
    return device.residency_registers / device.issue_schedulers / device.chip_wavefront_width;
}

/// A compiler that runs out of registers spills, so one work-group always fits.
unsigned registers_that_fit(const devices::Device& device, unsigned wavefronts, unsigned wanted) {
    const unsigned granule = device.residency_register_granule;
    const unsigned on_fullest_scheduler =
        (wavefronts + device.issue_schedulers - 1) / device.issue_schedulers;
    const unsigned room = registers_of_a_scheduler(device) / on_fullest_scheduler / granule * granule;
    return std::max(std::min({wanted, device.residency_item_registers, room}), 1U);
}

} // namespace

unsigned wavefronts_per_group(const devices::Device& device, const Launch& launch) {
    return (launch.local.count() + device.chip_wavefront_width - 1) / device.chip_wavefront_width;
}

unsigned barriers_used(const isa::Program& lowered) {
    std::uint64_t used = 0;
    for (const isa::Instruction* instruction : isa::flatten(lowered)) {
        const isa::OpcodeInfo& opcode = isa::info(instruction->opcode);
        // CUDA synchronises a tile of several warps through shared memory, and not with a barrier of its own.
        if (opcode.family == isa::Family::named_barrier && !instruction->attributes.is_collective) {
            const isa::Value& name = instruction->operands.front();
            used = std::max<std::uint64_t>(used, name.is_immediate() ? name.bits + 1 : barriers_of_a_group);
        } else if (opcode.unit == isa::Unit::barrier &&
                   instruction->opcode != isa::Opcode::wavefront_barrier) {
            used = std::max<std::uint64_t>(used, 1);
        }
    }
    return std::min<std::uint64_t>(used, barriers_of_a_group);
}

Occupancy occupancy_of(const devices::Device& device, const Launch& launch, unsigned registers,
                       std::uint64_t local_bytes, unsigned barriers) {
    const unsigned wavefronts = wavefronts_per_group(device, launch);
    Occupancy occupancy{.registers = registers_that_fit(device, wavefronts, registers),
                        .local_bytes = local_bytes,
                        .barriers = barriers};
    const std::uint64_t wavefronts_of_a_scheduler =
        registers_of_a_scheduler(device) / rounded_up(occupancy.registers, device.residency_register_granule);

    std::vector<std::pair<std::uint64_t, std::string_view>> limits{
        {device.residency_wavefronts / wavefronts, "wavefronts"},
        {device.residency_groups, "groups"},
        {wavefronts_of_a_scheduler * device.issue_schedulers / wavefronts, "registers"}};
    if (local_bytes != 0 && !device.local_in_global_memory) {
        limits.emplace_back(device.local_bytes / allocated_local_bytes(device, local_bytes), "local_memory");
    }
    if (barriers != 0 && device.residency_barriers != 0) {
        limits.emplace_back(device.residency_barriers / barriers, "barriers");
    }
    const auto [groups, limit] =
        *std::ranges::min_element(limits, {}, [](const auto& each) { return each.first; });
    // The device has accepted the launch, so one work-group runs whatever its file rounds up.
    occupancy.groups = std::max<std::uint64_t>(groups, 1);
    occupancy.wavefronts = occupancy.groups * wavefronts;
    occupancy.theoretical = static_cast<double>(occupancy.wavefronts) / device.residency_wavefronts;
    const std::uint64_t with_a_place_free = std::uint64_t{occupancy.groups - 1} * device.chip_compute_units;
    occupancy.limit = launch.groups().count() <= with_a_place_free ? "launch" : limit;
    occupancy.resource_limit = limit;
    return occupancy;
}

std::uint64_t carve_out(const devices::Device& device, std::uint64_t local_bytes, unsigned groups) {
    const std::uint64_t needed = allocated_local_bytes(device, local_bytes) * groups;
    std::optional<std::uint64_t> smallest;
    for (const unsigned size : device.local_carve_outs) {
        if (size >= needed && (!smallest || size < *smallest)) {
            smallest = size;
        }
    }
    return smallest.value_or(needed);
}

} // namespace stagesim::sim::model
