#pragma once

#include <stagesim/finding.hpp>

#include <array>
#include <string_view>

namespace stagesim::sim::findings {

enum class Kind : std::uint8_t {
#define KIND(enumerator, ...) enumerator,
#include "sim/findings/kinds.def"
    /// For a Finding whose kind is not in the table, because a user's program made it.
    unknown,
};

/// Where a kind comes from, and how it bears on other findings.
enum class Origin : std::uint8_t {
    /// It takes a host that allocates, frees and launches.
    host,
    /// A check finds it, whatever else is wrong.
    independent,
    /// A check finds it, and after it the work-group's synchronisation means nothing.
    breaks_synchronization,
    /// A check finds it, but not in a work-group whose synchronisation is broken, since that could be the
    /// cause.
    follows_broken_synchronization,
    /// It takes a reference kernel to compare with.
    reference,
    /// The kernel is correct, but does not suit the device (`device`) or exceeds a budget (`budget`).
    device,
    budget,
};

struct KindInfo {
    std::string_view name;
    Severity severity;
    Origin origin;
};

inline constexpr auto kind_table = std::to_array<KindInfo>({
#define KIND(enumerator, name, severity, origin) {name, Severity::severity, Origin::origin},
#include "sim/findings/kinds.def"
});

constexpr const KindInfo& info(Kind kind) {
    return kind_table[static_cast<std::size_t>(kind)];
}

constexpr bool is_race(Kind kind) {
    return kind == Kind::data_race || kind == Kind::copy_race;
}

/// Such a warning holds only if every run of the kernel gives it.
constexpr bool calls_redundant(Kind kind) {
    return kind == Kind::redundant_barrier || kind == Kind::redundant_fence_flag ||
           kind == Kind::redundant_ack || kind == Kind::no_access;
}

Kind kind_of(const Finding& finding);

/// A Finding with only its kind's name and severity filled in.
inline Finding finding_of(Kind kind) {
    return {.kind = std::string(info(kind).name), .severity = info(kind).severity};
}

} // namespace stagesim::sim::findings
