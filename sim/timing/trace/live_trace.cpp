#include "sim/timing/trace/live_trace.hpp"

namespace stagesim::sim::trace {
namespace {

/// The search for a deadlock may visit every resident wavefront, so it is made only this often.
constexpr std::uint64_t advances_between_searches = 1024;

} // namespace

LiveTrace::LiveTrace(const TimedLaunch& launch, machine::DrivenGroups& groups, TraceBuilder& builder,
                     std::size_t places, double most_steps)
    : group_wavefronts_(launch.group_wavefronts), groups_(groups), builder_(builder), places_(places),
      most_steps_(most_steps) {}

GroupTrace LiveTrace::start_next() {
    GroupTrace trace{.group = groups_.start_next()};
    open_wavefronts_[trace.group] = group_wavefronts_;
    trace.wavefronts.resize(group_wavefronts_, {.is_last = false});
    for (std::uint32_t wavefront = 0; wavefront < group_wavefronts_; ++wavefront) {
        take_steps(trace.group, wavefront, trace.wavefronts[wavefront]);
    }
    return trace;
}

bool LiveTrace::continue_trace(std::uint64_t group, std::uint32_t wavefront, WavefrontTrace& trace) {
    // Another wavefront of the group may have let this one go on, as past a barrier.
    if (take_steps(group, wavefront, trace)) {
        return true;
    }
    if (++advances_ % advances_between_searches == 0 && !has_stopped()) {
        stop_if_hopeless();
    }
    if (has_stopped()) {
        return false;
    }
    groups_.advance(group, wavefront);
    return take_steps(group, wavefront, trace);
}

bool LiveTrace::take_steps(std::uint64_t group, std::uint32_t wavefront, WavefrontTrace& trace) {
    const bool has_ended = groups_.has_ended(group, wavefront);
    if (builder_.take_steps(group, wavefront, has_ended, trace)) {
        steps_ += trace.steps.size();
    } else if (has_ended) {
        trace.is_last = true;
        trace.clear();
    } else {
        return false;
    }
    if (has_ended && --open_wavefronts_.at(group) == 0) {
        open_wavefronts_.erase(group);
        builder_.forget(group);
    }
    return true;
}

void LiveTrace::stop_if_hopeless() {
    if (static_cast<double>(steps_) > most_steps_) {
        obstacle_ = Obstacle::too_many_steps;
    } else if (groups_.are_all_started() && groups_.are_all_stuck()) {
        groups_.report_deadlock();
    } else if (groups_.unfinished() == places_ && groups_.are_all_stuck()) {
        obstacle_ = Obstacle::no_place;
    }
}

} // namespace stagesim::sim::trace
