#include "sim/library/simulate.hpp"

#include "sim/devices/device.hpp"
#include "sim/launch/validate.hpp"
#include "sim/library/policy.hpp"
#include "sim/timing/profile_launch.hpp"
#include "sim/verification/check.hpp"

#include <fmt/core.h>

namespace stagesim::sim {
namespace {

std::optional<Device> choose_device(Task task, const isa::Program& program, const Options& options) {
    const std::string& name = options.device.empty() ? program.default_device : options.device;
    if (name.empty() && task == Task::check && options.device_changes.empty()) {
        return std::nullopt;
    }
    return load_device(name.empty() ? std::string(default_device) : name, options.device_changes);
}

/// One task, from its inputs to its report.
class Simulation {
public:
    Simulation(const Kernel& kernel, const Options& options, std::optional<Device> device)
        : program_(kernel.program()), options_(options), device_(std::move(device)) {}

    Report perform(Task task, const Inputs& inputs) {
        const Invocation& invocation = inputs.invocation();
        report_ = {.kernel = program_.name,
                   .file = program_.files.empty() ? "" : program_.files.front().path,
                   .device = device_ ? device_->name : "",
                   .launch = invocation.launch,
                   .notes = inputs.notes()};
        validate(program_, invocation, options_.limits);
        if (device_) {
            consult_device(task, invocation);
        }
        if (task == Task::check || !device_) {
            check(invocation);
        } else if (task == Task::run) {
            const Inputs originals(invocation);
            check(invocation);
            profile(originals.invocation());
        } else {
            profile(invocation);
        }
        if (task == Task::profile_with_results && report_.finished) {
            execute_for_results(invocation);
        }
        apply_policy(report_, options_);
        return std::move(report_);
    }

private:
    /// `run` goes on without a device that cannot take the kernel, since the findings are still of use.
    void consult_device(Task task, const Invocation& invocation) {
        const std::optional<std::string> refusal = why_unsupported(*device_, program_, invocation);
        if (refusal && task != Task::run) {
            throw Error(*refusal);
        }
        if (refusal) {
            report_.device_refusal = *refusal;
            device_.reset();
        } else if (task == Task::check) {
            add_findings(device_warnings(*device_, program_, invocation.launch));
        }
    }

    Outcome execute(const Invocation& invocation, bool advises) {
        const ExecutionOptions execution{.wavefront_width = device_ ? device_->chip_wavefront_width : 0,
                                         .threads = options_.threads,
                                         .schedule = options_.schedule,
                                         .acks = options_.acks,
                                         .limits = options_.limits,
                                         .monitor = options_.monitor};
        Outcome outcome = check_launch(program_, invocation, {.execution = execution, .advises = advises});
        report_.finished = outcome.finished;
        report_.interrupted = outcome.interrupted;
        report_.printed = std::move(outcome.printed);
        return outcome;
    }

    void check(const Invocation& invocation) {
        report_.checked = true;
        add_findings(execute(invocation, options_.advises).findings);
    }

    void execute_for_results(const Invocation& invocation) {
        if (const Outcome outcome = execute(invocation, false); !outcome.finished) {
            add_findings(outcome.findings);
        }
    }

    void profile(const Invocation& invocation) {
        if (!report_.finished) {
            return;
        }
        const ProfileOptions settings{.times_all_groups = options_.times_all_groups,
                                      .acks = options_.acks,
                                      .limits = options_.limits,
                                      .monitor = options_.monitor};
        Profile result;
        try {
            result = profile_launch(program_, invocation, *device_, settings);
        } catch (const Error& error) {
            if (!report_.checked) {
                throw;
            }
            report_.device_refusal = error.what();
            return;
        }
        add_findings(result.warnings);
        // A check has seen every fault of the timed groups, unless one depends on their order.
        if (!report_.checked || !result.finished) {
            add_findings(result.faults);
        }
        report_.finished = result.finished;
        if (result.finished) {
            report_.profile = std::move(result);
        } else {
            report_.interrupted = options_.monitor != nullptr && options_.monitor->stop_requested;
        }
    }

    void add_findings(const std::vector<Finding>& findings) {
        const std::size_t earlier = report_.findings.size();
        for (const Finding& finding : findings) {
            const auto is_same = [&](const Finding& other) {
                return other.kind == finding.kind && other.locations == finding.locations;
            };
            if (std::ranges::none_of(std::span(report_.findings).first(earlier), is_same)) {
                report_.findings.push_back(finding);
            }
        }
    }

    const isa::Program& program_;
    const Options& options_;
    std::optional<Device> device_;
    Report report_;
};

Report simulate_arguments(Task task, const Kernel& kernel, const Arguments& arguments,
                          const Options& options) {
    const std::optional<Launch>& launch = options.launch ? options.launch : kernel.program().default_launch;
    if (!launch) {
        throw Error(fmt::format("{} declares no launch: set Options::launch", kernel.name()));
    }
    return simulate(task, kernel, Inputs(kernel.program(), *launch, arguments, options.limits), options);
}

} // namespace

Report simulate(Task task, const Kernel& kernel, const Inputs& inputs, const Options& options) {
    if (task == Task::check && has_budget(options.budgets)) {
        throw Error("a budget needs a profile: use 'run' or 'profile' in place of 'check'");
    }
    return Simulation(kernel, options, choose_device(task, kernel.program(), options)).perform(task, inputs);
}

} // namespace stagesim::sim

namespace stagesim {

Report check(const Kernel& kernel, const Arguments& arguments, const Options& options) {
    return sim::simulate_arguments(sim::Task::check, kernel, arguments, options);
}

Report profile(const Kernel& kernel, const Arguments& arguments, const Options& options) {
    return sim::simulate_arguments(sim::Task::profile, kernel, arguments, options);
}

Report run(const Kernel& kernel, const Arguments& arguments, const Options& options) {
    return sim::simulate_arguments(sim::Task::run, kernel, arguments, options);
}

} // namespace stagesim
