#include "sim/verification/edges.hpp"

#include "isa/program/program.hpp"
#include "sim/memory/lanes.hpp"

#include <algorithm>
#include <set>

namespace stagesim::sim::verification {
namespace {

constexpr std::size_t most_edge_points = 2048;
/// A double buffer first goes wrong with its third tile, and a ring of four with its fifth.
constexpr std::int64_t most_multiples = 5;

std::set<std::int64_t> units_of(const isa::Program& program, const Extent& group_size) {
    constexpr std::int64_t largest_step = 1 << 16;
    std::set<std::int64_t> units{1, isa::warp_lanes, memory::most_lanes};
    units.insert({static_cast<std::int64_t>(group_size.x), static_cast<std::int64_t>(group_size.y),
                  static_cast<std::int64_t>(group_size.z), static_cast<std::int64_t>(group_size.count())});
    for (const isa::Array& array : program.arrays) {
        for (const std::uint64_t extent :
             array.space == isa::Space::local ? array.shape : std::vector<std::uint64_t>()) {
            units.insert(static_cast<std::int64_t>(extent));
        }
    }
    for (const isa::Instruction* instruction : isa::flatten(program)) {
        for (const isa::Value& operand : instruction->operands) {
            if (operand.is_immediate() && isa::is_integer(operand.type) &&
                isa::family_of(instruction->opcode) == isa::Family::arithmetic) {
                units.insert(isa::signed_value(operand));
            }
        }
    }
    std::erase_if(units, [](std::int64_t unit) { return unit < 1 || unit > largest_step; });
    return units;
}

std::vector<std::uint64_t> edges_of(const Axis& axis, const std::set<std::int64_t>& units) {
    std::set<std::uint64_t> positions{0, axis.count() - 1};
    const auto add_around = [&](std::int64_t value) {
        const std::int64_t nearest = (value - axis.low) / axis.step;
        for (const std::int64_t position : {nearest - 1, nearest, nearest + 1}) {
            if (position >= 0 && static_cast<std::uint64_t>(position) < axis.count()) {
                positions.insert(position);
            }
        }
    };
    add_around(0);
    for (const std::int64_t unit : units) {
        for (std::int64_t multiple = 0; multiple < most_multiples; ++multiple) {
            add_around((std::max<std::int64_t>(axis.low, 0) / unit + multiple) * unit);
        }
    }
    return {positions.begin(), positions.end()};
}

} // namespace

Edges::Edges(const Range& range, const isa::Program& program, const Extent& group_size) {
    const std::set<std::int64_t> units = units_of(program, group_size);
    for (const Axis& axis : range.axes()) {
        by_axis_.push_back(edges_of(axis, units));
    }
}

std::vector<Point> Edges::points() const {
    double combinations = 1;
    for (const std::vector<std::uint64_t>& edges : by_axis_) {
        combinations *= static_cast<double>(edges.size());
    }
    const bool takes_all = combinations <= most_edge_points;
    std::set<Point, decltype(&is_smaller)> points({Point(by_axis_.size())}, is_smaller);
    std::mt19937_64 engine(by_axis_.size());
    for (std::size_t number = 0;
         number < (takes_all ? static_cast<std::size_t>(combinations) : most_edge_points); ++number) {
        Point point;
        std::size_t rest = number;
        for (const std::vector<std::uint64_t>& edges : by_axis_) {
            point.push_back(edges[(takes_all ? rest : engine()) % edges.size()]);
            rest /= edges.size();
        }
        points.insert(std::move(point));
    }
    return {points.begin(), points.end()};
}

bool is_smaller(const Point& one, const Point& other) {
    const auto volume = [](const Point& point) {
        double product = 1;
        for (const std::uint64_t position : point) {
            product *= static_cast<double>(position) + 1;
        }
        return product;
    };
    return volume(one) != volume(other) ? volume(one) < volume(other) : one < other;
}

Point random_point(const Range& range, std::mt19937_64& engine) {
    Point point;
    for (const Axis& axis : range.axes()) {
        const unsigned digits = 1 + engine() % std::bit_width(axis.count());
        point.push_back((engine() & memory::first_lanes(digits)) % axis.count());
    }
    return point;
}

} // namespace stagesim::sim::verification
