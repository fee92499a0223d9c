#pragma once

#include "sim/machine/cluster.hpp"
#include "sim/machine/group_memory.hpp"
#include "sim/machine/instructions/copies.hpp"
#include "sim/machine/instructions/in_flight.hpp"
#include "sim/machine/instructions/mbarriers.hpp"
#include "sim/machine/instructions/named_barriers.hpp"
#include "sim/machine/matrices/register_pool.hpp"
#include "sim/machine/matrices/tensor_core.hpp"
#include "sim/machine/matrices/warpgroups.hpp"
#include "sim/machine/running_launch.hpp"
#include "sim/machine/wavefront.hpp"

#include <unordered_map>

namespace stagesim::sim::machine {

/// The cost of simulating one lane on a path that is not vectorised, in plain instructions.
inline constexpr unsigned slow_lane_weight = 3;

class Recorder;
struct Recording;
class Replayer;

/// The counters and flags that distinguish a work-group that makes progress from one that only waits.
struct Progress {
    /// Goes up whenever something happens that a spinning lane might see.
    std::uint64_t changes = 0;
    /// The sum of Decoded::weight over the operations executed.
    std::uint64_t work = 0;
    /// An mbarrier's phase has ended since the interpreter last looked.
    bool has_ended_phase = false;
    /// The work-group has polled global memory, so another work-group could end its wait.
    bool has_polled_global_memory = false;
    /// It has done so with an atomic or a volatile load. Any long loop with plain loads may be a poll too.
    bool has_polled_strongly = false;
    /// A value that nothing wrote has decided a branch, which may explain an endless loop.
    bool has_branched_on_unwritten = false;
};

/// The machine's state for one work-group at a time. The instructions change it, and listeners may read it.
class WorkGroup {
public:
    /// Why a work-group waits for other work-groups.
    enum class Pause : std::uint8_t {
        /// It has polled for long what other work-groups may change, so others should have a turn.
        polling,
        /// No lane can move until another work-group does something.
        blocked,
        /// A wavefront is held (see Pacing), and no other can move.
        held,
    };

    struct Results {
        Totals totals;
        /// Each with how many work-groups it stands for.
        std::vector<std::pair<Listener::Delivery, std::uint64_t>> deliveries;

        void deliver(Totals& of_launch) const;
    };

    explicit WorkGroup(RunningLaunch& running);
    ~WorkGroup();

    // For the dispatcher:

    /// Runs the work-group at this place from a recording of another. Returns false if it must be
    /// interpreted.
    bool replay(std::uint64_t place);
    /// Resets the state for the work-group at this place in the launch's order.
    void begin(std::uint64_t place);
    /// Runs the work-group, and returns whether it finished. In mid-kernel it may call `wait`, which returns
    /// true once other groups have had their turn, or false to abandon this group.
    bool run(const std::function<bool(Pause)>& wait);
    /// Lets a wavefront, held or not, go on for this much work, once the work-group is resumed.
    void release(Wavefront& wavefront, std::uint64_t turn_work) const;
    /// Readies the wavefront's spinning lanes for another pass.
    void poll_again(Wavefront& wavefront);
    /// Returns and clears the results gathered since the last call.
    Results take_results();
    bool is_asked_to_stop() const { return listener_->wants_stop; }

    // For the instructions:

    void tell(const Event& event) const {
        listener_->hear(event);
        if (configuration.observer != nullptr || recorder != nullptr) [[unlikely]] {
            show(event);
        }
    }
    /// Shows a step to the observer, if there is one.
    void observe(const Wavefront& wavefront, const Decoded& operation, LaneMask lanes,
                 std::optional<std::uint64_t> outcome = std::nullopt) const;
    /// Counts work toward the limit on instructions.
    void charge(Wavefront& wavefront, std::uint64_t weight) {
        approach_limit(wavefront, weight);
        totals.work += weight;
    }
    /// The same, without counting it in the totals.
    void approach_limit(Wavefront& wavefront, std::uint64_t weight) {
        wavefront.work += weight;
        progress.work += weight;
    }
    /// Charges for each lane, so that an endless loop that is slow to simulate reaches the limit no later.
    void charge(Wavefront& wavefront, LaneMask lanes, unsigned weight_per_lane) {
        charge(wavefront, std::uint64_t{weight_per_lane} * std::popcount(lanes));
    }
    /// Notes which ways the lanes go at the branch with this index.
    void note_branch(std::uint32_t index, LaneMask lanes, LaneMask taken) const {
        const unsigned ways = (taken != 0 ? 1U : 0U) | (taken != lanes ? 2U : 0U);
        // Testing first keeps the cache line shared between threads.
        if (std::atomic<std::uint8_t>& known = running_.branches[index];
            (known.load(std::memory_order_relaxed) & ways) != ways) [[unlikely]] {
            known.fetch_or(ways, std::memory_order_relaxed);
        }
    }
    void hold(Wavefront& wavefront) const {
        wavefront.hold.is_on = true;
        wavefront.hold.changes = progress.changes;
    }
    /// Continues lanes that have just signalled others; see Configuration::yields_after_signals.
    void continue_after_signal(Wavefront& wavefront, Batch batch) const;
    /// Called at a loop's latch. Halts the work-group if it is past a limit or no longer needed, and returns
    /// whether it has halted.
    bool halt_if_due(const Wavefront& wavefront, Batch batch);
    /// Whether the wavefront has ready lanes that the device would let run.
    bool can_run(const Wavefront& wavefront) const {
        const bool is_in_lockstep =
            options.runs_in_lockstep && !(wavefront.spinning.empty() && wavefront.yielded.empty());
        return !wavefront.ready.empty() && !is_in_lockstep && !wavefront.hold.is_on;
    }
    /// Whether the results of the work-group are still needed.
    bool is_wanted() const { return running_.wants(place_); }
    /// Whether the instruction is known to race, and what it reads can be no reason for a finding.
    bool races_on(std::uint32_t instruction) const {
        return !configuration.racing_instructions.empty() && configuration.racing_instructions[instruction];
    }
    /// Whether no unwritten byte that this access reads is followed, as it could only have lost a race.
    bool ignores_unwritten(const Decoded& access) const {
        return races_on(access.index) && stored_taints.empty();
    }
    bool has_halted() const { return has_halted_; }
    /// The listeners of a cluster share what they know.
    Listener& listener() const { return *listener_; }
    /// A random number that depends only on the schedule's seed and the work-group, never on the thread.
    std::uint64_t random();

    /// The work-group's linear number, with x varying fastest.
    std::uint64_t number() const { return number_; }
    const std::array<std::uint64_t, 3>& id() const { return id_; }
    /// See launch::group_size.
    const Extent& size() const { return size_; }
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
    /// The taints of the unwritten values that were stored to memory, keyed by their host address.
    std::unordered_map<const std::byte*, Taint> stored_taints;
    InFlight in_flight;
    GroupCopies group_copies;
    Mbarriers mbarriers;
    NamedBarriers named_barriers;
    ClusterMember cluster;
    TensorCore tensor_core;
    Warpgroups warpgroups;
    RegisterPool register_pool;
    GridBarrier& grid_barrier;
    /// Set while the work-group waits at a grid barrier for the others.
    std::optional<GridWait> grid_wait;
    Progress progress;
    Totals totals;
    /// Set while the work-group is recorded.
    Recorder* recorder = nullptr;

private:
    void move_to(std::uint64_t place);
    void show(const Event& event) const;
    /// Ends a stretch of work-groups whose results are delivered together.
    void set_results_aside();
    void finish_recording();
    /// Returns when no lane can move, or when lanes have polled for long.
    Pause run_wavefronts();
    bool run_ready_wavefronts();
    bool wake_spinning_lanes();
    bool wake_yielded_lanes();
    bool should_make_way() const;
    bool could_be_freed_by_others() const;

    RunningLaunch& running_;
    Extent size_;
    std::uint64_t place_ = 0;
    std::uint64_t number_ = 0;
    std::array<std::uint64_t, 3> id_{};
    bool has_halted_ = false;
    std::uint64_t random_state_ = 0;
    std::vector<std::uint32_t> turn_;
    std::unique_ptr<Listener> listener_;
    /// Null if the launch is only interpreted.
    std::unique_ptr<Replayer> replayer_;
    bool is_recorded_ = false;
    decltype(Results::deliveries) deliveries_;
    /// The recording whose delivery is the last of those.
    const Recording* last_replayed_ = nullptr;
};

} // namespace stagesim::sim::machine
