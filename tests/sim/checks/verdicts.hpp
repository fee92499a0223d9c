#pragma once

#include "sim/memory/snapshot.hpp"
#include "sim/trials/check.hpp"
#include "sim/trials/launcher.hpp"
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
            const std::vector<Participant>& parties = finding.witness.participants;
            pairs.insert(std::minmax(parties.at(0).location.line, parties.at(1).location.line));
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

/// The verdict of the one interleaving that the oracle follows too, without the trials of others.
inline sim::checks::Outcome verdict_on_one_run(const isa::Program& program,
                                               const sim::launch::Invocation& invocation) {
    const sim::decoding::Executable executable(program);
    const sim::checks::CheckedLaunch launch(executable, invocation);
    const sim::machine::ExecutionOptions options{.threads = 1};
    sim::memory::Rollback inputs(*invocation.memory);
    // An observed launch keeps the device's wavefronts, as the oracle's does.
    struct Bystander final : sim::machine::Observer {
        void on_step(const sim::machine::Step& /*step*/) override {}
    } bystander;
    sim::trials::Launcher launcher(launch, options, inputs);
    return to_outcome(launch, launcher.run({.observer = &bystander, .runs_ahead = true}));
}

} // namespace stagesim::checks_test
