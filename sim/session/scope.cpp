#include "sim/session/scope.hpp"

#include <fmt/format.h>

namespace stagesim::sim::session {
namespace {

Finding no_access_warning(const Report& report) {
    Finding warning = findings::finding_of(findings::Kind::no_access);
    warning.message = fmt::format("no {} of {} reads or writes any memory",
                                  report.is_cuda ? "thread" : "work-item", report.kernel);
    warning.explanation =
        "So there was nothing to check. A size of 0, or a test that nothing passes, is the usual cause.";
    return warning;
}

} // namespace

std::optional<DataDependence> CheckedScope::dependence(const checks::Outcome& outcome) const {
    const checks::CheckedLaunch launch(kernel.executable, inputs.invocation());
    checks::DataQuestion question{.is_free = all_buffers(launch),
                                  .has_unwritten_values = outcome.has_unwritten_values,
                                  .accepts_equal_stores = kernel.options.accepts_equal_stores};
    if (free_buffers) {
        std::vector<std::uint64_t> addresses(free_buffers->begin(), free_buffers->end());
        for (const inputs::LeftOut& buffer : inputs.left_out()) {
            addresses.insert(addresses.end(), buffer.is_local ? 0 : 1, buffer.address);
        }
        question.is_free.assign(question.is_free.size(), false);
        for (const std::uint64_t address : addresses) {
            if (const isa::ArrayId position = launch.space.position_of(address);
                position != launch::AddressSpace::none) {
                question.is_free[position] = true;
            }
        }
    }
    const std::optional<checks::Dependence>& found = kernel.dependence(launch, question);
    if (!found) {
        return std::nullopt;
    }
    return DataDependence{launch.location(launch.leading_location(found->instruction), "data"), found->text};
}

void CheckedScope::describe(const checks::Outcome& outcome, Report& report) const {
    if (!outcome.finished || outcome.branches.empty()) {
        return;
    }
    report.coverage = kernel.coverage(outcome.branches);
    if (std::ranges::count(outcome.findings, Severity::error, &Finding::severity) != 0) {
        return;
    }
    report.data_dependence = dependence(outcome);
    report.holds_for_all_data = !report.data_dependence;
    if (!report.coverage.touches_memory) {
        report.findings.push_back(no_access_warning(report));
    }
}

} // namespace stagesim::sim::session
