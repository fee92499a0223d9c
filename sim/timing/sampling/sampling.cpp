#include "sim/timing/sampling/sampling.hpp"

#include "sim/timing/model/chip.hpp"
#include "sim/timing/sampling/by_length.hpp"
#include "sim/timing/sampling/spread.hpp"

#include <cmath>

namespace stagesim::sim::sampling {
namespace {

/// With fewer rounds of work-groups than this on a unit, the steady state cannot be told from start and end.
constexpr std::uint64_t least_rounds = 8;
/// The sample grows to this many rounds on each unit before more units are added.
constexpr std::uint64_t preferred_rounds = 32;
/// More units than this add no accuracy, so any remaining budget goes to more rounds.
constexpr std::uint64_t most_sampled_units = 24;
/// A long group may use all the bandwidth that its own unit can take, so it needs the share of several units.
constexpr std::uint64_t least_units_if_uneven = 8;
/// An edge class whose work differs from the interior's by less than this share is sampled with the interior.
constexpr double distinct_edge = 0.03;

std::uint64_t divide_up(std::uint64_t value, std::uint64_t divisor) {
    return (value + divisor - 1) / divisor;
}

/// Keeps the edges that differ from the interior, those that matter most first.
void keep_distinct_edges(std::vector<EdgeClass>& classes, std::uint64_t most) {
    const double interior = classes.front().work;
    const auto difference = [&](const EdgeClass& edge) {
        return std::abs(edge.work - interior);
    };
    std::erase_if(classes,
                  [&](const EdgeClass& edge) { return difference(edge) <= distinct_edge * interior; });
    std::ranges::sort(classes, std::greater{}, [&](const EdgeClass& edge) {
        return difference(edge) * static_cast<double>(edge.size.count());
    });
    classes.resize(std::min<std::uint64_t>(classes.size(), most));
}

std::map<std::uint64_t, double> pick_groups(const Extent& groups, const std::vector<EdgeClass>& edges,
                                            std::uint64_t count, std::uint64_t run) {
    std::map<std::uint64_t, double> weights;
    std::uint64_t others = groups.count();
    for (const EdgeClass& edge : edges) {
        const std::uint64_t population = edge.size.count();
        const std::uint64_t picks = std::max<std::uint64_t>(population * count / groups.count(), 1);
        for (std::uint64_t n = 0; n < picks; ++n) {
            std::uint64_t position = spread(n, picks, population, 1);
            while (weights.contains(edge.group(groups, position))) {
                position = (position + 1) % population;
            }
            weights[edge.group(groups, position)] =
                static_cast<double>(population) / static_cast<double>(picks);
        }
        others -= population;
    }
    const auto is_taken = [&](std::uint64_t group) {
        return weights.contains(group) || std::ranges::any_of(edges, [&](const EdgeClass& edge) {
                   return edge.contains(groups, group);
               });
    };
    // Spread picks over the whole launch, and add to them until enough lie off the edges.
    const std::uint64_t picks = std::clamp<std::uint64_t>(count - std::min(count, weights.size()), 1, others);
    std::vector<std::uint64_t> chosen;
    for (std::uint64_t tries = picks; chosen.size() < picks; tries += picks - chosen.size()) {
        chosen.clear();
        for (std::uint64_t n = 0; n < std::min(tries, groups.count()); ++n) {
            const std::uint64_t group = spread(n, std::min(tries, groups.count()), groups.count(), run);
            if (!is_taken(group) && (chosen.empty() || chosen.back() < group)) {
                chosen.push_back(group);
            }
        }
    }
    for (std::uint64_t n = 0; n < picks; ++n) {
        weights[chosen[n * chosen.size() / picks]] = static_cast<double>(others) / static_cast<double>(picks);
    }
    return weights;
}

} // namespace

std::uint64_t EdgeClass::group(const Extent& groups, std::uint64_t position) const {
    const std::uint64_t x = first.x + position % size.x;
    const std::uint64_t y = first.y + position / size.x % size.y;
    const std::uint64_t z = first.z + position / size.x / size.y;
    return (z * groups.y + y) * groups.x + x;
}

std::uint64_t EdgeClass::middle(const Extent& groups) const {
    return group(groups, (size.z / 2 * size.y + size.y / 2) * size.x + size.x / 2);
}

bool EdgeClass::contains(const Extent& groups, std::uint64_t group) const {
    return group % groups.x - first.x < size.x && group / groups.x % groups.y - first.y < size.y &&
           group / groups.x / groups.y - first.z < size.z;
}

std::vector<EdgeClass> edge_classes(const Extent& groups) {
    using Part = std::pair<std::uint64_t, std::uint64_t>;
    const auto parts = [](std::uint64_t count) {
        std::vector<Part> first_and_size;
        if (count > 2) {
            first_and_size.emplace_back(1, count - 2);
        }
        first_and_size.emplace_back(0, 1);
        if (count > 1) {
            first_and_size.emplace_back(count - 1, 1);
        }
        return first_and_size;
    };
    std::vector<EdgeClass> classes;
    for (const Part& z : parts(groups.z)) {
        for (const Part& y : parts(groups.y)) {
            for (const Part& x : parts(groups.x)) {
                classes.push_back({{x.first, y.first, z.first}, {x.second, y.second, z.second}});
            }
        }
    }
    return classes;
}

double mean_work(std::span<const EdgeClass> classes) {
    double work = 0;
    double population = 0;
    for (const EdgeClass& edge : classes) {
        work += edge.work * static_cast<double>(edge.size.count());
        population += static_cast<double>(edge.size.count());
    }
    return std::max(work / population, 1.0);
}

std::optional<Sample> choose_sample(const trace::TimedLaunch& launch, std::vector<EdgeClass> classes,
                                    std::span<const double> lengths, double budget) {
    const Extent groups = launch.invocation.launch.groups();
    const std::uint64_t total = groups.count();
    const double work = lengths.empty() ? mean_work(classes) : std::max(mean_of(lengths), 1.0);
    const auto affordable = static_cast<std::uint64_t>(budget / work);
    if (total <= affordable + affordable / 2) {
        return std::nullopt;
    }

    const std::uint64_t all_units = std::min<std::uint64_t>(launch.device.chip_compute_units, total);
    const std::uint64_t unit_groups =
        std::min(divide_up(total, all_units), least_rounds * launch.unit_groups);
    const std::uint64_t affordable_units =
        affordable / std::min(divide_up(total, all_units), preferred_rounds * launch.unit_groups);
    const std::uint64_t units =
        std::min({std::max(affordable_units, are_uneven(lengths) ? least_units_if_uneven : 1), all_units,
                  most_sampled_units});
    const std::uint64_t their_groups = divide_up(total * units, all_units);
    // Only whole rounds are left out, so that the last one is as full as the launch's.
    const std::uint64_t round = units * launch.unit_groups;
    const std::uint64_t wanted = std::min(their_groups, std::max(affordable, units * unit_groups));
    const std::uint64_t count = their_groups - (their_groups - wanted) / round * round;
    if (count == total) {
        return std::nullopt;
    }

    // Where the address picks the channel, it matters that neighbouring groups run at the same time.
    const std::uint64_t run =
        launch.device.dram_channels > 1 ? std::clamp<std::uint64_t>(count / least_rounds, 1, round) : 1;
    Sample sample{static_cast<unsigned>(units),
                  static_cast<double>(their_groups) / static_cast<double>(total)};
    if (lengths.empty()) {
        keep_distinct_edges(classes, count / 2);
        sample.weights = pick_groups(groups, classes, count, run);
    } else if (total <= model::place_count(launch) && are_uneven(lengths)) {
        sample.weights = pick_whole_units(lengths, units, all_units);
    } else {
        sample.weights = pick_by_length(lengths, count, run, model::place_count(launch));
    }
    return sample;
}

Sample whole_launch(const trace::TimedLaunch& launch) {
    Sample sample{model::busy_units(launch)};
    for (std::uint64_t group = 0; group < launch.invocation.launch.groups().count(); ++group) {
        sample.weights[group] = 1;
    }
    return sample;
}

} // namespace stagesim::sim::sampling
