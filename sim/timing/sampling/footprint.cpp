#include "sim/timing/sampling/footprint.hpp"

#include <cmath>
#include <utility>

namespace stagesim::sim::sampling {
namespace {

/// A window needs this many groups to estimate the address range that its part of the launch covers.
constexpr std::size_t least_window_groups = 8;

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
                                              std::span<const trace::GroupTrace> traces, double lines) {
    const model::LineShape shape(launch.device);
    model::Cache cache(static_cast<std::uint64_t>(lines) + 1);
    std::vector<std::vector<Misses>> misses;
    for (const trace::GroupTrace& group : traces) {
        std::vector<Misses>& arrays = misses.emplace_back(launch.space.arrays().size());
        for (const trace::WavefrontTrace& wavefront : group.wavefronts) {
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

} // namespace

model::ChipShare share_of_chip(const trace::TimedLaunch& launch, const Sample& sample,
                               std::span<const trace::GroupTrace> traces) {
    const model::LineShape shape(launch.device);
    const std::size_t arrays = launch.space.arrays().size();
    const double sampled =
        static_cast<double>(traces.size()) / static_cast<double>(launch.invocation.launch.groups().count());
    const double cache_lines = std::max(static_cast<double>(launch.device.l2_bytes) / shape.line_bytes, 1.0);
    const std::vector<std::vector<Misses>> misses = count_misses(launch, traces, cache_lines * sampled);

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
    model::ChipShare share{sample.compute_units, sample.share, 1,
                           std::vector<model::ChipShare::Array>(arrays)};
    double own_lines = 0;
    double fetched_lines = 0;
    for (std::size_t array = 0; array < arrays; ++array) {
        if (whole[array].lines == 0) {
            continue;
        }
        const Volume once = scaled_up(whole[array], sampled, shape);
        const double sweeps = std::max(windowed[array].lines / once.lines, 1.0);
        const double fetches = 1 + (sweeps - 1) * (1 - survival(all_lines / sweeps / cache_lines));
        share.arrays[array] = {std::min(once.bytes * fetches * sampled / whole[array].bytes, 1.0),
                               std::clamp(whole[array].lines / sampled / once.lines, 1.0, 1 / sample.share)};
        own_lines += share.arrays[array].fetched * whole[array].lines;
        fetched_lines += once.lines * fetches;
    }
    share.capacity = fetched_lines == 0 ? sampled : std::min(own_lines / fetched_lines, 1.0);
    return share;
}

} // namespace stagesim::sim::sampling
