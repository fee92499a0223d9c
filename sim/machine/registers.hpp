#pragma once

#include "sim/machine/decoding/code.hpp"

#include <cstring>

namespace stagesim::sim::machine {

using namespace memory;

/// A wavefront's values.
class Registers {
public:
    explicit Registers(const decoding::Code& code)
        : frame_(code.frame_bytes / sizeof(decoding::Code::Line) + 1),
          constants_(reinterpret_cast<const std::byte*>(code.constants.data())),
          lasting_bytes_(code.lasting_bytes) {}

    const void* read(decoding::Slot slot) const {
        return (slot.is_constant() ? constants_ : frame()) + slot.offset;
    }
    void* write(decoding::Slot slot) { return reinterpret_cast<std::byte*>(frame_.data()) + slot.offset; }

    const std::uint32_t* narrow(decoding::Slot slot) const {
        return static_cast<const std::uint32_t*>(read(slot));
    }
    const std::uint64_t* wide(decoding::Slot slot) const {
        return static_cast<const std::uint64_t*>(read(slot));
    }

    std::uint64_t get(decoding::Slot slot, unsigned lane) const {
        return slot.is_wide ? wide(slot)[lane] : narrow(slot)[lane];
    }

    void set(decoding::Slot slot, unsigned lane, std::uint64_t bits) {
        if (slot.is_wide) {
            static_cast<std::uint64_t*>(write(slot))[lane] = bits;
        } else {
            static_cast<std::uint32_t*>(write(slot))[lane] = static_cast<std::uint32_t>(bits);
        }
    }

    /// The values that outlive a block.
    std::span<const std::byte> lasting() const { return {frame(), lasting_bytes_}; }
    void clear() { std::memset(frame_.data(), 0, lasting_bytes_); }

private:
    const std::byte* frame() const { return reinterpret_cast<const std::byte*>(frame_.data()); }

    std::vector<decoding::Code::Line> frame_;
    const std::byte* constants_;
    std::uint32_t lasting_bytes_;
};

} // namespace stagesim::sim::machine
