#pragma once

#include <bit>
#include <cstdint>

namespace stagesim::sim::memory {

/// A bit for each lane of a wavefront.
using LaneMask = std::uint64_t;

inline constexpr unsigned most_lanes = 64;

constexpr LaneMask lane_bit(unsigned lane) {
    return LaneMask{1} << lane;
}

constexpr LaneMask first_lanes(unsigned count) {
    return count >= most_lanes ? ~LaneMask{0} : lane_bit(count) - 1;
}

constexpr bool has_lane(LaneMask lanes, unsigned lane) {
    return (lanes & lane_bit(lane)) != 0;
}

constexpr unsigned first_lane(LaneMask lanes) {
    return std::countr_zero(lanes);
}

/// Whether no gap lies between the lanes.
constexpr bool is_one_run(LaneMask lanes) {
    const LaneMask from_zero = lanes >> first_lane(lanes);
    return (from_zero & (from_zero + 1)) == 0;
}

/// The numbers of a mask's lanes, for a range-based loop.
class EachLane {
public:
    constexpr explicit EachLane(LaneMask lanes) : rest_(lanes) {}

    constexpr EachLane begin() const { return *this; }
    static constexpr EachLane end() { return EachLane(0); }
    constexpr unsigned operator*() const { return first_lane(rest_); }
    constexpr void operator++() { rest_ &= rest_ - 1; }
    constexpr bool operator==(const EachLane&) const = default;

private:
    LaneMask rest_;
};

/// The same, from the last lane to the first if `is_reversed`.
class LanesInTurn {
public:
    constexpr LanesInTurn(LaneMask lanes, bool is_reversed) : rest_(lanes), is_reversed_(is_reversed) {}

    constexpr LanesInTurn begin() const { return *this; }
    constexpr LanesInTurn end() const { return {0, is_reversed_}; }
    constexpr unsigned operator*() const {
        return is_reversed_ ? std::bit_width(rest_) - 1 : first_lane(rest_);
    }
    constexpr void operator++() { rest_ &= ~lane_bit(**this); }
    constexpr bool operator==(const LanesInTurn&) const = default;

private:
    LaneMask rest_;
    bool is_reversed_;
};

} // namespace stagesim::sim::memory
