#pragma once

#include "sim/execution/registers.hpp"

#include <memory>

namespace stagesim::sim {

/// The part of one lane's value that nothing ever wrote, and where that came from.
struct Taint {
    /// A bit for each byte.
    std::uint8_t bytes = 0;
    /// A load, a shuffle or an `undefined`.
    std::uint32_t origin = 0;
    /// What the load read, or the lane that the shuffle did.
    std::uint64_t source = 0;
    /// Those of `bytes` in which an `and` has just cleared some bits. If an `or` follows, a bit-field is
    /// being set beside unwritten ones, and the byte counts as written.
    std::uint8_t masked = 0;
    /// The last load of it, if it has been stored since its origin.
    std::optional<std::uint32_t> reload;
};

constexpr std::uint8_t all_bytes_of(isa::Type type) {
    return static_cast<std::uint8_t>((1U << isa::size_of(type)) - 1);
}

/// The taints of a wavefront's registers. While there is none, the interpreter skips all work on them.
class Taints {
public:
    explicit Taints(const Code& code) : lanes_(code.slot_count), details_(code.slot_count) {}

    bool any() const { return tainted_slots_ != 0; }
    LaneMask lanes(Slot slot) const { return lanes_[slot.number]; }
    Taint get(Slot slot, unsigned lane) const {
        return has_lane(lanes(slot), lane) ? (*details_[slot.number])[lane] : Taint{};
    }

    void set(Slot slot, unsigned lane, const Taint& taint);
    void clear(Slot slot, LaneMask cleared) { set_lanes(slot, lanes(slot) & ~cleared); }
    void clear();

    /// Gives a pure instruction's result its taints. Comes before the instruction computes.
    void propagate(const Decoded& operation, const Registers& registers, LaneMask active);

private:
    using ByLane = std::array<Taint, most_lanes>;

    ByLane& details_of(Slot slot);
    void spread_over_result(const Decoded& operation, LaneMask tainted);
    void set_lanes(Slot slot, LaneMask tainted) {
        tainted_slots_ += static_cast<int>(tainted != 0) - static_cast<int>(lanes_[slot.number] != 0);
        lanes_[slot.number] = tainted;
    }

    std::vector<LaneMask> lanes_;
    std::vector<std::unique_ptr<ByLane>> details_;
    int tainted_slots_ = 0;
};

} // namespace stagesim::sim
