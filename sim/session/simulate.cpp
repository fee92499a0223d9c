#include "sim/session/simulate.hpp"

#include "isa/passes/passes.hpp"
#include "isa/program/setting_names.hpp"
#include "sim/launch/validate.hpp"
#include "sim/session/policy.hpp"
#include "sim/session/scope.hpp"
#include "sim/timing/devices/device.hpp"
#include "sim/timing/explanations.hpp"
#include "sim/timing/profile_launch.hpp"
#include "sim/trials/advice/advise.hpp"
#include "sim/trials/check.hpp"
#include "sim/trials/history/inspect.hpp"
#include "sim/trials/left_out/blame.hpp"
#include "sim/trials/left_out/check_left_out.hpp"

#include <fmt/format.h>

namespace stagesim::sim::session {
namespace {

/// Advice takes several simulations, so by default `profile` gives it only up to this many wavefront
/// instructions.
constexpr std::uint64_t largest_launch_advised = 250'000;
/// This bounds the size of the page and of the trace.
constexpr std::size_t most_timeline_intervals = 40'000;

/// One task, from its inputs to its report.
class Simulation {
public:
    Simulation(Task task, PreparedKernel& prepared, const inputs::Inputs& inputs, const OutputJudge& judge,
               FreeBuffers free_buffers = {})
        : task_(task), judge_(judge), prepared_(prepared), program_(prepared.kernel.program()),
          options_(prepared.options), inputs_(inputs), invocation_(inputs.invocation()),
          scope_{prepared, inputs, free_buffers},
          device_(task != Task::check || prepared.names_device() ? &prepared.device() : nullptr) {}

    Report perform(AfterProfile after) {
        report_ = {.kernel = program_.name,
                   .file = program_.files.empty() ? "" : program_.files.front().path,
                   .device = device_ != nullptr ? device_->name : "",
                   .launch = invocation_.launch,
                   .notes = inputs_.notes(),
                   .is_cuda = program_.rules == isa::Rules::cuda};
        if (!inputs_.left_out().empty()) {
            report_.notes.push_back(left_out::left_out_note(inputs_));
        }
        validate(program_, invocation_, options_.limits);
        if (!lacks_local_size()) {
            consult_device(invocation_);
        }
        try {
            if (task_ == Task::profile) {
                profile_alone(invocation_, after);
            } else {
                check_first(invocation_);
            }
            note_other_build();
            note_acks();
        } catch (const lowering::Stopped&) {
            report_.interrupted = true;
            report_.finished = false;
        }
        apply_policy(report_, options_);
        // With errors the verdict is certain, although the kernel did not get to its end.
        if (!report_.passed_limit.empty() && report_.count(Severity::error) == 0) {
            throw Error(report_.passed_limit);
        }
        return std::move(report_);
    }

    /// That of the check, if there was one.
    checks::Outcome checked;

private:
    /// Whether the device can take the launch is then known only after a check.
    bool lacks_local_size() const {
        return std::ranges::any_of(inputs_.left_out(), &inputs::LeftOut::is_local);
    }

    void note_other_build() {
        const unsigned built_for = program_.compute_capability;
        if (device_ != nullptr && built_for != 0 && built_for != devices::cuda_target(*device_)) {
            report_.notes.push_back(fmt::format(
                "The kernel was compiled for compute capability {}, and {} has {}. On the card, code that "
                "depends on __CUDA_ARCH__ may differ, or may not compile.",
                devices::capability_text(built_for), device_->name,
                devices::capability_text(devices::cuda_target(*device_))));
        }
    }

    /// A profile counts the acks that were executed. Without one, only the instructions can be counted.
    void note_acks() {
        if (device_ == nullptr || report_.profile || report_.interrupted || !report_.device_refusal.empty() ||
            std::ranges::count(device_->lowering.passes, "place_wait_acks") == 0) {
            return;
        }
        std::string note = timing::acks_in_program(program_, prepared_.lowered().lowered.program, *device_);
        if (!note.empty()) {
            report_.notes.push_back(std::move(note));
        }
    }

    void check_first(const launch::Invocation& invocation) {
        if ((task_ != Task::run || device_ == nullptr) && !options_.inspects && !judge_) {
            check();
            return;
        }
        memory::Snapshot inputs(*invocation.memory);
        check();
        std::vector<Finding> wrong_outputs =
            judge_ && report_.finished ? judge_(report_) : std::vector<Finding>();
        memory::Snapshot results(*invocation.memory);
        inputs.restore();
        add_wrong_outputs(std::move(wrong_outputs));
        if (task_ == Task::run && device_ != nullptr) {
            profile(invocation);
            advise_checked(invocation, results, report_.printed, report_.findings);
        }
        inspect(invocation);
        results.restore();
    }

    /// They follow the other errors, which may be their cause.
    void add_wrong_outputs(std::vector<Finding> findings) {
        for (Finding& finding : findings) {
            finding.witness.kernel = program_.name;
            history::name_last_writer(program_, invocation_, execution(), finding);
            report_.findings.insert(
                std::ranges::find(report_.findings, Severity::warning, &Finding::severity),
                std::move(finding));
            report_.holds_for_all_data = false;
        }
    }

    void profile_alone(const launch::Invocation& invocation, AfterProfile after) {
        // A profile is meant to be quick, so it checks what was left out only where that matters to it.
        if (lacks_local_size()) {
            settle_left_out();
        }
        const Report before = report_;
        profile(invocation);
        if (!inputs_.left_out().empty() && !settled_findings_ && !report_.is_clean() &&
            !report_.interrupted) {
            report_ = before;
            settle_left_out();
            profile(invocation);
        }
        advise_unchecked(invocation);
        inspect(invocation);
        if (after == AfterProfile::memory_holds_results && report_.finished) {
            execute_for_results();
        }
    }

    /// Finds the sizes of what was left out, and what its contents are to blame for, with a check that is
    /// undone.
    void settle_left_out() {
        const memory::Rollback to_inputs(*invocation_.memory);
        const checks::Outcome outcome = execute(false);
        settled_findings_ = outcome.findings;
        report_.printed.clear();
        if (!outcome.finished) {
            add_findings(outcome.findings);
        }
    }

    /// The profile's faults, as a check with other contents and larger buffers has judged them.
    std::vector<Finding> as_settled(const std::vector<Finding>& faults) const {
        if (!settled_findings_) {
            return faults;
        }
        std::vector<Finding> settled;
        std::ranges::copy_if(*settled_findings_, std::back_inserter(settled), [&](const Finding& finding) {
            return std::ranges::any_of(
                faults, [&](const Finding& fault) { return left_out::is_same_fault(fault, finding); });
        });
        return settled;
    }

    /// If the device cannot run the kernel, `run` continues without it, since the findings are still useful.
    void consult_device(const launch::Invocation& invocation) {
        if (device_ == nullptr) {
            return;
        }
        const std::optional<std::string> refusal = why_unsupported(*device_, program_, invocation);
        if (refusal && task_ != Task::run) {
            throw Error(*refusal);
        }
        if (refusal) {
            report_.device_refusal = *refusal;
            device_ = nullptr;
        } else if (task_ == Task::check) {
            add_findings(device_warnings(*device_, program_, invocation.launch));
        }
    }

    machine::ExecutionOptions execution() const {
        return {.wavefront_width =
                    device_ != nullptr ? device_->chip_wavefront_width : program_.required_wavefront_width,
                .threads = options_.threads,
                .schedule = options_.schedule,
                .acks = options_.acks,
                .limits = options_.limits,
                .monitor = options_.monitor,
                .runs_in_lockstep = device_ != nullptr && device_->features_lockstep,
                .accepts_equal_stores = options_.accepts_equal_stores};
    }

    timing::ProfileOptions timing() const {
        return {.times_all_groups = options_.times_all_groups,
                .timeline_intervals = options_.inspects ? most_timeline_intervals : 0,
                .acks = options_.acks,
                .limits = options_.limits,
                .monitor = options_.monitor};
    }

    bool is_stopped() const { return options_.monitor != nullptr && options_.monitor->stop_requested; }

    checks::Outcome execute(bool advises) {
        const trials::CheckOptions options{.execution = execution(), .advises = advises};
        checks::Outcome outcome = inputs_.left_out().empty() || settled_findings_ ? execute_given(options)
                                                                                  : execute_left_out(options);
        report_.finished = outcome.finished;
        report_.interrupted = outcome.interrupted;
        report_.passed_limit = outcome.passed_limit;
        report_.printed = std::move(outcome.printed);
        return outcome;
    }

    checks::Outcome execute_given(const trials::CheckOptions& options) {
        if (!prepared_.history || settled_findings_) {
            return trials::check_launch(prepared_.executable, invocation_, options);
        }
        return prepared_.history->check(
            prepared_.executable, invocation_, options,
            [&](const checks::Outcome& outcome) { return !scope_.dependence(outcome); });
    }

    checks::Outcome execute_left_out(const trials::CheckOptions& options) {
        memory::Snapshot inputs(*invocation_.memory);
        left_out::Verdict verdict = left_out::check_left_out(prepared_.executable, inputs_, options);
        invocation_ = std::move(verdict.invocation);
        report_.launch = invocation_.launch;
        report_.needs = std::move(verdict.needs);
        report_.notes.insert(report_.notes.end(), verdict.notes.begin(), verdict.notes.end());
        try {
            if (lacks_local_size()) {
                consult_device(invocation_);
            }
        } catch (const Error&) {
            inputs.restore();
            throw;
        }
        return std::move(verdict.outcome);
    }

    void check() {
        report_.checked = true;
        checked = execute(options_.advises);
        add_findings(checked.findings);
        scope_.describe(checked, report_);
    }

    void execute_for_results() {
        if (const checks::Outcome outcome = execute(false); !outcome.finished) {
            add_findings(outcome.findings);
        }
    }

    void profile(const launch::Invocation& invocation) {
        if (!report_.finished) {
            return;
        }
        Profile result;
        try {
            result = timing::profile_lowered(prepared_.lowered(), invocation, timing());
        } catch (const Error& error) {
            if (!report_.checked) {
                throw;
            }
            report_.device_refusal = error.what();
            return;
        }
        add_findings(result.warnings);
        // After a check, the profile's faults are already known, unless one depends on the order of the
        // work-groups.
        if (!report_.checked || !result.finished) {
            add_findings(result.finished ? as_settled(result.faults) : result.faults);
        }
        report_.finished = result.finished;
        if (result.finished) {
            report_.profile = std::move(result);
        } else {
            report_.interrupted = is_stopped();
        }
    }

    /// Gives advice only for a kernel without errors, since otherwise there is no correct output to compare
    /// with.
    void advise_checked(const launch::Invocation& inputs, const memory::Snapshot& results,
                        const std::string& printed, std::span<const Finding> findings) {
        if (!options_.advises || !report_.profile ||
            std::ranges::count(findings, Severity::error, &Finding::severity) > 0) {
            return;
        }
        const isa::Program changeable = isa::passes::without_source_rules(program_);
        report_.advice = advice::advise({changeable, inputs, results, printed, findings, *device_,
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
            report_.notes.push_back(fmt::format("No changes were tried on a launch this large: add {}.",
                                                isa::name_of(isa::Setting::advises_large_launches)));
            return;
        }
        try {
            memory::Rollback to_inputs(*inputs.memory);
            const checks::Outcome outcome =
                trials::check_launch(prepared_.executable, inputs, {.execution = execution()});
            report_.interrupted = outcome.interrupted;
            if (outcome.finished) {
                const memory::Snapshot results(*inputs.memory);
                to_inputs.restore();
                advise_checked(inputs, results, outcome.printed, outcome.findings);
            }
            if (!report_.advised && !report_.interrupted) {
                report_.notes.push_back(
                    fmt::format("No changes were tried: the kernel has errors, which {} shows.",
                                isa::name_of(isa::Setting::run_task)));
            }
        } catch (const Error& error) {
            report_.notes.push_back(fmt::format("No changes were tried: {}", error.what()));
        }
    }

    void inspect(const launch::Invocation& inputs) {
        if (!options_.inspects || report_.interrupted) {
            return;
        }
        // What is suppressed is not to be shown.
        Report judged{.findings = report_.findings};
        apply_policy(judged, options_);
        const history::Subject subject{
            inputs, execution(), history::choose_group(inputs, options_.inspected_group, judged.findings),
            judged.findings};
        history::Inspection inspection{prepared_.kernel, subject.group,
                                       follow_local_arrays(program_, subject),
                                       log_steps(prepared_.kernel, subject)};
        if (report_.profile) {
            sample_accesses(report_.profile->lowered->program(), subject, *device_, inspection);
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

    Task task_;
    const OutputJudge& judge_;
    PreparedKernel& prepared_;
    const isa::Program& program_;
    const Options& options_;
    const inputs::Inputs& inputs_;
    /// That of the inputs, until a check has found the sizes of the local arrays that were left out.
    launch::Invocation invocation_;
    /// Set by settle_left_out.
    std::optional<std::vector<Finding>> settled_findings_;
    CheckedScope scope_;
    /// Null for a check by the language's rules alone.
    const devices::Device* device_;
    Report report_;
};

} // namespace

Report simulate(Task task, PreparedKernel& kernel, const inputs::Inputs& inputs, AfterProfile after,
                const OutputJudge& judge) {
    if (task == Task::check && has_budget(kernel.options.budgets)) {
        throw Error("a budget needs a profile: use 'run' or 'profile' in place of 'check'");
    }
    return Simulation(task, kernel, inputs, judge).perform(after);
}

PartialCheck check_in_range(PreparedKernel& kernel, const inputs::Inputs& inputs,
                            std::span<const std::uint64_t> free_buffers, const OutputJudge& judge) {
    Simulation simulation(Task::check, kernel, inputs, judge, free_buffers);
    Report report = simulation.perform(AfterProfile::inputs_stay);
    return {std::move(report), simulation.checked.work, std::move(simulation.checked.branches)};
}

Report simulate(Task task, const Kernel& kernel, const inputs::Inputs& inputs, const Options& options,
                AfterProfile after) {
    PreparedKernel prepared(kernel, options);
    Report report = simulate(task, prepared, inputs, after);
    note_unused_suppressions(report, options);
    return report;
}

} // namespace stagesim::sim::session
