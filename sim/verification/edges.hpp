#pragma once

#include "sim/verification/range.hpp"

#include <random>

namespace stagesim::sim::verification {

/// The sizes at which a kernel is most likely to go wrong: the ends of a range, 0, 1, and one off the
/// multiples of its work-group, its wavefront, its tiles and its loops' steps.
class Edges {
public:
    Edges(const Range& range, const isa::Program& program, const Extent& group_size);

    /// Positions on the axis, ascending.
    const std::vector<std::uint64_t>& of(std::size_t axis) const { return by_axis_[axis]; }
    /// Points that combine them, the smallest first.
    std::vector<Point> points() const;

private:
    std::vector<std::vector<std::uint64_t>> by_axis_;
};

/// Orders points by the size of their launches, roughly.
bool is_smaller(const Point& one, const Point& other);

/// A point of which each position is as likely to have few digits as many.
Point random_point(const Range& range, std::mt19937_64& engine);

} // namespace stagesim::sim::verification
