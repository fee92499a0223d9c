#pragma once

#include "sim/machine/kernel_launch.hpp"
#include "sim/memory/snapshot.hpp"

namespace stagesim::sim::session {

/// What a launch read of the device's memory, and what it wrote there.
class LaunchEffects {
public:
    static constexpr std::uint64_t most_bytes = std::uint64_t{256} << 20;

    /// Whether the launch's TouchLog tells all that it reads outside constant memory.
    static bool can_be_kept(const machine::KernelLaunch& launch);
    /// Call this after the launch, whose TouchLog is filled. Returns nothing if the effects are too large.
    static std::optional<LaunchEffects> of(const machine::KernelLaunch& launch,
                                           const memory::Snapshot& inputs);

    /// If the memory holds what the launch read, writes what it wrote, fills the TouchLog and returns true.
    bool repeat(const machine::KernelLaunch& launch) const;
    std::uint64_t bytes() const { return written_.size() + (reads_.size() + writes_.size()) * sizeof(Run); }

private:
    struct Run {
        std::uint64_t allocation = 0;
        memory::ByteRange bytes;
    };
    /// A hash of 128 bits.
    using Digest = std::array<std::uint64_t, 2>;

    Digest digest_of_reads(const machine::KernelLaunch& launch, const memory::Snapshot* snapshot) const;

    std::vector<Run> reads_;
    Digest digest_{};
    std::vector<Run> writes_;
    memory::ZeroedArray<std::byte> written_;
    std::map<memory::TouchLog::Part, memory::ByteSet> touches_;
};

} // namespace stagesim::sim::session
