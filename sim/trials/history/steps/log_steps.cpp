#include "isa/passes/passes.hpp"
#include "sim/trials/history/inspect.hpp"
#include "sim/trials/history/steps/marks.hpp"
#include "sim/trials/history/steps/step_recorder.hpp"
#include "sim/trials/history/steps/window.hpp"
#include "sim/trials/history/watch.hpp"

#include <stagesim/error.hpp>

namespace stagesim::sim::history {
namespace {

constexpr std::uint64_t most_logged_instructions = 1'000'000;

/// The steps are worth having even without the variables, as when those make the kernel pass its size limit.
isa::Program program_to_log(const Kernel& kernel) {
    try {
        const Kernel twin = kernel.showing_variables();
        // The launch's arguments name the arrays by their numbers.
        if (std::ranges::equal(twin.program().arrays, kernel.program().arrays, {}, &isa::Array::name,
                               &isa::Array::name)) {
            return twin.program();
        }
    } catch (const Error&) {
        return kernel.program();
    }
    return kernel.program();
}

} // namespace

StepLog log_steps(const Kernel& kernel, const Subject& subject) {
    const isa::Program program = isa::passes::with_shown_values(program_to_log(kernel));
    const Launch& launch = subject.invocation.launch;
    StepLog log{.wavefront_width = subject.execution.lanes(),
                .group_size = launch::group_size(launch, subject.group),
                .has_peers = launch.has_clusters()};
    StepRecorder recorder(program, subject.invocation, log);
    log.is_truncated = !watch_group(program, subject.invocation, subject.execution, subject.group,
                                    {[&](const machine::Step& step) { return recorder.see_step(step); },
                                     [&](const machine::Event& event) { recorder.see_event(event); },
                                     most_logged_instructions});
    for (const Finding& finding : subject.findings) {
        if (finding.severity == Severity::error && log.marks.empty()) {
            log.marks = find_marks(log, finding, launch::coordinates(subject.group, launch.groups()));
            log.finding = log.marks.empty() ? std::nullopt : std::optional(finding);
        }
    }
    keep_window(log);
    return log;
}

} // namespace stagesim::sim::history
