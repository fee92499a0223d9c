#include "sim/trials/left_out/check_left_out.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/launch/validate.hpp"
#include "sim/report/wording.hpp"
#include "sim/trials/left_out/blame.hpp"
#include "sim/trials/left_out/needs.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::sim::left_out {
namespace {

/// Other contents may make a loop endless, which should not take much longer than the first run did.
trials::CheckOptions for_further_runs(trials::CheckOptions options, const Run& first, const Launch& launch) {
    constexpr std::uint64_t least_instructions = 2'000'000;
    constexpr std::uint64_t most_slowdown = 256;
    constexpr std::uint64_t share_after_endless_run = 8;
    std::uint64_t& limit = options.execution.limits.instructions_per_wavefront;
    const std::uint64_t wavefronts =
        launch.groups().count() * ((launch.local.count() + memory::most_lanes - 1) / memory::most_lanes);
    const std::uint64_t more = first.outcome.finished ? most_slowdown * (first.outcome.executed / wavefronts)
                                                      : limit / share_after_endless_run;
    limit = std::min(limit, least_instructions + more);
    return options;
}

Run run_or_fail(Runner& runner, inputs::Contents contents, const trials::CheckOptions& options) {
    try {
        return runner.run(contents, options);
    } catch (const Error& error) {
        return {.contents = contents, .outcome = {.finished = false}, .failure = error.what()};
    }
}

/// Zeros and ones have been tried, but only in all buffers at once.
bool tests_for_more_than_tried(const Influence& influence) {
    unsigned tested_buffers = 0;
    for (const std::vector<double>& values : influence.tested_values) {
        if (std::ranges::any_of(values, [](double value) { return value != 0 && value != 1; })) {
            return true;
        }
        tested_buffers += values.empty() ? 0 : 1;
    }
    return tested_buffers > 1;
}

bool has_fault(const Run& run) {
    return !run.outcome.finished ||
           std::ranges::count(run.outcome.findings, Severity::error, &Finding::severity) > 0;
}

std::vector<Run> run_all_contents(Runner& runner, const trials::CheckOptions& options) {
    std::vector<Run> runs{run_or_fail(runner, inputs::Contents::counting, options)};
    const trials::CheckOptions further = for_further_runs(options, runs.front(), runner.launch().range);
    for (const inputs::Contents contents :
         {inputs::Contents::zeros, inputs::Contents::ones, inputs::Contents::random}) {
        if (runner.influence().steering != 0 && !runs.back().outcome.interrupted) {
            runs.push_back(run_or_fail(runner, contents, further));
        }
    }
    if (tests_for_more_than_tried(runner.influence()) && !runs.back().outcome.interrupted) {
        runs.push_back(run_or_fail(runner, inputs::Contents::tested, further));
        // Made-up links go round in circles. This run tells whether that is all that is wrong.
        if (std::ranges::any_of(runs, has_fault) && !runs.back().outcome.interrupted) {
            runs.push_back(run_or_fail(runner, inputs::Contents::end_marks, further));
        }
    }
    return runs;
}

/// The run whose results count: the first, unless only its made-up contents kept it from finishing.
const Run& choose_run(std::span<const Run> runs, std::span<const Finding> findings) {
    const auto is_deadlock = [](const Finding& finding) {
        return finding.severity == Severity::error && findings::kind_of(finding) == findings::Kind::deadlock;
    };
    const auto finished = std::ranges::find_if(runs, [](const Run& run) { return run.outcome.finished; });
    return finished == runs.end() || std::ranges::any_of(findings, is_deadlock) ? runs.front() : *finished;
}

std::vector<std::string> notes_on(const Runner& runner, std::span<const Run> runs, const Run& chosen) {
    std::vector<std::string> notes;
    const std::string steering = report::listed(names_in(runner, runner.influence().steering));
    if (runs.size() > 1) {
        notes.push_back(fmt::format(
            "The kernel's addresses or branches follow the contents of {}, so zeros, equal values and "
            "random ones were tried too.{}",
            steering,
            &chosen == runs.data()
                ? ""
                : fmt::format(" The results are those for {}.", words_for(chosen.contents))));
    }
    BufferSet outgrown = 0;
    for (const Run& run : runs) {
        outgrown |= run.outcome.finished ? run.outgrown : 0;
        const std::string& failure = run.failure.empty() ? run.outcome.passed_limit : run.failure;
        if (!failure.empty() && &run != &chosen) {
            notes.push_back(fmt::format("With {} in {}, the check did not come to its end: {}.",
                                        words_for(run.contents), steering, failure));
        }
    }
    if (outgrown != 0) {
        notes.push_back(fmt::format("Made-up indices led far beyond {}, and those accesses were not checked.",
                                    report::listed(names_in(runner, outgrown))));
    }
    return notes;
}

Verdict conclude(Runner& runner, const inputs::Inputs& inputs, const trials::CheckOptions& options) {
    const std::vector<Run> runs = run_all_contents(runner, options);
    std::vector<Finding> findings = judge_runs(runner, runs);
    const Run& chosen = choose_run(runs, findings);
    if (!chosen.failure.empty()) {
        throw Error(chosen.failure);
    }
    const Monitor* const monitor = options.execution.monitor;
    const auto is_stopped = [&] {
        return monitor != nullptr && monitor->stop_requested;
    };
    if (!chosen.outcome.finished && chosen.outcome.passed_limit.empty() && !is_stopped() &&
        std::ranges::count(findings, Severity::error, &Finding::severity) == 0) {
        throw Error(fmt::format(
            "{} does not come to its end on what was made up for {}: give the real arguments with {}",
            runner.launch().program.name, report::listed(names_in(runner, ~BufferSet{0})),
            isa::name_of(isa::Setting::argument)));
    }
    Verdict verdict{chosen.outcome, runner.fitted_to(chosen), {}, notes_on(runner, runs, chosen)};
    if (&chosen != &runs.back()) {
        runner.repeat(chosen, options);
        verdict.outcome.interrupted = is_stopped();
        verdict.outcome.finished = chosen.outcome.finished && !verdict.outcome.interrupted;
    }
    for (const Run& run : runs) {
        verdict.outcome.work += &run != &chosen ? run.outcome.work : 0;
        for (std::size_t index = 0; run.outcome.finished && index < verdict.outcome.branches.size();
             ++index) {
            verdict.outcome.branches[index] |= run.outcome.branches[index];
        }
    }
    const std::vector<MeasuredNeed> needs = measure_needs(runner, runs);
    std::ranges::transform(needs, std::back_inserter(verdict.needs), &MeasuredNeed::need);
    std::ranges::copy(size_mismatches(runner, needs, inputs.numbers()), std::back_inserter(findings));
    verdict.outcome.findings = std::move(findings);
    return verdict;
}

} // namespace

Verdict check_left_out(const decoding::Executable& executable, const inputs::Inputs& inputs,
                       const trials::CheckOptions& options) {
    launch::validate(executable.program, inputs.invocation(), options.execution.limits);
    Runner runner(executable, inputs);
    try {
        return conclude(runner, inputs, options);
    } catch (...) {
        runner.restore_inputs(inputs::Contents::counting);
        throw;
    }
}

std::string left_out_note(const inputs::Inputs& inputs) {
    std::vector<std::string> names;
    std::string dynamic;
    for (const inputs::LeftOut& buffer : inputs.left_out()) {
        if (buffer.slot < inputs.slots().size()) {
            names.push_back(buffer.name);
        } else {
            dynamic =
                fmt::format("The size of {} was left out. Give it with {}, or an overrun may go unseen.",
                            buffer.name, isa::name_of(isa::Setting::dynamic_local_bytes));
        }
    }
    if (names.empty()) {
        return dynamic;
    }
    const bool is_one = names.size() == 1;
    return fmt::format("{} {} left out, and made up to suit the kernel. Give the real {} with {}, or an "
                       "overrun may go unseen.{}{}",
                       report::listed(names), is_one ? "was" : "were", is_one ? "one" : "ones",
                       isa::name_of(isa::Setting::argument), dynamic.empty() ? "" : " ", dynamic);
}

} // namespace stagesim::sim::left_out
