#pragma once

#include "sim/memory/byte_set.hpp"
#include "sim/memory/device_memory.hpp"

namespace stagesim::sim::memory {

/// Two commands that may overlap in time conflict if they share a byte, unless both only read or both use
/// atomics.
enum class Touch : std::uint8_t { read, write, atomic };

/// The bytes of the device's memory that one command touches. Several threads may fill it at once.
class TouchLog {
public:
    /// The bytes that one line of the source touches in one allocation, in one way.
    struct Part {
        isa::LocationId location = 0;
        /// The allocation, or for a sub-buffer its parent.
        std::uint64_t address = 0;
        Touch touch = Touch::read;

        auto operator<=>(const Part&) const = default;
    };

    /// Adds ranges of one allocation to one Part.
    struct Pen {
        ByteSet* bytes = nullptr;
        std::uint64_t offset = 0;

        void add(ByteRange range) const { bytes->add({offset + range.begin, offset + range.end}); }
    };

    Pen pen_for(isa::LocationId location, const Allocation& allocation, Touch touch) {
        const Allocation& whole = allocation.parent != nullptr ? *allocation.parent : allocation;
        const std::scoped_lock lock(mutex_);
        ByteSet& bytes =
            parts.try_emplace({location, whole.address(), touch}, whole.bytes.size()).first->second;
        return {&bytes, static_cast<std::uint64_t>(allocation.bytes.data() - whole.bytes.data())};
    }

    std::map<Part, ByteSet> parts;

private:
    std::mutex mutex_;
};

} // namespace stagesim::sim::memory
