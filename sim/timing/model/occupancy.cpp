#include "sim/timing/model/occupancy.hpp"

namespace stagesim::sim::model {

unsigned wavefronts_per_group(const devices::Device& device, const Launch& launch) {
    return (launch.local.count() + device.chip_wavefront_width - 1) / device.chip_wavefront_width;
}

Occupancy occupancy_of(const devices::Device& device, const Launch& launch, unsigned registers,
                       std::uint64_t local_bytes) {
    const unsigned wavefronts = wavefronts_per_group(device, launch);
    const unsigned granule = device.residency_register_granule;
    // A compiler that runs out of registers spills, so one work-group always fits.
    const unsigned most_registers =
        std::min(device.residency_item_registers,
                 device.residency_registers / (wavefronts * device.chip_wavefront_width));
    Occupancy occupancy{.registers = std::max(std::min(registers, most_registers), 1U),
                        .local_bytes = local_bytes};
    const unsigned allocated =
        (occupancy.registers + granule - 1) / granule * granule * device.chip_wavefront_width;
    const unsigned by_registers =
        device.residency_registers / device.issue_schedulers / allocated * device.issue_schedulers;

    std::vector<std::pair<std::uint64_t, std::string_view>> limits{
        {device.residency_wavefronts / wavefronts, "wavefronts"},
        {device.residency_groups, "groups"},
        {std::max(by_registers / wavefronts, 1U), "registers"}};
    if (local_bytes != 0 && !device.local_in_global_memory) {
        limits.emplace_back(device.local_bytes / (local_bytes + device.local_reserved_bytes), "local_memory");
    }
    const auto [groups, limit] =
        *std::ranges::min_element(limits, {}, [](const auto& each) { return each.first; });
    occupancy.groups = groups;
    occupancy.wavefronts = occupancy.groups * wavefronts;
    occupancy.theoretical = static_cast<double>(occupancy.wavefronts) / device.residency_wavefronts;
    occupancy.limit = launch.groups().count() <= (groups - 1) * device.chip_compute_units ? "launch" : limit;
    return occupancy;
}

} // namespace stagesim::sim::model
