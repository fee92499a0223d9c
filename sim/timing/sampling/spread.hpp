#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace stagesim::sim::sampling {

/// The n-th of `count` sample positions below `population`. One run of positions comes from each of equal
/// strata, offset by the golden ratio so that the sample does not line up with any period of the launch.
inline std::uint64_t spread(std::uint64_t n, std::uint64_t count, std::uint64_t population,
                            std::uint64_t run) {
    const double stride = static_cast<double>(population) / static_cast<double>(count);
    const std::uint64_t stratum = n / run;
    const std::uint64_t first = stratum * run;
    const double slack = (stride - 1) * static_cast<double>(std::min(run, count - first)) + 1;
    const double jitter = std::fmod(0.5 + static_cast<double>(stratum) * std::numbers::phi, 1.0);
    const auto start = static_cast<std::uint64_t>(static_cast<double>(first) * stride + jitter * slack);
    return std::min(start + n % run, population - 1);
}

} // namespace stagesim::sim::sampling
