#include "sim/timing/sample_timing.hpp"

#include "sim/timing/sampling/chip_share.hpp"
#include "sim/timing/sampling/extrapolation.hpp"

#include <ranges>

namespace stagesim::sim::timing {
namespace {

/// Atomics matter if they may keep one unit busy for this share of the time.
constexpr double notable_queue = 0.1;

} // namespace

RecordedSample::RecordedSample(const LaunchRunner& runner, sampling::Sample sample, Tracing tracing)
    : runner_(runner), sample_(std::move(sample)), tracing_(std::move(tracing)),
      ledgers_(runner.launch.timed.operations.size()) {
    const auto ledger_of = [&](std::uint64_t group) {
        const auto weight = sample_.weights.find(group);
        return weight == sample_.weights.end() ? nullptr : ledgers_.with_weight(weight->second);
    };
    trace::TraceBuilder builder(runner.launch, ledger_of, tracing_.windows);
    outcome_ = runner.observe(tracing_.runs_all_groups ? std::vector<std::uint64_t>{} : group_numbers(),
                              builder, tracing_.pacing);
    if (outcome_.finished) {
        for (const auto& [group, weight] : sample_.weights) {
            groups_.push_back(sampling::take_recording(builder, runner.launch, group, weight));
        }
    }
}

std::vector<std::uint64_t> RecordedSample::group_numbers() const {
    const auto numbers = sample_.weights | std::views::keys;
    return {numbers.begin(), numbers.end()};
}

Timing RecordedSample::time(const sampling::Census* census) {
    const trace::TimedLaunch& launch = runner_.launch;
    const sampling::Footprint footprint = sampling::footprint_of(launch, sample_, groups_, census);
    const devices::Device device = sampling::share_of_device(launch.device, sample_, footprint);
    const trace::TimedLaunch share = launch.on(device);

    Timing timing{.outcome = outcome_,
                  .sampling = {groups_.size(), launch.invocation.launch.groups().count()}};
    timing.sampling.is_truncated =
        std::ranges::any_of(groups_, [](const sampling::RecordedGroup& group) { return group.stretch > 1; });
    const bool is_live = runner_.communication.is_within_groups && !launch.invocation.launch.has_clusters() &&
                         !tracing_.runs_all_groups && !timing.sampling.is_truncated;
    if (!is_live || !time_live(share, footprint, timing)) {
        replay(share, footprint, timing);
    }
    if (timing.outcome.finished) {
        sampling::extrapolate(timing.run, groups_, sample_, share);
        const double unit_lines = std::max(device.global_atomic_unit_bytes / device.global_line_bytes, 1U);
        const double round_cycles = std::max(device.global_atomic_cycles, device.global_float_atomic_cycles);
        has_doubtful_atomics_ =
            footprint.partly_shared_rounds * unit_lines * round_cycles > notable_queue * timing.run.cycles;
    }
    return timing;
}

bool RecordedSample::time_live(const trace::TimedLaunch& share, const sampling::Footprint& footprint,
                               Timing& timing) const {
    sampling::SampledMemory memory(share, sample_, footprint);
    sampling::WeightedLedgers ledgers(share.timed.operations.size());
    double steps = 0;
    for (const sampling::RecordedGroup& group : groups_) {
        steps += group.work;
    }
    LiveRun live = runner_.run_live(
        {.chip = share,
         .memory = memory,
         .groups = group_numbers(),
         .ledger_of = [&](std::uint64_t group) { return ledgers.with_weight(sample_.weights.at(group)); },
         .known_steps = steps,
         .on_start =
             [&](std::uint64_t group) {
                 memory.note_start(group);
             }});
    if (live.obstacle != trace::LiveTrace::Obstacle::none) {
        timing.sampling.caveat = caveat_of(live.obstacle);
        return false;
    }
    timing.outcome = std::move(live.outcome);
    timing.run = std::move(live.run);
    timing.ledger = ledgers.total();
    return true;
}

void RecordedSample::replay(const trace::TimedLaunch& share, const sampling::Footprint& footprint,
                            Timing& timing) {
    sampling::SampledMemory memory(share, sample_, footprint);
    model::Chip chip(share, memory, {nullptr, runner_.options.timeline_intervals, runner_.options.monitor});
    for (sampling::RecordedGroup& group : groups_) {
        if (chip.wait_for_place()) {
            group.trace.ledger = ledgers_.with_weight(group.weight * group.stretch);
            memory.note_start(group.trace.group);
            chip.start(std::move(group.trace));
        }
    }
    timing.run = chip.finish();
    timing.outcome.finished = !chip.is_stopped();
    timing.ledger = ledgers_.total();
}

} // namespace stagesim::sim::timing
