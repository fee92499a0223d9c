#pragma once

#include <stagesim/finding.hpp>

#include <array>
#include <string_view>

namespace stagesim::sim::checks {

/// The kinds of finding. Reports list them in this order, which puts a cause before what it can lead to.
enum class Kind : std::uint8_t {
    barrier_divergence,
    copy_divergence,
    mbarrier_misuse,
    event_misuse,
    invalid_copy,
    deadlock,
    out_of_bounds,
    misaligned_access,
    constant_write,
    copy_race,
    data_race,
    ack_hazard,
    copy_unwaited,
    shuffle_mask,
    uninitialized_read,
    division_by_zero,
    assertion_failure,
    redundant_barrier,
    redundant_fence_flag,
    redundant_ack,
};

struct KindInfo {
    std::string_view name;
    Severity severity = Severity::error;
    /// After it, the work-group's synchronisation means nothing.
    bool breaks_synchronization = false;
    /// Broken synchronisation can cause it, so it is not reported in such a work-group.
    bool follows_broken_synchronization = false;
};

inline constexpr auto kind_table = std::to_array<KindInfo>({
    {.name = "barrier-divergence", .breaks_synchronization = true},
    {.name = "async-copy-divergence", .breaks_synchronization = true},
    {.name = "mbarrier-misuse", .breaks_synchronization = true},
    {.name = "event-misuse", .follows_broken_synchronization = true},
    {.name = "async-copy-invalid"},
    {.name = "deadlock", .follows_broken_synchronization = true},
    {.name = "out-of-bounds"},
    {.name = "misaligned-access"},
    {.name = "constant-write"},
    {.name = "async-copy-race", .follows_broken_synchronization = true},
    {.name = "data-race", .follows_broken_synchronization = true},
    {.name = "ack-hazard", .follows_broken_synchronization = true},
    {.name = "async-copy-unwaited", .follows_broken_synchronization = true},
    {.name = "shuffle-mask"},
    {.name = "uninitialized-read", .follows_broken_synchronization = true},
    {.name = "division-by-zero"},
    {.name = "assertion-failure"},
    {.name = "redundant-barrier", .severity = Severity::warning},
    {.name = "redundant-fence-flag", .severity = Severity::warning},
    {.name = "redundant-ack", .severity = Severity::warning},
});
static_assert(kind_table.size() == static_cast<std::size_t>(Kind::redundant_ack) + 1);

constexpr bool is_race(Kind kind) {
    return kind == Kind::data_race || kind == Kind::copy_race;
}

constexpr const KindInfo& info(Kind kind) {
    return kind_table[static_cast<std::size_t>(kind)];
}

} // namespace stagesim::sim::checks
