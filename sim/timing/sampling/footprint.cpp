#include "sim/timing/sampling/footprint.hpp"

#include "sim/timing/model/memory_system.hpp"

#include <cmath>
#include <unordered_map>
#include <utility>

namespace stagesim::sim::sampling {
namespace {

/// A window needs this many groups to estimate the address range that its part of the launch covers.
constexpr std::size_t least_window_groups = 8;
/// Two wavefronts are in step if they have made the same number of requests, give or take this many or this
/// share of all theirs.
constexpr std::size_t requests_in_step = 64;
constexpr double share_in_step = 0.1;
/// One in this many lines is enough to tell whether they are.
constexpr std::uint64_t watched_lines = 8;
/// A line is widely shared if the other compute units use it at least this often for each use by a timed one.
constexpr double widely_shared = 0.5;

/// The cache misses of some work-groups in one array, in a cache that no other groups use.
struct Misses {
    double lines = 0;
    double bytes = 0;
    std::uint64_t lowest = ~std::uint64_t{0};
    std::uint64_t highest = 0;
    /// The sectors of a line that any access uses.
    std::uint32_t sectors = 0;
    /// The number of these groups, and the sum of the ranges of lines that each of them spans.
    double groups = 0;
    double own_ranges = 0;

    double range() const { return static_cast<double>(highest - lowest + 1); }
    Misses& operator+=(const Misses& other) {
        groups += other.groups;
        own_ranges += other.own_ranges;
        lines += other.lines;
        bytes += other.bytes;
        lowest = std::min(lowest, other.lowest);
        highest = std::max(highest, other.highest);
        sectors |= other.sectors;
        return *this;
    }
};

/// Distinct lines and bytes of the whole launch.
struct Volume {
    double lines = 0;
    double bytes = 0;
};

/// Scales the sample's misses up to the whole launch, capped by the size of the address range.
Volume scaled_up(const Misses& misses, double sampled, const model::LineShape& shape) {
    if (misses.lines == 0) {
        return {};
    }
    // Untimed groups extend the range beyond the first and the last timed group.
    const double step =
        (misses.range() - misses.own_ranges / misses.groups) / std::max(misses.groups - 1, 1.0);
    const double range = misses.groups > 1 ? misses.range() + step * (1 - sampled) : misses.range() / sampled;
    return {std::min(misses.lines / sampled, range),
            std::min(misses.bytes / sampled, range * shape.bytes_of(misses.sectors))};
}

/// The chance that a line is still cached after `caches` times the cache's capacity of other lines have been
/// loaded into random sets.
double survival(double caches) {
    const double mean = caches * model::Cache::ways;
    double term = std::exp(-mean);
    double sum = 0;
    for (unsigned others = 1; others <= model::Cache::ways; ++others) {
        sum += term;
        term *= mean / others;
    }
    return sum;
}

/// The misses of each traced group in each array.
std::vector<std::vector<Misses>> count_misses(const trace::TimedLaunch& launch,
                                              std::span<const RecordedGroup> groups, double lines) {
    const model::LineShape shape(launch.device);
    model::Cache cache(static_cast<std::uint64_t>(lines) + 1);
    std::vector<std::vector<Misses>> misses;
    for (const RecordedGroup& group : groups) {
        std::vector<Misses>& arrays = misses.emplace_back(launch.space.arrays().size());
        for (const trace::WavefrontTrace& wavefront : group.trace.wavefronts) {
            for (const trace::Request& request : wavefront.requests) {
                if (const isa::ArrayId array = shape.array_of(request.line); array < arrays.size()) {
                    model::Cache::Line evicted;
                    model::Cache::Line& line = cache.touch(request.line, evicted);
                    const std::uint32_t sectors = shape.whole_bursts(request.sectors);
                    arrays[array] += {line.valid == 0 ? 1.0 : 0.0,
                                      static_cast<double>(shape.bytes_of(sectors & ~line.valid)),
                                      request.line, request.line, sectors};
                    line.valid |= sectors;
                }
            }
        }
        for (Misses& array : arrays) {
            array.groups = array.sectors == 0 ? 0 : 1;
            array.own_ranges = array.groups * array.range();
        }
    }
    return misses;
}

/// Footprint::Array::in_step of each array, from the groups of the first round.
std::vector<double> shares_in_step(const trace::TimedLaunch& launch, std::span<const RecordedGroup> groups) {
    struct FirstUse {
        const RecordedGroup* group = nullptr;
        std::size_t position = 0;
    };
    const model::LineShape shape(launch.device);
    std::unordered_map<std::uint64_t, FirstUse> first_uses;
    // Groups are taken to be in step until they show otherwise.
    std::vector<double> shared(launch.space.arrays().size(), 1);
    std::vector<double> in_step = shared;
    for (const RecordedGroup& group : groups) {
        for (const trace::WavefrontTrace& wavefront : group.trace.wavefronts) {
            const std::size_t count = wavefront.requests.size();
            const auto tolerance = std::max(
                requests_in_step, static_cast<std::size_t>(share_in_step * static_cast<double>(count)));
            for (std::size_t position = 0; position < count; ++position) {
                const std::uint64_t line = wavefront.requests[position].line;
                const isa::ArrayId array = shape.array_of(line);
                if (array >= shared.size() || model::scramble(line) % watched_lines != 0) {
                    continue;
                }
                const FirstUse& first =
                    first_uses.try_emplace(line, FirstUse{&group, position}).first->second;
                if (first.group != &group) {
                    shared[array] += 1;
                    in_step[array] +=
                        std::max(position, first.position) - std::min(position, first.position) <= tolerance
                            ? 1
                            : 0;
                }
            }
        }
    }
    std::ranges::transform(in_step, shared, in_step.begin(), std::divides{});
    return in_step;
}

/// For each slice, the launch's misses in one array as a share of the sample's, both for the same length.
std::vector<double> fetched_by_census(const Census& census, std::size_t array,
                                      std::span<const RecordedGroup> groups,
                                      const std::vector<std::vector<Misses>>& misses) {
    struct Slice {
        double length = 0;
        double sampled_length = 0;
        double sampled_bytes = 0;
    };
    std::vector<Slice> slices(census.missed_bytes[array].size());
    for (std::uint64_t group = 0; group < census.lengths.size(); ++group) {
        slices[group / census.slice_groups].length += census.lengths[group];
    }
    for (std::size_t position = 0; position < groups.size(); ++position) {
        const std::uint64_t group = groups[position].trace.group;
        slices[group / census.slice_groups].sampled_length +=
            census.lengths[group] / groups[position].stretch;
        slices[group / census.slice_groups].sampled_bytes += misses[position][array].bytes;
    }
    std::vector<double> fetched;
    for (const Slice& slice : slices) {
        const double due =
            census.missed_bytes[array][fetched.size()] * slice.sampled_length / std::max(slice.length, 1.0);
        fetched.push_back(due < slice.sampled_bytes ? due / slice.sampled_bytes : 1);
    }
    return fetched;
}

/// Makes each line's atomics take the same share of the sample's time as they take of the whole launch's.
std::unordered_map<std::uint64_t, double> crowding_by_census(const Census& census, const Sample& sample,
                                                             std::span<const RecordedGroup> groups) {
    std::unordered_map<std::uint64_t, double> crowding;
    if (census.atomic_rounds.empty()) {
        return crowding;
    }
    std::unordered_map<std::uint64_t, double> sampled_rounds;
    double sampled_length = 0;
    for (const RecordedGroup& group : groups) {
        sampled_length += census.lengths[group.trace.group];
        for (const trace::WavefrontTrace& wavefront : group.trace.wavefronts) {
            for (const trace::Request& request : wavefront.requests) {
                if (census.atomic_rounds.contains(request.line)) {
                    sampled_rounds[request.line] += request.rounds * group.stretch;
                }
            }
        }
    }
    const double share_of_time = sampled_length / census.total_length() / sample.share;
    for (const auto& [line, rounds] : sampled_rounds) {
        const double all_rounds = census.atomic_rounds.at(line);
        crowding[line] = all_rounds > rounds ? all_rounds * share_of_time / rounds : 1;
    }
    return crowding;
}

} // namespace

Footprint footprint_of(const trace::TimedLaunch& launch, const Sample& sample,
                       std::span<const RecordedGroup> groups, const Census* census) {
    if (groups.size() == launch.invocation.launch.groups().count()) {
        return {};
    }
    const model::LineShape shape(launch.device);
    const std::size_t arrays = launch.space.arrays().size();
    const double sampled =
        static_cast<double>(groups.size()) / static_cast<double>(launch.invocation.launch.groups().count());
    const double cache_lines = std::max(static_cast<double>(launch.device.l2_bytes) / shape.line_bytes, 1.0);
    const std::vector<std::vector<Misses>> misses = count_misses(launch, groups, cache_lines * sampled);

    // Within a window of the launch that fits the cache, each line is fetched once.
    std::vector<Misses> whole(arrays);
    std::vector<Misses> window(arrays);
    std::vector<Volume> windowed(arrays);
    for (std::size_t group = 0, first = 0; group < misses.size(); ++group) {
        double window_lines = 0;
        for (std::size_t array = 0; array < arrays; ++array) {
            whole[array] += misses[group][array];
            window[array] += misses[group][array];
            window_lines += scaled_up(window[array], sampled, shape).lines;
        }
        if (group + 1 == misses.size() ||
            (window_lines > cache_lines / 2 && group + 1 - first >= least_window_groups)) {
            for (std::size_t array = 0; array < arrays; ++array) {
                const Volume volume = scaled_up(std::exchange(window[array], {}), sampled, shape);
                windowed[array] = {windowed[array].lines + volume.lines,
                                   windowed[array].bytes + volume.bytes};
            }
            first = group + 1;
        }
    }
    double all_lines = 0;
    for (const Volume& volume : windowed) {
        all_lines += volume.lines;
    }

    // An array that the windows cover several times is swept, and may survive from one sweep to the next.
    Footprint footprint{.slice_groups = census == nullptr ? 1 : census->slice_groups,
                        .arrays = std::vector<Footprint::Array>(arrays)};
    const std::size_t first_round = std::size_t{sample.compute_units} * launch.unit_groups;
    const std::vector<double> in_step =
        shares_in_step(launch, groups.first(std::min(first_round, groups.size())));
    double own_lines = 0;
    double fetched_lines = 0;
    for (std::size_t array = 0; array < arrays; ++array) {
        if (whole[array].lines == 0) {
            continue;
        }
        const Volume once = scaled_up(whole[array], sampled, shape);
        const double sweeps = std::max(windowed[array].lines / once.lines, 1.0);
        const double fetches = 1 + (sweeps - 1) * (1 - survival(all_lines / sweeps / cache_lines));
        const double fetched = std::min(once.bytes * fetches * sampled / whole[array].bytes, 1.0);
        const bool is_indirect = census != nullptr && !census->missed_bytes[array].empty();
        footprint.arrays[array] = {
            is_indirect ? fetched_by_census(*census, array, groups, misses) : std::vector{fetched},
            std::clamp(whole[array].lines / sampled / once.lines, 1.0, 1 / sample.share), in_step[array],
            is_indirect};
        own_lines += fetched * whole[array].lines;
        fetched_lines += once.lines * fetches;
    }
    if (census != nullptr) {
        footprint.crowding_of_line = crowding_by_census(*census, sample, groups);
        for (const auto& [line, rounds] : census->atomic_rounds) {
            const auto seen = footprint.crowding_of_line.find(line);
            if (seen == footprint.crowding_of_line.end() || seen->second * sample.share < widely_shared) {
                footprint.partly_shared_rounds = std::max(footprint.partly_shared_rounds, rounds);
            }
        }
    }
    footprint.capacity = fetched_lines == 0 ? sampled : std::min(own_lines / fetched_lines, 1.0);
    return footprint;
}

} // namespace stagesim::sim::sampling
