#pragma once

#include "sim/machine/driven_groups.hpp"
#include "sim/timing/trace/trace_builder.hpp"

namespace stagesim::sim::trace {

/// Traces a launch while it is timed: a wavefront executes its next stretch only when the model has issued
/// the last. So the accesses at which the machine holds wavefronts are made in the order of simulated time.
class LiveTrace final : public TraceSource {
public:
    /// Why a launch was given up, although it may finish in another order.
    enum class Obstacle : std::uint8_t {
        none,
        /// The resident work-groups all wait, and the next cannot start until one of them ends.
        no_place,
        too_many_steps,
    };

    /// `builder` must be the observer of `groups`, and `places` is the most that are resident at once.
    LiveTrace(const TimedLaunch& launch, machine::DrivenGroups& groups, TraceBuilder& builder,
              std::size_t places, double most_steps);

    /// Starts the next work-group, and returns its first steps. The trace has no ledger yet.
    GroupTrace start_next();
    bool continue_trace(std::uint64_t group, std::uint32_t wavefront, WavefrontTrace& trace) override;
    bool has_stopped() const override { return obstacle_ != Obstacle::none || groups_.has_failed(); }
    Obstacle obstacle() const { return obstacle_; }

private:
    bool take_steps(std::uint64_t group, std::uint32_t wavefront, WavefrontTrace& trace);
    void stop_if_hopeless();

    unsigned group_wavefronts_;
    machine::DrivenGroups& groups_;
    TraceBuilder& builder_;
    std::size_t places_;
    double most_steps_;
    std::uint64_t steps_ = 0;
    std::uint64_t advances_ = 0;
    /// For each started work-group, how many wavefronts have yet to get their last steps.
    std::map<std::uint64_t, unsigned> open_wavefronts_;
    Obstacle obstacle_ = Obstacle::none;
};

} // namespace stagesim::sim::trace
