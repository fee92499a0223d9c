#pragma once

#include "sim/timing/model/server.hpp"

#include <span>

namespace stagesim::sim::model {

/// Spreads line numbers evenly, as the hardware's address hashes do (the finaliser of SplitMix64).
constexpr std::uint64_t scramble(std::uint64_t value) {
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

/// A set-associative cache of sectored lines, which replaces the least recently used one.
class Cache {
public:
    static constexpr unsigned ways = 16;

    struct Line {
        std::uint64_t number = 0;
        /// The cycle at which the most recently requested sector arrives.
        Cycle filled = 0;
        /// Until this cycle, further reads can share the answer to the last one.
        Cycle merges_until = 0;
        std::uint32_t valid = 0;
        std::uint32_t dirty = 0;
        std::uint32_t written_bytes = 0;
    };

    explicit Cache(std::uint64_t lines)
        : sets_(lines == 0 ? 0 : std::max<std::uint64_t>(lines / ways, 1)), lines_(sets_ * ways) {}

    bool exists() const { return sets_ != 0; }

    /// Returns the line with this number, allocating an empty one on a miss. `evicted` gets the line that it
    /// replaced.
    Line& touch(std::uint64_t number, Line& evicted) {
        // Each set is kept in the order of use, so a hit is usually found at once.
        Line* const set = set_of(number);
        unsigned way = 0;
        while (way + 1 < ways && set[way].number != number && set[way].number != 0) {
            ++way;
        }
        Line line = set[way];
        if (line.number != number) {
            evicted = line;
            line = {number};
        }
        std::copy_backward(set, set + way, set + way + 1);
        return *set = line;
    }

    /// Returns the line with this number, or null on a miss. It does not change the replacement order.
    Line* find(std::uint64_t number) {
        const std::span set(set_of(number), ways);
        const auto line = std::ranges::find(set, number, &Line::number);
        return line == set.end() ? nullptr : &*line;
    }

private:
    Line* set_of(std::uint64_t number) { return &lines_[((scramble(number) >> 32) * sets_ >> 32) * ways]; }

    std::uint64_t sets_;
    std::vector<Line> lines_;
};

} // namespace stagesim::sim::model
