#include "sim/timing/time_launch.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/timing/sample_timing.hpp"
#include "sim/timing/sampling/by_length.hpp"

#include <fmt/format.h>

#include <cmath>

namespace stagesim::sim::timing {
namespace {

/// If the sample's mean work has a larger relative error than this, a sample `larger_sample` times as large
/// is taken.
constexpr double tolerated_sampling_error = 0.005;
constexpr double larger_sample = 5;
/// Timing this share of a launch takes about half as long as its census did, so a sample may be that large.
constexpr double share_of_census = 1.0 / 30;

// These are multiples of ProfileOptions::sample_instructions.
/// The most work that is timed where a usual sample will not do.
constexpr double largest_timing = 150;
/// The most work that a sample is chosen to have.
constexpr double largest_sample = 20;
/// The most work that is run just to measure every group.
constexpr double largest_census = 800;

/// Groups that are too long are traced in windows of this many steps, which add up to this share of the
/// largest timing.
constexpr std::uint64_t window_steps = 8192;
constexpr double share_in_windows = 0.25;
/// A probe only measures a group, so it keeps few steps of a long one.
constexpr trace::Windows probe_windows{.steps = 1 << 16, .period = 64};
/// The work of a wavefront's turn, where turns stand in for simulated time. It is about a short task's.
constexpr std::uint64_t turn_work = 512;

std::string with_remedy(std::string_view caveat) {
    return fmt::format("{} {} times it all.", caveat, isa::name_of(isa::Setting::times_all_groups));
}

class LaunchTimer {
public:
    explicit LaunchTimer(const LaunchRunner& runner)
        : runner_(runner), launch_(runner.launch), groups_(launch_.invocation.launch.groups()),
          budget_(static_cast<double>(runner.options.sample_instructions)) {
        // Run one after the other, the first group would draw every ticket, and each would poll at length.
        if (runner.communication.steers_groups) {
            pacing_ = {.turn_work = turn_work, .resident_groups = model::place_count(launch_)};
        }
    }

    Timing time() {
        if (!runner_.options.times_all_groups && groups_.count() > 1 &&
            !runner_.communication.steers_groups) {
            if (std::optional<Timing> timing = time_lone_sample()) {
                return std::move(*timing);
            }
        }
        // A group that cannot finish alone is nearly always a fault, which a census would only find once
        // more.
        if (has_probe_failed_) {
            if (checks::Outcome outcome = explain_failure(); !outcome.finished) {
                return {.outcome = std::move(outcome)};
            }
        }
        // While it is timed, an endless loop would have to reach the limit in every resident group.
        if (runner_.variation.has_loops || runner_.communication.steers_groups) {
            if (!census_) {
                census_ = runner_.take_census(pacing_, std::numeric_limits<double>::infinity());
            }
            if (census_->end != sampling::Census::End::finished) {
                return {.outcome = explain_failure()};
            }
        }
        const double work = census_ ? census_->total_length() : 0;
        if (work > largest_timing * budget_ && !runner_.options.times_all_groups) {
            return time_sample_among_all({});
        }
        return time_all(work);
    }

private:
    /// Runs the launch with the checks on, for the findings that say why it cannot finish.
    checks::Outcome explain_failure() const {
        struct : machine::Observer {
            void on_step(const machine::Step& /*step*/) override {}
        } nobody;
        const checks::Outcome outcome = runner_.observe({}, nobody);
        return outcome.finished ? runner_.observe({}, nobody, pacing_) : outcome;
    }

    Timing time_all(double work) const {
        if (launch_.invocation.launch.has_clusters()) {
            // A work-group cannot run ahead of the rest of its cluster, so all are recorded first.
            RecordedSample recorded(runner_, sampling::whole_launch(launch_), {true, pacing_});
            return recorded.outcome().finished ? time(recorded, {}) : Timing{.outcome = recorded.outcome()};
        }
        trace::Ledger ledger(launch_.timed.operations.size());
        model::MemorySystem memory(launch_.device, launch_.timed.needs_slow_path);
        LiveRun live = runner_.run_live({.chip = launch_,
                                         .memory = memory,
                                         .ledger_of = [&](std::uint64_t) { return &ledger; },
                                         .known_steps = work});
        if (live.obstacle != trace::LiveTrace::Obstacle::none) {
            return time_sample_among_all(caveat_of(live.obstacle));
        }
        return {std::move(live.outcome),
                std::move(ledger),
                std::move(live.run),
                {groups_.count(), groups_.count()}};
    }

    /// Runs every work-group, and times some of them afterwards. It needs the census.
    Timing time_sample_among_all(std::string caveat) const {
        std::optional<sampling::Sample> sample;
        if (!runner_.options.times_all_groups) {
            sample = choose_sample(launch_, std::vector<sampling::EdgeClass>{}, lengths(),
                                   budget_ * larger_sample);
        }
        if (caveat.empty() && runner_.communication.is_between_groups) {
            caveat =
                with_remedy("The groups talk to each other, and are too much work to be timed as they run. "
                            "Their shares of the work and their waits are rough.");
        }
        RecordedSample recorded =
            record(sample ? std::move(*sample) : sampling::whole_launch(launch_), true, 0);
        return recorded.outcome().finished ? time(recorded, std::move(caveat))
                                           : Timing{.outcome = recorded.outcome()};
    }

    /// Times a sample without running the other work-groups alongside. Returns nothing if the launch is
    /// small, or if its groups need each other.
    std::optional<Timing> time_lone_sample() {
        std::vector<sampling::EdgeClass> classes = sampling::edge_classes(groups_);
        if (!probe(std::span(classes).first(1))) {
            return std::nullopt;
        }
        if (classes.front().work * static_cast<double>(classes.size()) > budget_) {
            classes.resize(1);
        }
        if (!probe(std::span(classes).subspan(1))) {
            return std::nullopt;
        }
        const double group_work = mean_work(classes);
        const double work = group_work * static_cast<double>(groups_.count());
        const std::string caveat = survey(work);
        if ((census_ && census_->end == sampling::Census::End::failed) ||
            (runner_.communication.is_between_groups && work <= largest_timing * budget_)) {
            return std::nullopt;
        }
        const double budget = std::max(budget_, census_ ? share_of_census * census_->total_length() : 0);
        for (const double size : {1.0, larger_sample}) {
            if (size != larger_sample && sampling::has_outliers(lengths())) {
                continue;
            }
            std::optional<sampling::Sample> sample =
                choose_sample(launch_, classes, lengths(), std::min(budget * size, largest_sample * budget_));
            if (!sample) {
                break;
            }
            RecordedSample recorded = record(std::move(*sample), false, group_work);
            if (!recorded.outcome().finished) {
                break;
            }
            if (size == larger_sample || sampling_error(recorded.groups()) <= tolerated_sampling_error) {
                Timing timing = time(recorded, caveat);
                if (recorded.has_doubtful_atomics() && work <= largest_timing * budget_) {
                    break;
                }
                return timing;
            }
        }
        return std::nullopt;
    }

    /// Sets the work of each class from its middle group. Returns false if one of those groups cannot finish
    /// alone.
    bool probe(std::span<sampling::EdgeClass> classes) {
        sampling::Sample middles;
        for (const sampling::EdgeClass& edge : classes) {
            middles.weights[edge.middle(groups_)] = 1;
        }
        if (classes.empty()) {
            return true;
        }
        const RecordedSample recorded(runner_, std::move(middles), {.windows = probe_windows});
        for (const sampling::RecordedGroup& group : recorded.groups()) {
            const auto holds_it = [&](const sampling::EdgeClass& edge) {
                return edge.contains(groups_, group.trace.group);
            };
            std::ranges::find_if(classes, holds_it)->work = group.work * group.stretch;
            for (const trace::WavefrontTrace& wavefront : group.trace.wavefronts) {
                most_probed_steps_ = std::max(most_probed_steps_, wavefront.steps.size());
            }
        }
        has_probe_failed_ = !recorded.outcome().finished;
        return !has_probe_failed_;
    }

    /// Takes the census if the groups may differ. Returns why a lone sample cannot vouch for the others, if
    /// so.
    std::string survey(double work) {
        const bool may_differ =
            runner_.variation.may_hide_costly_groups(static_cast<double>(most_probed_steps_));
        if (may_differ && work <= largest_census * budget_) {
            // The probes may have been short groups, so the census gets some more room than they promise.
            census_ = runner_.take_census({}, 2 * largest_census * budget_);
            if (census_->end == sampling::Census::End::too_long) {
                census_.reset();
            }
        }
        if (may_differ && !census_) {
            return with_remedy(
                "The groups may differ, and are too much work to run each. If a few of those that "
                "were not run take much longer than the rest, the time is too low.");
        }
        if (runner_.communication.is_between_groups) {
            return with_remedy(
                "The groups get addresses or data from each other's atomics, and the sample ran "
                "without the others.");
        }
        return {};
    }

    std::span<const double> lengths() const { return census_ ? census_->lengths : std::span<const double>{}; }

    /// `group_work` stands for each group's length if there is no census.
    RecordedSample record(sampling::Sample sample, bool runs_all_groups, double group_work) const {
        double work = 0;
        for (const auto& [group, weight] : sample.weights) {
            work += census_ ? census_->lengths[group] : group_work;
        }
        trace::Windows windows{.steps = window_steps};
        if (work > largest_timing * budget_ && !runner_.options.times_all_groups) {
            windows.period =
                static_cast<std::uint64_t>(std::ceil(work / (share_in_windows * largest_timing * budget_)));
        }
        return {runner_, std::move(sample), {runs_all_groups, pacing_, windows}};
    }

    Timing time(RecordedSample& recorded, std::string caveat) const {
        Timing timing = recorded.time(census_ ? &*census_ : nullptr);
        if (!caveat.empty()) {
            timing.sampling.caveat = std::move(caveat);
        } else if (timing.sampling.is_truncated) {
            timing.sampling.caveat =
                with_remedy("Groups run so long that only evenly spaced parts of them were "
                            "timed. A short, costly phase between those may be missed.");
        } else if (launch_.invocation.launch.has_clusters()) {
            timing.sampling.caveat = "Each block is timed as if the rest of its cluster kept pace with it.";
        } else if (recorded.has_doubtful_atomics()) {
            timing.sampling.caveat =
                with_remedy("Some groups queue at each other's atomics, which a sample can only guess at.");
        }
        return timing;
    }

    const LaunchRunner& runner_;
    const trace::TimedLaunch& launch_;
    Extent groups_;
    double budget_;
    machine::Pacing pacing_;
    std::optional<sampling::Census> census_;
    /// The steps of the longest wavefront that was probed.
    std::size_t most_probed_steps_ = 0;
    bool has_probe_failed_ = false;
};

} // namespace

Timing time_launch(const LaunchRunner& runner) {
    return LaunchTimer(runner).time();
}

} // namespace stagesim::sim::timing
