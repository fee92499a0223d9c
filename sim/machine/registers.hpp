#pragma once

#include "sim/machine/kernel_launch.hpp"

#include <cstring>

namespace stagesim::sim::machine {

/// A wavefront's values.
class Registers {
public:
    Registers(const Code& code, std::span<const Code::Line> constants)
        : frame_(code.frame_bytes / sizeof(Code::Line) + 1),
          constants_(reinterpret_cast<const std::byte*>(constants.data())),
          lasting_bytes_(code.lasting_bytes) {}

    const void* read(Slot slot) const { return (slot.is_constant() ? constants_ : frame()) + slot.offset; }
    void* write(Slot slot) { return reinterpret_cast<std::byte*>(frame_.data()) + slot.offset; }

    const std::uint32_t* narrow(Slot slot) const { return static_cast<const std::uint32_t*>(read(slot)); }
    const std::uint64_t* wide(Slot slot) const { return static_cast<const std::uint64_t*>(read(slot)); }

    std::uint64_t get(Slot slot, unsigned lane) const {
        return slot.is_wide ? wide(slot)[lane] : narrow(slot)[lane];
    }

    void set(Slot slot, unsigned lane, std::uint64_t bits) {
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

    std::vector<Code::Line> frame_;
    const std::byte* constants_;
    std::uint32_t lasting_bytes_;
};

} // namespace stagesim::sim::machine
