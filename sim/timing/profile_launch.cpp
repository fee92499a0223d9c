#include "sim/timing/profile_launch.hpp"

#include "sim/checks/outcome.hpp"
#include "sim/launch/validate.hpp"
#include "sim/memory/snapshot.hpp"
#include "sim/timing/model/chip.hpp"
#include "sim/timing/model/occupancy.hpp"
#include "sim/timing/sampling/census.hpp"
#include "sim/timing/sampling/footprint.hpp"
#include "sim/timing/summary.hpp"

#include <stagesim/error.hpp>

#include <cmath>

namespace stagesim::sim::timing {
namespace {

/// If the sample's mean work has a larger relative error than this, a sample `larger_sample` times as large
/// is taken.
constexpr double tolerated_sampling_error = 0.005;
constexpr double larger_sample = 5;
/// Every group's steps are counted only if the launch has at most this many samples' worth of work.
constexpr double largest_census = 32;

struct Timing {
    trace::Ledger ledger;
    checks::Outcome outcome;
    model::ChipRun run;
    Sampling sampling;
};

/// The relative standard error of the mean work. It is estimated from differences between neighbouring
/// groups, which ignores trends, since an evenly spread sample follows those.
double sampling_error(const std::vector<trace::GroupTrace>& traces) {
    double work = 0;
    double variance = 0;
    const trace::GroupTrace* previous = nullptr;
    const double usual_weight = std::ranges::max_element(traces, {}, &trace::GroupTrace::weight)->weight;
    for (const trace::GroupTrace& trace : traces) {
        work += static_cast<double>(trace.work);
        if (trace.weight > usual_weight / 2) {
            const double step = previous == nullptr
                                    ? 0
                                    : static_cast<double>(trace.work) - static_cast<double>(previous->work);
            variance += step * step / 2;
            previous = &trace;
        }
    }
    return std::sqrt(variance) / std::max(work, 1.0);
}

/// Whether a group takes over twice the mean.
bool has_outliers(std::span<const double> lengths) {
    const double sum = std::reduce(lengths.begin(), lengths.end());
    return std::ranges::any_of(
        lengths, [&](double length) { return length * static_cast<double>(lengths.size()) > 2 * sum; });
}

class LaunchTimer {
public:
    LaunchTimer(const decoding::Executable& executable, const trace::TimedLaunch& launch,
                const ProfileOptions& options)
        : executable_(executable), launch_(launch), options_(options),
          groups_(launch.invocation.launch.groups()) {}

    Timing time() const {
        if (!options_.times_all_groups && groups_.count() > 1) {
            if (std::optional<Timing> timing = time_sample()) {
                return std::move(*timing);
            }
        }
        return time_all();
    }

private:
    Timing blank() const {
        Timing timing{trace::Ledger(launch_.timed.operations.size())};
        timing.ledger.timeline_room = options_.timeline_intervals;
        timing.sampling = {groups_.count(), groups_.count()};
        return timing;
    }

    checks::Outcome run(std::span<const std::uint64_t> groups, auto&& observer) const {
        const machine::ExecutionOptions execution{.wavefront_width = launch_.device.chip_wavefront_width,
                                                  .threads = 1,
                                                  .limits = options_.limits,
                                                  .monitor = options_.monitor,
                                                  .runs_in_lockstep = launch_.device.features_lockstep};
        const memory::Rollback rollback(*launch_.invocation.memory);
        return checks::observe_launch(executable_, launch_.invocation, execution, groups, observer);
    }

    /// Each group is timed as soon as it is traced, so only the resident ones are held in memory.
    Timing time_all() const {
        Timing timing = blank();
        const model::ChipShare share{static_cast<unsigned>(
            std::min<std::uint64_t>(launch_.device.chip_compute_units, groups_.count()))};
        model::Chip chip(launch_, share, timing.ledger, options_.monitor);
        double stretch = 1;
        const auto submit = [&](trace::GroupTrace group) {
            stretch = std::max(stretch, group.stretch);
            chip.submit(std::move(group));
        };
        timing.outcome =
            run({}, trace::TraceBuilder{launch_, timing.ledger, [](std::uint64_t) { return 1.0; }, submit});
        finish(chip, timing);
        scale(timing, stretch, 1);
        return timing;
    }

    /// Sets the work of each class from its middle group. Returns false if one of those groups cannot finish
    /// alone.
    bool probe(std::span<sampling::EdgeClass> classes) const {
        std::map<std::uint64_t, sampling::EdgeClass*> by_group;
        for (sampling::EdgeClass& edge : classes) {
            by_group[edge.middle(groups_)] = &edge;
        }
        trace::Ledger unused(launch_.timed.operations.size());
        const auto note = [&](const trace::GroupTrace& group) {
            by_group.at(group.group)->work = static_cast<double>(group.work);
        };
        return classes.empty() ||
               run(keys_of(by_group),
                   trace::TraceBuilder{launch_, unused, [](std::uint64_t) { return 1.0; }, note})
                   .finished;
    }

    static std::vector<std::uint64_t> keys_of(const auto& map) {
        std::vector<std::uint64_t> keys;
        keys.reserve(map.size());
        for (const auto& [key, value] : map) {
            keys.push_back(key);
        }
        return keys;
    }

    /// The steps of each work-group; empty if the groups cannot differ much, or if counting would take too
    /// long.
    std::vector<double> count_steps(double samples_worth) const {
        if (samples_worth > largest_census || !sampling::may_have_uneven_groups(launch_.program)) {
            return {};
        }
        sampling::Census census(groups_.count());
        return run({}, census).finished ? std::move(census.steps) : std::vector<double>{};
    }

    /// Times a sample of the work-groups. Returns nothing if the launch is small, or if its groups need each
    /// other to finish.
    std::optional<Timing> time_sample() const {
        const auto budget = static_cast<double>(options_.sample_instructions);
        std::vector<sampling::EdgeClass> classes = sampling::edge_classes(groups_);
        if (!probe(std::span(classes).first(1))) {
            return std::nullopt;
        }
        const double work = classes.front().work;
        if (work * static_cast<double>(classes.size()) > budget) {
            classes.resize(1);
        }
        if (!probe(std::span(classes).subspan(1))) {
            return std::nullopt;
        }
        const std::vector<double> lengths =
            count_steps(mean_work(classes) * static_cast<double>(groups_.count()) / budget);
        for (const double size : {1.0, larger_sample}) {
            if (size != larger_sample && has_outliers(lengths)) {
                continue;
            }
            const std::optional<sampling::Sample> sample =
                choose_sample(launch_, classes, lengths, budget * size);
            if (!sample) {
                break;
            }
            Timing timing = blank();
            std::vector<trace::GroupTrace> traces;
            timing.outcome =
                run(keys_of(sample->weights),
                    trace::TraceBuilder{launch_, timing.ledger,
                                        [&](std::uint64_t group) { return sample->weights.at(group); },
                                        [&](trace::GroupTrace group) {
                                            traces.push_back(std::move(group));
                                        }});
            if (!timing.outcome.finished) {
                break;
            }
            if (size == larger_sample || sampling_error(traces) <= tolerated_sampling_error) {
                replay(*sample, std::move(traces), timing);
                return timing;
            }
        }
        return std::nullopt;
    }

    void replay(const sampling::Sample& sample, std::vector<trace::GroupTrace> traces, Timing& timing) const {
        const model::ChipShare share = share_of_chip(launch_, sample, traces);
        model::Chip chip(launch_, share, timing.ledger, options_.monitor);
        double untimed_work = 0;
        double stretch = 1;
        for (trace::GroupTrace& group : traces) {
            untimed_work += static_cast<double>(group.work) * (group.weight * sample.share - 1);
            group.work_left_out = untimed_work;
            stretch = std::max(stretch, group.stretch);
            chip.submit(std::move(group));
        }
        finish(chip, timing);
        timing.sampling.timed_groups = traces.size();
        scale(timing, stretch, static_cast<double>(groups_.count()) / static_cast<double>(traces.size()));
    }

    static void finish(model::Chip& chip, Timing& timing) {
        timing.run = chip.finish();
        timing.outcome.finished = timing.outcome.finished && !chip.is_stopped();
    }

    static void scale(Timing& timing, double stretch, double groups_per_timed) {
        timing.sampling.is_truncated = stretch > 1;
        timing.run.cycles *= stretch;
        timing.run.dram_read_bytes *= stretch * groups_per_timed;
        timing.run.dram_written_bytes *= stretch * groups_per_timed;
    }

    const decoding::Executable& executable_;
    const trace::TimedLaunch& launch_;
    const ProfileOptions& options_;
    Extent groups_;
};

void fill_times(const devices::Device& device, const model::ChipRun& run, Profile& profile) {
    profile.overhead_cycles = device.launch_overhead;
    profile.cycles = device.launch_overhead + static_cast<std::uint64_t>(std::llround(run.cycles));
    profile.seconds = static_cast<double>(profile.cycles) / (device.chip_clock_mhz * 1e6);
    profile.occupancy.achieved = run.mean_resident_wavefronts / device.residency_wavefronts;
    profile.bandwidth = {static_cast<std::uint64_t>(run.dram_read_bytes),
                         static_cast<std::uint64_t>(run.dram_written_bytes),
                         (run.dram_read_bytes + run.dram_written_bytes) / profile.seconds,
                         device.dram_gigabytes_per_second * 1e9};
    profile.utilization = run.utilization;
}

} // namespace

Profile profile_launch(const isa::Program& as_written, const launch::Invocation& invocation,
                       const devices::Device& device, const ProfileOptions& options) {
    validate(as_written, invocation, options.limits);
    if (const std::optional<std::string> obstacle = why_unsupported(device, as_written, invocation)) {
        throw Error(*obstacle);
    }
    return profile_lowered(LoweredKernel(as_written, device, options.acks), invocation, options);
}

Profile profile_lowered(const LoweredKernel& kernel, const launch::Invocation& invocation,
                        const ProfileOptions& options) {
    const auto& [as_written, device, lowered, executable, timed] = kernel;
    Profile profile{device.name, device.validation, device.validation_note, device.chip_wavefront_width,
                    device.global_transaction_bytes};
    profile.warnings = device_warnings(device, as_written, invocation.launch);

    const launch::AddressSpace space(lowered.program, invocation);
    const Occupancy occupancy = model::occupancy_of(device, invocation.launch, lowered.registers,
                                                    devices::local_bytes_needed(as_written, invocation),
                                                    model::barriers_used(lowered.program));
    const trace::TimedLaunch launch{lowered.program, timed,
                                    invocation,      space,
                                    device,          model::wavefronts_per_group(device, invocation.launch),
                                    occupancy.groups};

    Timing timing = LaunchTimer(executable, launch, options).time();
    if (!timing.outcome.passed_limit.empty()) {
        throw Error(timing.outcome.passed_limit);
    }
    profile.finished = timing.outcome.finished;
    profile.faults = std::move(timing.outcome.findings);
    if (profile.finished) {
        profile.occupancy = occupancy;
        profile.sampling = timing.sampling;
        profile.timeline = std::move(timing.ledger.timeline);
        fill_times(device, timing.run, profile);
        summarize(as_written, lowered.program, device, timing.ledger, profile);
        profile.lowered.emplace(lowered.program);
    }
    return profile;
}

} // namespace stagesim::sim::timing
