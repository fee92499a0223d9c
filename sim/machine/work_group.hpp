#pragma once

#include "sim/machine/group_memory.hpp"
#include "sim/machine/instructions/copies.hpp"
#include "sim/machine/instructions/in_flight.hpp"
#include "sim/machine/instructions/mbarriers.hpp"
#include "sim/machine/instructions/named_barriers.hpp"
#include "sim/machine/running_launch.hpp"
#include "sim/machine/wavefront.hpp"

#include <unordered_map>

namespace stagesim::sim::machine {

/// What one lane's turn on a slow path costs to simulate, in plain instructions.
inline constexpr unsigned slow_lane_weight = 3;

/// What tells a work-group that is getting on from one that only waits.
struct Progress {
    /// Goes up whenever something happens that a spinning lane might see.
    std::uint64_t changes = 0;
    /// The weights of the operations executed.
    std::uint64_t work = 0;
    /// An mbarrier's phase has ended since the interpreter last looked.
    bool has_ended_phase = false;
    /// Another work-group could end its wait.
    bool has_polled_global_memory = false;
    /// A value that nothing wrote has decided a branch, which may explain an endless loop.
    bool has_branched_blindly = false;
};

/// The machine's state for one work-group at a time. The instructions change it, and listeners may read it.
class WorkGroup {
public:
    /// Why it waits for other work-groups.
    enum class Pause : std::uint8_t {
        /// It has polled global memory for long, so others should have a turn.
        polling,
        /// No lane can move until global memory changes.
        blocked,
    };

    struct Results {
        Totals totals;
        Listener::Delivery delivery;

        void deliver(Totals& of_launch) const;
    };

    explicit WorkGroup(RunningLaunch& running);

    // For the dispatcher:

    /// Becomes the work-group at this place in the launch's order.
    void begin(std::uint64_t place);
    /// Runs it, and tells whether it came to its end. In mid-kernel it may call `wait`, which returns once
    /// others have had their turn, or returns false to make it give up.
    bool run(const std::function<bool(Pause)>& wait);
    /// Gives up what has been gathered since the last call.
    Results take_results();
    bool is_asked_to_stop() const { return listener_->wants_stop; }

    // For the instructions:

    void tell(const Event& event) const {
        listener_->hear(event);
        if (configuration.observer != nullptr) {
            configuration.observer->on_event(number_, event);
        }
    }
    /// Shows a step to the observer, if there is one.
    void observe(const Wavefront& wavefront, const Decoded& operation, LaneMask lanes,
                 std::optional<std::uint64_t> outcome = std::nullopt) const;
    /// Counts work toward the limit on instructions.
    void charge(Wavefront& wavefront, std::uint64_t weight) {
        wavefront.work += weight;
        progress.work += weight;
        totals.work += weight;
    }
    /// For work that goes lane by lane, so that a slow endless loop ends as soon as a quick one.
    void charge(Wavefront& wavefront, LaneMask lanes, unsigned weight_per_lane) {
        charge(wavefront, std::uint64_t{weight_per_lane} * std::popcount(lanes));
    }
    /// Continues lanes that have just signalled others; see Configuration::yields_after_signals.
    void continue_after_signal(Wavefront& wavefront, Batch batch) const;
    /// Halts the work-group if it is past a limit or no longer wanted, and tells whether it has halted. The
    /// lanes are at a loop's latch.
    bool halt_if_due(const Wavefront& wavefront, Batch batch);
    bool has_halted() const { return has_halted_; }
    /// Schedules depend on the seed and the work-group alone, never on the thread.
    std::uint64_t random();

    /// Linear, with x fastest.
    std::uint64_t number() const { return number_; }
    const std::array<std::uint64_t, 3>& id() const { return id_; }
    const Wavefront& wavefront_of(std::uint32_t item) const {
        return wavefronts[item / configuration.wavefront_width];
    }

    const KernelLaunch& launch;
    const ExecutionOptions& options;
    const Configuration& configuration;
    const Code& code;
    const LaneTools& tools;

    std::vector<Wavefront> wavefronts;
    GroupMemory memory;
    /// Where the unwritten values came from that were put in memory, by where they lie in the host's.
    std::unordered_map<const std::byte*, Taint> stored_taints;
    InFlight in_flight;
    GroupCopies group_copies;
    Mbarriers mbarriers;
    NamedBarriers named_barriers;
    Progress progress;
    Totals totals;

private:
    /// Returns when no lane can move, or when lanes have polled for long.
    Pause run_wavefronts();
    bool run_ready_wavefronts();
    bool wake_spinning_lanes();
    bool wake_yielded_lanes();
    bool could_be_freed_by_others() const;

    RunningLaunch& running_;
    std::uint64_t place_ = 0;
    std::uint64_t number_ = 0;
    std::array<std::uint64_t, 3> id_{};
    bool has_halted_ = false;
    std::uint64_t random_state_ = 0;
    std::vector<std::uint32_t> turn_;
    std::unique_ptr<Listener> listener_;
};

} // namespace stagesim::sim::machine
