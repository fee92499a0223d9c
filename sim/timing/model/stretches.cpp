#include "sim/timing/model/compute_unit.hpp"

#include <utility>

namespace stagesim::sim::model {

bool ComputeUnit::fetch_steps(ResidentWavefront& wavefront) {
    ResidentGroup& group = *wavefront.group;
    trace::WavefrontTrace& trace = group.trace.wavefronts[wavefront.number];
    if (!trace.is_last) {
        group.has_advanced = true;
        if (!source_->continue_trace(group.trace.group, wavefront.number, trace)) {
            group.starved.push_back(&wavefront);
            return false;
        }
        wavefront.follow(trace);
    }
    if (wavefront.step == wavefront.last_step) {
        retire(wavefront);
        return false;
    }
    return true;
}

void ComputeUnit::feed_starved(ResidentGroup& group, std::uint32_t cause) {
    while (std::exchange(group.has_advanced, false)) {
        for (std::size_t position = 0; position < group.starved.size();) {
            ResidentWavefront& wavefront = *group.starved[position];
            trace::WavefrontTrace& trace = group.trace.wavefronts[wavefront.number];
            if (!source_->continue_trace(group.trace.group, wavefront.number, trace)) {
                ++position;
                continue;
            }
            group.starved.erase(group.starved.begin() + static_cast<std::ptrdiff_t>(position));
            group.has_advanced = true;
            wavefront.follow(trace);
            // The machine shows a barrier only once all have come, so that is where the wavefront stood.
            const std::uint32_t index = trace.steps.empty() ? wavefront.last_index : wavefront.step->index;
            wavefront.stall(index, wavefront.hold);
            wavefront.stall(index, cause, Stall::barrier, now_);
            prepare(wavefront);
        }
    }
}

} // namespace stagesim::sim::model
