#include "sim/trials/history/inspect.hpp"
#include "sim/trials/history/watch.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <ranges>

namespace stagesim::sim::history {

std::uint64_t choose_group(const launch::Invocation& invocation, const std::optional<Position>& wanted,
                           std::span<const Finding> findings) {
    const Extent groups = invocation.launch.groups();
    if (wanted) {
        const auto [x, y, z] = *wanted;
        if (x < groups.x && y < groups.y && z < groups.z) {
            return linear_number(*wanted, groups);
        }
        // A whole program may have other launches that are large enough.
        if (!invocation.has_host) {
            throw Error(fmt::format("there is no work-group ({},{},{}) to show: the last is ({},{},{})", x, y,
                                    z, groups.x - 1, groups.y - 1, groups.z - 1));
        }
    }
    for (const Finding& finding : findings) {
        for (const Participant& participant : finding.witness.participants | std::views::reverse) {
            if (finding.severity == Severity::error && participant.group) {
                return linear_number(*participant.group, groups);
            }
        }
    }
    return 0;
}

} // namespace stagesim::sim::history
