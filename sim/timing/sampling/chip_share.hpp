#pragma once

#include "sim/timing/model/memory_system.hpp"
#include "sim/timing/sampling/footprint.hpp"

#include <unordered_map>

// The part of a chip on which a sample runs.
namespace stagesim::sim::sampling {

/// A smaller device: the sample's compute units, with their share of all that the units have in common.
devices::Device share_of_device(const devices::Device& device, const Sample& sample,
                                const Footprint& footprint);

/// The memory system of such a device, with what the untimed work-groups do to the timed ones.
class SampledMemory final : public model::MemorySystem {
public:
    /// `launch` is on the smaller device.
    SampledMemory(const trace::TimedLaunch& launch, const Sample& sample, const Footprint& footprint);

    /// Tells how far the launch has got.
    void note_start(std::uint64_t group);

    double atomic(const trace::Request& request, Departure time, double round_cycles) override;

private:
    double fill(const trace::Request& request, double now, double served, Fetch fetch) override;
    double merged_share(std::uint64_t line, double now) override;
    double keep_write(const trace::Request& request, double now) override;
    double use_channel(const trace::Request& request, double now, Direction direction) override;

    const Footprint::Array& array_of(std::uint64_t line) const;
    double fetched_share(std::uint64_t line) const;
    bool is_fetched_by_others(std::uint64_t line) const;

    const devices::Device& smaller_device_;
    const Footprint& footprint_;
    model::LineShape line_shape_;
    double share_;
    std::size_t places_;
    std::size_t started_ = 0;
    std::size_t slice_ = 0;
    struct Arrival {
        std::uint32_t sectors = 0;
        double time = 0;
    };
    /// The lines that untimed groups fetch in the first round.
    std::unordered_map<std::uint64_t, Arrival> first_round_lines_;
};

} // namespace stagesim::sim::sampling
