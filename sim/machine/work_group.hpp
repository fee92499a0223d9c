#pragma once

#include "sim/checks/ack_checker.hpp"
#include "sim/checks/race_checker.hpp"
#include "sim/machine/attempt.hpp"
#include "sim/machine/copies.hpp"
#include "sim/machine/fibers.hpp"
#include "sim/machine/mbarriers.hpp"
#include "sim/machine/named_barriers.hpp"
#include "sim/machine/wavefront.hpp"

namespace stagesim::sim::machine {

/// What one lane's turn on a slow path costs to simulate, in plain instructions.
inline constexpr unsigned slow_lane_weight = 3;

/// What work-groups have done, beside their writes to memory.
struct Harvest {
    /// A kernel's printf output is cut off here.
    static constexpr std::size_t most_printed_bytes = std::size_t{16} << 20;

    explicit Harvest(const checks::Subject& subject) : faults(subject) {}

    /// Takes over what later work-groups did, and leaves theirs empty.
    void absorb(Harvest& later);

    checks::FaultLog faults;
    std::string printed;
    std::uint64_t executed = 0;
    std::uint64_t work = 0;
    /// The barriers and `wait_ack` instructions that were executed.
    std::set<std::uint32_t> synchronizations;
    std::set<std::uint32_t> acks_relied_on;
};

/// Executes one work-group after another. Its state is open to the files of this folder, which each give the
/// meaning of one family of instructions.
class WorkGroup {
public:
    enum class Status : std::uint8_t {
        finished,
        /// It has polled global memory for long, so other work-groups should have a turn.
        paused,
        /// No lane can move.
        blocked,
        /// It has passed the limit on instructions.
        endless,
        /// The attempt no longer needs it.
        stopped,
    };

    explicit WorkGroup(Attempt& attempt);

    /// `place` is its position in the order of work-groups.
    void begin(std::uint64_t group_number, std::uint64_t group_place);
    Status run();

    /// Tells the observer, if there is one.
    void observe(const Wavefront& wavefront, const decoding::Decoded& operation, LaneMask lanes,
                 std::optional<std::uint64_t> outcome = std::nullopt) const;
    /// Counts work that goes lane by lane toward the limit, so that a slow endless loop ends as soon as a
    /// quick one.
    void charge(Wavefront& wavefront, LaneMask lanes, unsigned weight_per_lane) {
        const std::uint64_t weight = std::popcount(lanes) * weight_per_lane;
        wavefront.work += weight;
        work += weight;
        harvest.work += weight;
    }
    /// Lets those whom the lanes have just signalled run first. A producer that ran on would pass several
    /// phases unseen, and the race that it lacks a wait for would show only as a deadlock.
    void step_aside(Wavefront& wavefront, Batch batch) const;
    /// Ends the run if it is past a limit or no longer wanted, and tells whether it has ended.
    bool must_halt(const Wavefront& wavefront);
    std::string item_name(std::uint32_t item) const { return subject.item_name(number, item); }
    /// Schedules depend on the seed and the work-group alone, never on the thread.
    std::uint64_t random();

    Attempt& attempt;
    const checks::Subject& subject;
    const decoding::Code& code;
    const decoding::LaneTools& tools;

    std::uint64_t number = 0;
    std::uint64_t place = 0;
    std::array<std::uint64_t, 3> id{};
    std::vector<Wavefront> wavefronts;
    GroupMemory memory;
    Copies copies;
    Mbarriers mbarriers;
    NamedBarriers named_barriers;

    Harvest harvest;
    checks::FaultLog& log;
    checks::Ordering ordering;
    std::optional<checks::RaceChecker> races;
    std::optional<checks::AckChecker> acks;
    /// Where the unwritten values came from that were put in memory, by where they lie in the host's.
    std::unordered_map<const std::byte*, Taint> stored_taints;

    /// Goes up whenever something happens that a spinning lane might see.
    std::uint64_t changes = 0;
    /// A value that nothing wrote has decided a branch, which has been reported and may explain an endless
    /// loop.
    bool has_branched_blindly = false;
    /// An mbarrier's phase has ended since the interpreter last looked.
    bool has_ended_phase = false;
    /// Another work-group could end its wait.
    bool has_polled_global_memory = false;
    std::uint64_t work = 0;
    std::optional<Status> halt;
    /// Where it was when it passed the limit on instructions.
    std::uint32_t endless_position = 0;
    std::uint32_t endless_item = 0;

private:
    bool run_ready_wavefronts();
    bool wake_spinning_lanes();
    bool wake_yielded_lanes();

    std::uint64_t random_state_ = 0;
    std::vector<std::uint32_t> turn_;
    Fibers fibers_;
};

} // namespace stagesim::sim::machine
