#include "sim/timing/profile_launch.hpp"

#include "sim/launch/validate.hpp"
#include "sim/timing/model/occupancy.hpp"
#include "sim/timing/summary.hpp"
#include "sim/timing/time_launch.hpp"
#include "sim/timing/time_range.hpp"

#include <stagesim/error.hpp>

#include <cmath>

namespace stagesim::sim::timing {
namespace {

void fill_times(const devices::Device& device, const model::ChipRun& run, Profile& profile) {
    profile.overhead_cycles = device.launch_overhead;
    profile.cycles = device.launch_overhead + static_cast<std::uint64_t>(std::llround(run.cycles));
    profile.seconds = static_cast<double>(profile.cycles) / (device.chip_clock_mhz * 1e6);
    profile.occupancy.achieved = run.mean_resident_wavefronts / device.residency_wavefronts;
    profile.bandwidth = {static_cast<std::uint64_t>(run.dram_read_bytes),
                         static_cast<std::uint64_t>(run.dram_written_bytes),
                         (run.dram_read_bytes + run.dram_written_bytes) / profile.seconds,
                         device.dram_gigabytes_per_second * 1e9};
    profile.utilization = run.utilization;
}

} // namespace

Profile profile_launch(const isa::Program& as_written, const launch::Invocation& invocation,
                       const devices::Device& device, const ProfileOptions& options) {
    validate(as_written, invocation, options.limits);
    if (const std::optional<std::string> obstacle = why_unsupported(device, as_written, invocation)) {
        throw Error(*obstacle);
    }
    return profile_lowered(LoweredKernel(as_written, device, options.acks, options.monitor), invocation,
                           options);
}

Profile profile_lowered(const LoweredKernel& kernel, const launch::Invocation& invocation,
                        const ProfileOptions& options) {
    const auto& [as_written, device, lowered, executable, timed] = kernel;
    Profile profile{device.name, device.validation, device.validation_note, device.chip_wavefront_width,
                    device.global_transaction_bytes};
    profile.warnings = device_warnings(device, as_written, invocation.launch);

    const launch::AddressSpace space(lowered.program, invocation);
    const Occupancy occupancy = model::occupancy_of(device, invocation.launch, lowered.registers,
                                                    devices::local_bytes_needed(as_written, invocation),
                                                    model::barriers_used(lowered.program));
    // A cluster lies within one group of compute units, and some of those are left over.
    std::optional<devices::Device> usable;
    if (invocation.launch.cluster.count() > 2 && device.cluster_compute_units != 0) {
        usable.emplace(device).chip_compute_units =
            std::min(device.cluster_compute_units, device.chip_compute_units);
    }
    const trace::TimedLaunch launch{lowered.program,
                                    timed,
                                    invocation,
                                    space,
                                    usable ? *usable : device,
                                    model::wavefronts_per_group(device, invocation.launch),
                                    occupancy.groups};

    Timing timing = time_launch(LaunchRunner(executable, launch, options));
    if (!timing.outcome.passed_limit.empty()) {
        throw Error(timing.outcome.passed_limit);
    }
    profile.finished = timing.outcome.finished;
    profile.faults = std::move(timing.outcome.findings);
    if (profile.finished) {
        profile.occupancy = occupancy;
        profile.sampling = timing.sampling;
        profile.timeline = std::move(timing.run.timeline);
        fill_times(device, timing.run, profile);
        summarize(as_written, lowered.program, device, timing.ledger, profile);
        profile.private_memory = private_memory_of(lowered);
        profile.range = time_range(profile);
        profile.lowered.emplace(lowered.program);
    }
    return profile;
}

} // namespace stagesim::sim::timing
