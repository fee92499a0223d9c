#pragma once

#include "sim/memory/snapshot.hpp"
#include "sim/trials/check.hpp"
#include "tests/sim/checks/oracle.hpp"

#include <algorithm>

namespace stagesim::checks_test {

inline bool is_race(const Finding& finding) {
    return finding.kind == "data-race" || finding.kind == "async-copy-race";
}

inline std::set<std::string> error_kinds(const sim::checks::Outcome& outcome) {
    std::set<std::string> kinds;
    for (const Finding& finding : outcome.findings) {
        if (finding.severity == Severity::error) {
            kinds.insert(finding.kind);
        }
    }
    return kinds;
}

inline LinePairs racing_lines(const sim::checks::Outcome& outcome) {
    LinePairs pairs;
    for (const Finding& finding : outcome.findings) {
        if (is_race(finding)) {
            const std::vector<FindingLocation>& places = finding.locations;
            const bool has_second = places.size() > 1 && places[1].role != "call";
            pairs.insert(std::minmax(places[0].line, places[has_second ? 1 : 0].line));
        }
    }
    return pairs;
}

/// Leaves the buffers as they were.
inline sim::checks::Outcome verdict_on(const isa::Program& program, const sim::launch::Invocation& invocation,
                                       const sim::machine::ExecutionOptions& options = {.threads = 1},
                                       bool advises = false) {
    const sim::memory::Rollback rollback(*invocation.memory);
    return sim::trials::check_launch(program, invocation, {options, advises});
}

} // namespace stagesim::checks_test
