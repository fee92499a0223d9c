#pragma once

#include "sim/machine/registers.hpp"

#include <memory>

namespace stagesim::sim::machine {

/// The source of a shuffle that reads beyond the ends of the wavefront.
inline constexpr unsigned no_lane = most_lanes;

using LaneNumbers = std::array<std::uint8_t, most_lanes>;

/// The part of one lane's value that nothing ever wrote, and where that came from.
struct Taint {
    std::uint64_t bits = 0;
    /// The instruction that produced the unwritten value: a load, a shuffle or an `undefined`.
    std::uint32_t origin = 0;
    /// The address that the load read, or the lane or work-item that a shuffle or broadcast read.
    std::uint64_t source = 0;
    /// The load that last read the value, if it has been stored to memory since its origin.
    std::optional<std::uint32_t> reload;
    /// The value was made up after a violation, such as a read out of bounds, so its uses are not reported.
    bool is_made_up = false;

    /// The taint of a result of this type in which any unwritten input bit spoils every bit.
    Taint spread_over(isa::Type type) const {
        Taint result = *this;
        result.bits = bits != 0 ? isa::value_mask(type) : 0;
        return result;
    }
};

/// Whether the values of the operands decide which bits of the result are unwritten.
bool taint_depends_on_values(isa::Opcode opcode);

/// The taints of a wavefront's registers. While there is none, the interpreter skips all work on them.
class Taints {
public:
    explicit Taints(const Code& code) : lanes_(code.slot_count), details_(code.slot_count) {}

    bool any() const { return tainted_slots_ != 0; }
    /// Whether there has been one in any work-group so far.
    bool has_had_any() const { return has_had_any_; }
    LaneMask lanes(Slot slot) const { return lanes_[slot.number]; }
    Taint get(Slot slot, unsigned lane) const {
        return has_lane(lanes(slot), lane) ? (*details_[slot.number])[lane] : Taint{};
    }

    void set(Slot slot, unsigned lane, const Taint& taint);
    void clear(Slot slot, LaneMask cleared) { set_lanes(slot, lanes(slot) & ~cleared); }
    void clear();

    /// Computes the taints of a pure instruction's result. Call this before the instruction executes.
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
    bool has_had_any_ = false;
};

} // namespace stagesim::sim::machine
