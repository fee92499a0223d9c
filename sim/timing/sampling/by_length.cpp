#include "sim/timing/sampling/by_length.hpp"

#include "sim/timing/sampling/spread.hpp"

#include <array>
#include <iterator>
#include <numeric>
#include <ranges>
#include <set>
#include <vector>

namespace stagesim::sim::sampling {
namespace {

/// A group counts as long if it takes this many times the mean.
constexpr double long_group = 1.03;
constexpr double uneven_group = 1.25;

/// The long groups that are likely to end last. A group starts when those before it have made room, and how
/// fast it then runs is not known, so each of a range of speeds names one.
std::set<std::uint64_t> critical_groups(std::span<const double> lengths, std::size_t places) {
    // Relative to a group on a full chip. The lowest names the longest group, and the highest the last long
    // one.
    constexpr std::array speeds{0.01, 1.0, 4.0};
    const double least_length = long_group * mean_of(lengths);
    std::set<std::uint64_t> critical;
    for (const double speed : speeds) {
        double work_before = 0;
        std::pair<double, std::uint64_t> latest{0, 0};
        for (std::uint64_t group = 0; group < lengths.size(); ++group) {
            if (lengths[group] > least_length) {
                latest = std::max(
                    latest, {work_before / static_cast<double>(places) + lengths[group] / speed, group});
            }
            work_before += group < places ? 0 : lengths[group];
        }
        if (latest.first > 0) {
            critical.insert(latest.second);
        }
    }
    return critical;
}

/// Takes `picks` of a band's members, evenly spread. Each critical one replaces the pick nearest to it.
std::set<std::uint64_t> pick_from_band(const std::vector<std::uint64_t>& members, std::uint64_t picks,
                                       std::uint64_t run, const std::set<std::uint64_t>& critical) {
    std::set<std::uint64_t> chosen;
    for (std::uint64_t n = 0; n < picks; ++n) {
        chosen.insert(members[spread(n, picks, members.size(), run)]);
    }
    std::set<std::uint64_t> forced;
    std::ranges::set_intersection(critical, members, std::inserter(forced, forced.end()));
    for (const std::uint64_t group : forced) {
        const auto distance = [&](std::uint64_t pick) {
            return std::max(pick, group) - std::min(pick, group);
        };
        if (!chosen.empty()) {
            chosen.erase(std::ranges::min_element(chosen, {}, distance));
        }
    }
    chosen.merge(forced);
    return chosen;
}

} // namespace

double mean_of(std::span<const double> values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

bool has_outliers(std::span<const double> lengths) {
    return !lengths.empty() && std::ranges::max(lengths) > 2 * mean_of(lengths);
}

bool are_uneven(std::span<const double> lengths) {
    return !lengths.empty() && std::ranges::max(lengths) > uneven_group * mean_of(lengths);
}

std::map<std::uint64_t, double> pick_by_length(std::span<const double> lengths, std::uint64_t count,
                                               std::uint64_t run, std::size_t places) {
    const double mean = mean_of(lengths);
    std::map<long, std::vector<std::uint64_t>> bands;
    for (std::uint64_t group = 0; group < lengths.size(); ++group) {
        bands[std::lround(std::log2(lengths[group] / mean))].push_back(group);
    }
    const std::set<std::uint64_t> critical = critical_groups(lengths, places);
    std::map<std::uint64_t, double> weights;
    // Rounding the running total keeps the sample at `count`, so that its last round is as full as the
    // launch's.
    std::uint64_t covered = 0;
    for (const auto& [doublings, members] : bands | std::views::reverse) {
        covered += members.size();
        const std::uint64_t due = (covered * count + lengths.size() / 2) / lengths.size();
        const std::uint64_t picks =
            std::clamp<std::uint64_t>(due - std::min(due, weights.size()), 1, members.size());
        const std::set<std::uint64_t> chosen = pick_from_band(members, picks, run, critical);
        const auto add_length = [&](double sum, std::uint64_t group) {
            return sum + lengths[group];
        };
        const double weight = std::accumulate(members.begin(), members.end(), 0.0, add_length) /
                              std::accumulate(chosen.begin(), chosen.end(), 0.0, add_length);
        for (const std::uint64_t group : chosen) {
            weights[group] = weight;
        }
    }
    return weights;
}

std::map<std::uint64_t, double> pick_whole_units(std::span<const double> lengths, std::uint64_t count,
                                                 std::uint64_t all_units) {
    std::vector<double> loads(all_units);
    for (std::uint64_t group = 0; group < lengths.size(); ++group) {
        loads[group % all_units] += lengths[group];
    }
    const auto position_of_most = [](const auto& values) -> std::uint64_t {
        return std::ranges::max_element(values) - values.begin();
    };
    // The busiest unit and that of the longest group stand for themselves alone.
    std::map<std::uint64_t, double> unit_weights{{position_of_most(loads), 1},
                                                 {position_of_most(lengths) % all_units, 1}};
    std::multimap<double, std::uint64_t> others;
    for (std::uint64_t unit = 0; unit < all_units; ++unit) {
        if (!unit_weights.contains(unit)) {
            others.emplace(loads[unit], unit);
        }
    }
    // The others are cut into bands of similar loads, and the middle unit of each stands for its band.
    const std::uint64_t bands = count - unit_weights.size();
    const auto at = [&](std::uint64_t position) {
        return std::next(others.begin(), static_cast<std::ptrdiff_t>(position));
    };
    for (std::uint64_t band = 0; band < bands; ++band) {
        const std::uint64_t first = band * others.size() / bands;
        const std::uint64_t end = (band + 1) * others.size() / bands;
        const double load = std::accumulate(at(first), at(end), 0.0,
                                            [](double sum, const auto& unit) { return sum + unit.first; });
        const auto middle = at((first + end) / 2);
        unit_weights[middle->second] = load / middle->first;
    }
    std::map<std::uint64_t, double> weights;
    for (const auto& [unit, weight] : unit_weights) {
        for (std::uint64_t group = unit; group < lengths.size(); group += all_units) {
            weights[group] = weight;
        }
    }
    return weights;
}

} // namespace stagesim::sim::sampling
