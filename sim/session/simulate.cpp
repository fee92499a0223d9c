#include "sim/session/simulate.hpp"

#include "sim/launch/validate.hpp"
#include "sim/session/null_pointers.hpp"
#include "sim/session/policy.hpp"
#include "sim/timing/devices/device.hpp"
#include "sim/timing/profile_launch.hpp"
#include "sim/trials/advice/advise.hpp"
#include "sim/trials/check.hpp"
#include "sim/trials/history/inspect.hpp"

#include <fmt/format.h>

namespace stagesim::sim::session {
namespace {

/// Advice takes several simulations, so `profile` gives it unasked only up to this many wavefront
/// instructions.
constexpr std::uint64_t largest_launch_advised = 250'000;
/// This bounds the size of the page and of the trace.
constexpr std::size_t most_timeline_intervals = 40'000;

std::optional<devices::Device> choose_device(Task task, const isa::Program& program, const Options& options) {
    const std::string& name = options.device.empty() ? program.default_device : options.device;
    if (name.empty() && task == Task::check && options.device_changes.empty()) {
        return std::nullopt;
    }
    return devices::load_device(name.empty() ? std::string(devices::default_device) : name,
                                options.device_changes);
}

/// One task, from its inputs to its report.
class Simulation {
public:
    Simulation(const Kernel& kernel, const Options& options, std::optional<devices::Device> device)
        : kernel_(kernel), program_(kernel.program()), options_(options), device_(std::move(device)) {}

    Report perform(Task task, const inputs::Inputs& inputs) {
        const launch::Invocation& invocation = inputs.invocation();
        report_ = {.kernel = program_.name,
                   .file = program_.files.empty() ? "" : program_.files.front().path,
                   .device = device_ ? device_->name : "",
                   .launch = invocation.launch,
                   .notes = inputs.notes()};
        validate(program_, invocation, options_.limits);
        if (device_) {
            consult_device(task, invocation);
        }
        const bool is_timed = task != Task::check && device_;
        if (!is_timed && !options_.inspects) {
            check(invocation);
        } else if (!is_timed || task == Task::run) {
            const inputs::Inputs originals(invocation);
            check(invocation);
            if (is_timed) {
                profile(originals.invocation());
                advise_checked(originals.invocation(), invocation, report_.printed, report_.findings);
            }
            inspect(originals.invocation());
        } else {
            profile(invocation);
            advise_unchecked(invocation);
            inspect(invocation);
        }
        if (task == Task::profile_with_results && report_.finished) {
            execute_for_results(invocation);
        }
        apply_policy(report_, options_);
        return std::move(report_);
    }

private:
    /// `run` goes on without a device that cannot take the kernel, since the findings are still of use.
    void consult_device(Task task, const launch::Invocation& invocation) {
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

    machine::ExecutionOptions execution() const {
        return {.wavefront_width = device_ ? device_->chip_wavefront_width : 0,
                .threads = options_.threads,
                .schedule = options_.schedule,
                .acks = options_.acks,
                .limits = options_.limits,
                .monitor = options_.monitor};
    }

    timing::ProfileOptions timing() const {
        return {.times_all_groups = options_.times_all_groups,
                .timeline_intervals = options_.inspects ? most_timeline_intervals : 0,
                .acks = options_.acks,
                .limits = options_.limits,
                .monitor = options_.monitor};
    }

    bool is_stopped() const { return options_.monitor != nullptr && options_.monitor->stop_requested; }

    machine::Outcome execute(const launch::Invocation& invocation, bool advises) {
        machine::Outcome outcome =
            trials::check_launch(program_, invocation, {.execution = execution(), .advises = advises});
        report_.finished = outcome.finished;
        report_.interrupted = outcome.interrupted;
        report_.printed = std::move(outcome.printed);
        return outcome;
    }

    void check(const launch::Invocation& invocation) {
        report_.checked = true;
        add_findings(execute(invocation, options_.advises).findings);
    }

    void execute_for_results(const launch::Invocation& invocation) {
        if (const machine::Outcome outcome = execute(invocation, false); !outcome.finished) {
            add_findings(outcome.findings);
        }
    }

    void profile(const launch::Invocation& invocation) {
        if (!report_.finished) {
            return;
        }
        Profile result;
        try {
            result = profile_launch(program_, invocation, *device_, timing());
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
            report_.interrupted = is_stopped();
        }
    }

    /// A kernel with errors has no right output to hold a change against.
    void advise_checked(const launch::Invocation& inputs, const launch::Invocation& results,
                        const std::string& printed, std::span<const Finding> findings) {
        if (!options_.advises || !report_.profile ||
            std::ranges::count(findings, Severity::error, &Finding::severity) > 0) {
            return;
        }
        report_.advice = advice::advise({program_, inputs, results, printed, findings, *device_,
                                         *report_.profile, execution(), timing()});
        report_.interrupted = is_stopped();
        report_.advised = !report_.interrupted;
    }

    void advise_unchecked(const launch::Invocation& inputs) {
        if (!options_.advises || !report_.profile || !report_.is_clean()) {
            return;
        }
        const Profile& profile = *report_.profile;
        if (profile.total.executed > largest_launch_advised && !options_.advises_large_launches) {
            report_.notes.emplace_back("No changes were tried on a launch this large: add --advise.");
            return;
        }
        try {
            const inputs::Inputs results(inputs);
            const machine::Outcome outcome =
                trials::check_launch(program_, results.invocation(), {.execution = execution()});
            report_.interrupted = outcome.interrupted;
            if (outcome.finished) {
                advise_checked(inputs, results.invocation(), outcome.printed, outcome.findings);
            }
            if (!report_.advised && !report_.interrupted) {
                report_.notes.emplace_back(
                    "No changes were tried: the kernel has errors, which 'stagesim run' shows.");
            }
        } catch (const Error& error) {
            report_.notes.push_back(fmt::format("No changes were tried: {}", error.what()));
        }
    }

    void inspect(const launch::Invocation& inputs) {
        if (!options_.inspects || report_.interrupted) {
            return;
        }
        history::Inspection inspection{
            kernel_, history::follow_local_arrays(program_, inputs, execution(), report_.findings)};
        if (report_.profile) {
            machine::ExecutionOptions lowered = execution();
            lowered.acks = Acks::automatic;
            sample_accesses(report_.profile->lowered->program(), inputs, lowered, *device_, inspection);
        }
        report_.inspection = std::make_shared<const history::Inspection>(std::move(inspection));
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

    const Kernel& kernel_;
    const isa::Program& program_;
    const Options& options_;
    std::optional<devices::Device> device_;
    Report report_;
};

Report simulate_arguments(Task task, const Kernel& kernel, const Arguments& arguments,
                          const Options& options) {
    const std::optional<Launch>& launch = options.launch ? options.launch : kernel.program().default_launch;
    if (!launch) {
        throw Error(fmt::format("{} declares no launch: set Options::launch", kernel.name()));
    }
    return simulate(task, kernel, inputs::Inputs(kernel.program(), *launch, arguments, options.limits),
                    options);
}

} // namespace

Report simulate(Task task, const Kernel& kernel, const inputs::Inputs& inputs, const Options& options) {
    if (task == Task::check && has_budget(options.budgets)) {
        throw Error("a budget needs a profile: use 'run' or 'profile' in place of 'check'");
    }
    const Kernel bound = with_null_pointers(kernel, inputs.invocation());
    return Simulation(bound, options, choose_device(task, kernel.program(), options)).perform(task, inputs);
}

} // namespace stagesim::sim::session

namespace stagesim {

Report check(const Kernel& kernel, const Arguments& arguments, const Options& options) {
    return sim::session::simulate_arguments(sim::session::Task::check, kernel, arguments, options);
}

Report profile(const Kernel& kernel, const Arguments& arguments, const Options& options) {
    return sim::session::simulate_arguments(sim::session::Task::profile, kernel, arguments, options);
}

Report run(const Kernel& kernel, const Arguments& arguments, const Options& options) {
    return sim::session::simulate_arguments(sim::session::Task::run, kernel, arguments, options);
}

} // namespace stagesim
