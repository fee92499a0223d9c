#include "tools/cli/study/measurement.hpp"

#include "sim/inputs/recipe.hpp"
#include "sim/report/summary.hpp"
#include "sim/report/wording.hpp"
#include "sim/session/simulate.hpp"
#include "tools/cli/request/digest.hpp"
#include "tools/support/console/console.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::tools::study {
namespace {

std::vector<std::string> buffer_digests(const sim::inputs::Inputs& inputs) {
    std::vector<std::string> digests(inputs.slots().size());
    for (std::size_t slot = 0; slot < digests.size(); ++slot) {
        digests[slot] = request::digest(inputs.bytes(slot));
    }
    return digests;
}

/// A buffer that was left out says nothing of the problem, as it grows with the kernel's reach.
std::string problem_digest(const Launch& launch, const sim::inputs::Inputs& inputs,
                           const std::vector<std::string>& buffers) {
    std::string text = fmt::format("{},{},{}", launch.global.x, launch.global.y, launch.global.z);
    for (std::size_t slot = 0; slot < buffers.size(); ++slot) {
        if (inputs.slots()[slot].kind == isa::Parameter::Kind::buffer && !inputs.is_variable(slot) &&
            std::ranges::count(inputs.left_out(), slot, &sim::inputs::LeftOut::slot) == 0) {
            text += buffers[slot];
        }
    }
    return request::digest(text);
}

void take_output(Measurement& measurement, const sim::inputs::Inputs& inputs,
                 const std::vector<std::string>& before) {
    const std::vector<std::string> after = buffer_digests(inputs);
    std::string changed;
    measurement.sketch.emplace();
    for (std::size_t slot = 0; slot < after.size(); ++slot) {
        if (after[slot] != before[slot] && !inputs.is_as_made_up(slot)) {
            changed += after[slot];
            measurement.sketch->add_buffer(inputs.bytes(slot), sim::inputs::element_of(inputs.slots()[slot]));
        }
    }
    measurement.output = request::digest(changed);
}

void take_verdict(Measurement& measurement, const Report& report) {
    measurement.errors = report.count(Severity::error);
    measurement.warnings = report.count(Severity::warning);
    if (measurement.errors > 0) {
        const Finding& first = report.findings.front();
        measurement.status = Measurement::Status::has_errors;
        measurement.reason = first.locations.empty()
                                 ? first.kind
                                 : fmt::format("{} at line {}", first.kind, first.locations[0].line);
    } else if (report.profile) {
        measurement.status = Measurement::Status::clean;
    } else {
        measurement.reason = report.finished ? report.device_refusal : "the kernel cannot finish";
    }
}

void take_profile(Measurement& measurement, const Profile& profile) {
    measurement.is_timed = true;
    measurement.cycles = profile.cycles;
    measurement.seconds = profile.seconds;
    measurement.range = profile.range;
    measurement.main_cause = sim::report::main_cause(profile).name();
    measurement.occupancy = profile.occupancy.achieved;
    measurement.instructions = profile.total.executed;
    measurement.acks = profile.acks.executed();
    measurement.ack_explanation = profile.acks.explanation;
    measurement.local_passes = profile.total.local_passes;
    measurement.global_transactions = profile.total.global_transactions;
    measurement.stalls = profile.total.stalls;
    measurement.is_sampled = profile.sampling.is_sampled();
}

} // namespace

bool are_tied(const Measurement& one, const Measurement& other) {
    const double margin =
        std::max(one.range.value_or(TimeRange{}).tie_margin, other.range.value_or(TimeRange{}).tie_margin);
    return std::max(one.seconds, other.seconds) <= (1 + margin) * std::min(one.seconds, other.seconds);
}

std::string range_text(const Measurement& measurement) {
    const std::optional<TimeRange>& range = measurement.range;
    return range
               ? sim::report::range_text(range->low * measurement.seconds, range->high * measurement.seconds)
               : "";
}

std::optional<Measurement> measure(const request::Request& request, const request::LoadedKernel& loaded,
                                   const Launch& launch, const std::string& label) {
    const sim::inputs::Inputs inputs = make_inputs(request, loaded, launch);
    const std::vector<std::string> before = buffer_digests(inputs);
    const console::Watch watch(label);
    Options options = request.options;
    options.advises = false;
    options.monitor = &console::Watch::monitor();
    const Report report = sim::session::simulate(Task::run, loaded.kernel, inputs, options);
    if (report.interrupted) {
        return std::nullopt;
    }
    Measurement measurement{.problem = problem_digest(launch, inputs, before)};
    take_verdict(measurement, report);
    if (report.finished) {
        take_output(measurement, inputs, before);
    }
    if (report.profile) {
        take_profile(measurement, *report.profile);
    }
    return measurement;
}

} // namespace stagesim::tools::study
