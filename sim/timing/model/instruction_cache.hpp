#pragma once

#include "sim/timing/devices/device.hpp"
#include "sim/timing/model/server.hpp"

namespace stagesim::sim::model {

/// A compute unit's instruction cache and the one behind it. Each replaces the line that came in first.
class InstructionCache {
public:
    InstructionCache(const devices::Device& device, std::uint32_t lines_of_code);

    bool exists() const { return inner_.capacity != 0; }
    /// Returns when the line's instructions can issue, if it is asked for at `now`.
    Cycle fetch(std::uint32_t line, Cycle now);

private:
    struct Level {
        std::int64_t capacity = 0;
        std::int64_t fills = 0;
        /// For each line of the code, the value of `fills` at which it is replaced.
        std::vector<std::int64_t> kept_until;

        /// Returns whether the line was there already.
        bool touch(std::uint32_t line);
    };

    const devices::Device& device_;
    Level inner_;
    Level outer_;
    Server port_;
    std::vector<Cycle> arrivals_;
};

} // namespace stagesim::sim::model
