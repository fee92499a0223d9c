#include "sim/timing/launch_runner.hpp"

#include "sim/memory/snapshot.hpp"

namespace stagesim::sim::timing {
namespace {

/// A wavefront executes at most this much work ahead of the model, which bounds the memory of the traces.
constexpr std::uint64_t work_ahead = 2048;
/// How many more steps a launch may take in simulated time than in another order, as by polling more often.
constexpr double most_added_steps = 25e6;

} // namespace

std::string caveat_of(trace::LiveTrace::Obstacle obstacle) {
    if (obstacle == trace::LiveTrace::Obstacle::no_place) {
        return "Groups wait for others that find no room on this device until those end, so the launch may "
               "hang "
               "there. The time leaves that wait out. Launch no more groups than are resident at once.";
    }
    return "The kernel polls too long to be timed as it runs, so its waits are rough, and the time may be "
           "far off.";
}

LaunchRunner::LaunchRunner(const decoding::Executable& executable, const trace::TimedLaunch& launch,
                           const ProfileOptions& options)
    : launch(launch), options(options), communication(launch), variation(launch.program),
      executable_(executable), execution_{.wavefront_width = launch.device.chip_wavefront_width,
                                          .threads = 1,
                                          .limits = options.limits,
                                          .monitor = options.monitor,
                                          .runs_in_lockstep = launch.device.features_lockstep} {}

checks::Outcome LaunchRunner::observe(std::span<const std::uint64_t> groups, machine::Observer& observer,
                                      const machine::Pacing& pacing) const {
    const memory::Rollback rollback(*launch.invocation.memory);
    return checks::observe_launch(executable_, launch.invocation, execution_, groups, observer, pacing);
}

sampling::Census LaunchRunner::take_census(const machine::Pacing& pacing, double most_length) const {
    return sampling::take_census(executable_, launch, execution_, {variation, pacing, most_length});
}

LiveRun LaunchRunner::run_live(const LiveSetup& setup) const {
    LiveRun result;
    trace::TraceBuilder builder(launch, setup.ledger_of);
    // A program without loops cannot take more steps than it has.
    const double most_steps =
        variation.has_loops ? setup.known_steps + most_added_steps : std::numeric_limits<double>::infinity();
    const auto drive = [&](machine::DrivenGroups& groups) {
        trace::LiveTrace source(launch, groups, builder, model::place_count(setup.chip), most_steps);
        model::Chip chip(setup.chip, setup.memory, {&source, options.timeline_intervals, options.monitor});
        while (!groups.are_all_started() && chip.wait_for_place()) {
            trace::GroupTrace group = source.start_next();
            group.ledger = setup.ledger_of(group.group);
            setup.on_start(group.group);
            chip.start(std::move(group));
        }
        result.run = chip.finish();
        result.obstacle = source.obstacle();
    };
    result.outcome =
        observe(setup.groups, builder,
                {.turn_work = work_ahead, .held_accesses = communication.accesses, .driver = drive});
    result.outcome.finished =
        result.outcome.finished && !(options.monitor != nullptr && options.monitor->stop_requested);
    return result;
}

} // namespace stagesim::sim::timing
