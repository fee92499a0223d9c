#include "sim/timing/sampling/recording.hpp"

#include <cmath>

namespace stagesim::sim::sampling {

trace::Ledger WeightedLedgers::total() const {
    trace::Ledger total(instructions_);
    for (const auto& [weight, ledger] : ledgers_) {
        total.add(ledger, weight);
    }
    return total;
}

RecordedGroup take_recording(trace::TraceBuilder& builder, const trace::TimedLaunch& launch,
                             std::uint64_t group, double weight) {
    RecordedGroup recorded{{.group = group}, weight};
    double steps = 0;
    for (std::uint32_t number = 0; number < launch.group_wavefronts; ++number) {
        trace::WavefrontTrace& wavefront = recorded.trace.wavefronts.emplace_back();
        builder.take_steps(group, number, true, wavefront);
        steps += static_cast<double>(wavefront.steps.size());
        recorded.work += static_cast<double>(wavefront.steps.size() + wavefront.requests.size());
    }
    recorded.stretch += static_cast<double>(builder.skipped_steps(group)) / std::max(steps, 1.0);
    builder.forget(group);
    return recorded;
}

double sampling_error(std::span<const RecordedGroup> groups) {
    // Differences between neighbouring groups ignore trends, which an evenly spread sample follows.
    double work = 0;
    double variance = 0;
    const RecordedGroup* previous = nullptr;
    const double usual_weight = std::ranges::max_element(groups, {}, &RecordedGroup::weight)->weight;
    for (const RecordedGroup& group : groups) {
        work += group.work;
        if (group.weight > usual_weight / 2) {
            const double step = previous == nullptr ? 0 : group.work - previous->work;
            variance += step * step / 2;
            previous = &group;
        }
    }
    return std::sqrt(variance) / std::max(work, 1.0);
}

} // namespace stagesim::sim::sampling
