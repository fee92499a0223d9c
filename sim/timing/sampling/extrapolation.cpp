#include "sim/timing/sampling/extrapolation.hpp"

#include <cmath>

namespace stagesim::sim::sampling {
namespace {

/// The cycles that one unit of work took in the steady state; 0 if the run had no steady state.
double steady_cycles_per_work(const model::ChipRun& run, std::span<const RecordedGroup> groups,
                              std::size_t places) {
    // Measure over whole rounds of work-groups, so that groups in lockstep cause no error. Skip the first,
    // cold round.
    const std::size_t rounds = (groups.size() - 1) / places;
    if (rounds < 2) {
        return 0;
    }
    const std::size_t first = groups.size() - 1 - (rounds - 1) * places;
    // A group counts as half done when it starts, and as done when the next takes its place.
    std::vector<double> work_in_place(places);
    double progress = 0;
    for (std::size_t position = 0; position < groups.size(); ++position) {
        double& work = work_in_place[run.groups[position].place];
        progress += position > first ? (work + groups[position].work) / 2 : 0;
        work = groups[position].work;
    }
    return static_cast<double>(run.groups.back().start - run.groups[first].start) / std::max(progress, 1.0);
}

double cycles_of_launch(const model::ChipRun& run, std::span<const RecordedGroup> groups, double share,
                        std::size_t places) {
    const double rate = steady_cycles_per_work(run, groups, places);
    double work_left_out = 0;
    double cycles_between_windows = 0;
    double last_timed_end = 0;
    double end = 1;
    for (std::size_t position = 0; position < groups.size(); ++position) {
        const RecordedGroup& group = groups[position];
        const model::GroupRun& timed = run.groups[position];
        const double between_windows = static_cast<double>(timed.end - timed.start) * (group.stretch - 1);
        cycles_between_windows += between_windows;
        // Untimed work that comes after a long group runs alongside that group, and does not delay it.
        work_left_out += group.work * group.stretch * (group.weight * share - 1);
        end = std::max(end, static_cast<double>(timed.end) + between_windows + rate * work_left_out);
        last_timed_end = std::max(last_timed_end, static_cast<double>(timed.end));
    }
    if (run.cycles > last_timed_end || cycles_between_windows > 0) {
        const auto busy_places = static_cast<double>(std::min(places, groups.size()));
        end = std::max(end, run.cycles + rate * work_left_out + cycles_between_windows / busy_places);
    }
    return end;
}

/// A launch ends with its slowest read. DRAM's latency has an exponential tail, so the slowest of n times as
/// many reads takes log(n) standard deviations longer.
double cycles_of_slower_read(const model::ChipRun& run, const devices::Device& device, double share) {
    // The busier DRAM is, the likelier it is that a read ends the launch, and the more the latency scatters.
    const double load = std::ranges::find(run.utilization, "dram", &Utilization::resource)->share;
    const double scatter =
        device.dram_latency_scatter + device.dram_loaded_scatter * device.dram_latency * load;
    return run.dram_read_bytes == 0 ? 0 : -load * scatter * std::log(share);
}

} // namespace

void extrapolate(model::ChipRun& run, std::span<const RecordedGroup> groups, const Sample& sample,
                 const trace::TimedLaunch& launch) {
    run.cycles = cycles_of_launch(run, groups, sample.share, model::place_count(launch)) +
                 cycles_of_slower_read(run, launch.device, sample.share);
    double timed_work = 0;
    double all_work = 0;
    for (const RecordedGroup& group : groups) {
        timed_work += group.work;
        all_work += group.work * group.stretch * group.weight;
    }
    run.dram_read_bytes *= all_work / timed_work;
    run.dram_written_bytes *= all_work / timed_work;
}

} // namespace stagesim::sim::sampling
