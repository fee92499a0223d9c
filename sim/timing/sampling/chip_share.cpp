#include "sim/timing/sampling/chip_share.hpp"

#include "sim/timing/model/chip.hpp"

#include <cmath>

namespace stagesim::sim::sampling {
namespace {

/// A line that an untimed neighbour fetches may still be on its way, the more likely the fewer groups share
/// it. These give the share of DRAM's latency that remains, fitted by comparing sampled and whole launches of
/// stencils.
constexpr double wait_for_neighbours = 1.3;
constexpr double most_left_to_wait = 0.4;
/// This many requests can queue at a channel without waiting; see use_channel.
constexpr double absorbed_requests = 4;

unsigned share_in_whole_lines(unsigned bytes, double share, unsigned line_bytes) {
    return static_cast<unsigned>(std::ceil(bytes * share / line_bytes)) * line_bytes;
}

} // namespace

devices::Device share_of_device(const devices::Device& device, const Sample& sample,
                                const Footprint& footprint) {
    using devices::Device;
    Device smaller = device;
    smaller.chip_compute_units = sample.compute_units;
    for (double Device::* const rate : {&Device::l2_bytes_per_cycle, &Device::l2_write_bytes_per_cycle,
                                        &Device::dram_gigabytes_per_second}) {
        smaller.*rate *= sample.share;
    }
    for (double Device::* const interval :
         {&Device::launch_group_interval, &Device::launch_dispatch_interval, &Device::l2_request_cycles,
          &Device::l2_write_request_cycles, &Device::dram_request_cycles, &Device::dram_page_cycles,
          &Device::global_slow_path_cycles}) {
        smaller.*interval /= sample.share;
    }
    for (unsigned Device::* const size : {&Device::l2_bytes, &Device::l2_dirty_bytes}) {
        smaller.*size = share_in_whole_lines(device.*size, footprint.capacity, device.global_line_bytes);
    }
    smaller.l2_slices = static_cast<unsigned>(std::ceil(device.l2_slices * sample.share));
    return smaller;
}

SampledMemory::SampledMemory(const trace::TimedLaunch& launch, const Sample& sample,
                             const Footprint& footprint)
    : MemorySystem(launch.device, launch.timed.needs_slow_path), smaller_device_(launch.device),
      footprint_(footprint), line_shape_(launch.device), share_(sample.share),
      places_(model::place_count(launch)) {}

void SampledMemory::note_start(std::uint64_t group) {
    ++started_;
    slice_ = group / footprint_.slice_groups;
}

const Footprint::Array& SampledMemory::array_of(std::uint64_t line) const {
    static const Footprint::Array unshared;
    const isa::ArrayId array = line_shape_.array_of(line);
    return array < footprint_.arrays.size() ? footprint_.arrays[array] : unshared;
}

double SampledMemory::fetched_share(std::uint64_t line) const {
    const std::vector<double>& fetched = array_of(line).fetched;
    return fetched[std::min(slice_, fetched.size() - 1)];
}

bool SampledMemory::is_fetched_by_others(std::uint64_t line) const {
    // The memory system hashes 3 * line and 3 * line + 2 for latencies, which this choice must not follow.
    const auto hash = static_cast<std::uint32_t>(model::scramble(3 * line + 1));
    return std::ldexp(hash, -std::numeric_limits<std::uint32_t>::digits) >= fetched_share(line);
}

double SampledMemory::atomic(const trace::Request& request, Departure time, double round_cycles) {
    const auto counted = footprint_.crowding_of_line.find(request.line);
    const double crowding =
        counted != footprint_.crowding_of_line.end() ? counted->second : array_of(request.line).crowding;
    return MemorySystem::atomic(request, time, round_cycles * crowding);
}

double SampledMemory::fill(const trace::Request& request, double now, double served, Fetch fetch) {
    if (!is_fetched_by_others(request.line)) {
        return MemorySystem::fill(request, now, served, fetch);
    }
    const double there = hit(request.line, served);
    const double miss_cycles = static_cast<double>(smaller_device_.dram_latency) - smaller_device_.l2_latency;
    double arrival = 0;
    // The first round's groups start together. As far as they stay in step, the others ask for a line no
    // sooner than the sample does.
    if (started_ <= places_) {
        Arrival& line = first_round_lines_[request.line];
        if ((request.sectors & ~line.sectors) != 0) {
            line = {line.sectors | line_shape_.whole_bursts(request.sectors),
                    there + array_of(request.line).in_step * miss_cycles};
        }
        arrival = line.time;
    }
    const double fetched = array_of(request.line).is_indirect ? 0 : fetched_share(request.line);
    const double left = std::min(wait_for_neighbours * fetched * fetched, most_left_to_wait);
    return std::max(there + left * miss_cycles, arrival);
}

double SampledMemory::merged_share(std::uint64_t line, double now) {
    const Footprint::Array& array = array_of(line);
    const double with_others = array.is_indirect ? 0 : array.in_step * (1 - fetched_share(line));
    return std::max(MemorySystem::merged_share(line, now), with_others * smaller_device_.l2_merged_share);
}

double SampledMemory::keep_write(const trace::Request& request, double now) {
    return is_fetched_by_others(request.line) ? now : MemorySystem::keep_write(request, now);
}

double SampledMemory::use_channel(const trace::Request& request, double now, Direction direction) {
    // A sample has less bandwidth, so each request takes longer and chance collisions cost more than in the
    // whole launch. Forgive a short queue to make up for that.
    const double forgiven = absorbed_requests * channel_cycles(request, direction) * (1 - share_);
    return std::max(now, MemorySystem::use_channel(request, now, direction) - forgiven);
}

} // namespace stagesim::sim::sampling
