#pragma once

#include "sim/checks/checked_launch.hpp"
#include "sim/checks/races/vector_clock.hpp"

#include <unordered_map>

namespace stagesim::sim::checks {

/// When something happened, and who did it.
struct Moment {
    std::uint32_t group = 0;
    Actor actor = 0;
    Time time = 0;
};

/// What a reader of one atomic variable can acquire.
struct Release {
    VectorClock clock;
    /// FenceOrder::fenced, as it stood for the writers.
    Views fenced;
};

/// Keyed by the variable's address.
using Releases = std::unordered_map<std::uint64_t, Release>;

/// What the Orderings of a cluster's work-groups share.
struct ClusterOrder {
    Releases releases;
    /// What all arrivals at the cluster's barrier have released, and what they had when it last completed.
    VectorClock arrived;
    VectorClock completed;
};

/// One work-item's atomic or volatile access.
struct StrongAccess {
    std::uint32_t item = 0;
    isa::Space space = isa::Space::global;
    /// In a cluster, a local address lies in its owner's window.
    std::uint64_t address = 0;
    isa::Order order = isa::Order::relaxed;
    isa::Scope scope = isa::Scope::device;
};

/// The happens-before relation, as seen from one work-group. A barrier only advances a counter; vector clocks
/// are used only once finer synchronisation occurs. The rules for fences and atomics are in hand_over.cpp.
class Ordering {
public:
    struct Setup {
        std::uint32_t items = 0;
        unsigned wavefront_width = 0;
        /// An inactive ordering ignores every event, which saves time if no check will query it.
        bool is_active = false;
        /// Whether any atomic or fence has the scope of a wavefront.
        bool has_wavefront_scope = false;
        /// In OpenCL an atomic orders only accesses to its own address space.
        bool separates_spaces = false;
        /// Whether any arrival at an mbarrier, or any wait, neither releases nor acquires.
        bool has_relaxed_waits = false;
        /// Nothing is ordered by reading what an atomic wrote.
        bool ignores_hand_overs = false;
        /// Null if work-groups cannot communicate.
        Releases* device_releases = nullptr;
        Launch range{};
    };

    explicit Ordering(const Setup& setup);

    void begin_group(std::uint32_t group, std::uint32_t items);
    /// Call this after begin_group, if the launch has clusters. `first` is the Ordering of rank 0.
    void join_cluster(const Ordering& first);
    bool has_peers() const { return cluster_ != nullptr; }
    bool is_active() const { return setup_.is_active; }
    Moment now(Actor actor) const { return {group_, actor, now_}; }

    /// Whether what happened at `moment` is ordered before the present of `viewer`, a work-item or the whole
    /// group.
    bool knows(Actor viewer, View view, const Moment& moment) const {
        const bool is_in_program_order = moment.group == group_ && moment.actor == viewer && is_generic(view);
        return is_in_program_order || knows_by_synchronization(viewer, view, moment);
    }
    /// The same, where the viewer's own program order does not count.
    bool knows_by_synchronization(Actor viewer, View view, const Moment& moment) const {
        return is_behind_barrier(view, moment) || (has_clocks_ && clocks_know(viewer, view, moment));
    }
    /// Whether any work-item has waited for `moment`, so that the work-group cannot end before it.
    bool has_any_waited_for(const Moment& moment) const;
    /// Whether a fence by the work-item would order `moment` before it.
    bool would_know_after_fence(std::uint32_t item, View view, const Moment& moment) const;
    /// The view that tells who has waited for whom. In most kernels every wait also orders local memory,
    /// which saves keeping a clock for it.
    View view_of_waits() const { return setup_.has_relaxed_waits ? View::waits : View::local; }
    /// False for a moment of this work-group that only wavefront barriers, or nothing, have made known to
    /// others.
    bool is_known_across_wavefronts(View view, const Moment& moment) const;
    /// False if the work-item has waited for its copy of that moment, and has not synchronised since.
    bool has_shared_wait(std::uint32_t item, View view, const Moment& copy) const;

    bool is_behind_barrier(View view, const Moment& moment) const {
        return moment.group == group_ && !actors::is_copy(moment.actor) &&
               moment.time <= barrier_times_[static_cast<unsigned>(view)];
    }
    static bool covers(const ViewClock& clock, const Moment& moment) {
        return moment.time <= clock.latest() &&
               (moment.time <= clock.at(moment.group, moment.actor) ||
                (!actors::is_copy(moment.actor) &&
                 moment.time <= clock.at(moment.group, actors::whole_group)));
    }
    /// The narrowest scope that holds both actors.
    isa::Scope scope_between(const Moment& one, const Moment& other) const;

    void barrier(std::uint32_t fences);
    /// Returns a clock that covers all that these work-items have done or acquired.
    VectorClock release(std::uint32_t first_item, LaneMask lanes);
    /// Returns a clock that covers every operation started so far on the queue `copies`.
    VectorClock completion(Actor copies);
    void acquire(std::uint32_t first_item, LaneMask lanes, const VectorClock& vector_clock,
                 std::uint32_t fences = isa::all_fences);
    /// Notes for is_known_across_wavefronts what an mbarrier or a named barrier has handed over.
    void note_meeting(const VectorClock& handed_over) { met_.join(handed_over); }
    void acquire_in_whole_group(const VectorClock& vector_clock);
    /// Notes for has_shared_wait that the work-item has waited for the copies that `completion` covers.
    void note_own_wait(std::uint32_t item, const VectorClock& completion);
    void proxy_fence(std::uint32_t first_item, LaneMask lanes, isa::Space space);

    void fence(std::uint32_t item, std::uint32_t fences, isa::Order order, isa::Scope scope);
    /// The acquire half and the release half of an atomic. The access is checked between the two calls.
    void read_strongly(const StrongAccess& read);
    /// A store ends the release sequence, where a read-modify-write continues it.
    void write_strongly(const StrongAccess& write, bool is_store);
    /// The same two halves for an operation on an mbarrier, which keeps what was released itself.
    VectorClock release_to_barrier(std::uint32_t first_item, LaneMask lanes, isa::Order order);
    void acquire_from_barrier(std::uint32_t first_item, LaneMask lanes, isa::Order order,
                              const VectorClock& released);

    void arrive_in_cluster(const LanesAt& where, isa::Order order);
    void complete_cluster_barrier() { cluster_->completed = cluster_->arrived; }
    void pass_cluster_barrier(const LanesAt& where) {
        acquire(where.first_item, where.lanes, cluster_->completed);
    }

private:
    /// A work-item's state for ordering through atomics.
    struct Fencing {
        /// What its fences have released, and the part of it from fences with both flags.
        ByScope<VectorClock> released;
        ByScope<VectorClock> released_in_both_spaces;
        /// What its atomics have read and its next fence would acquire, by the atomics' View.
        std::array<ByScope<VectorClock>, 2> observed;
        /// What it has released through each variable. Its own later stores keep that on offer.
        std::map<std::uint64_t, ByScope<VectorClock>> released_through;
    };

    struct OwnWait {
        Time covered = 0;
        Time time = 0;
    };

    bool clocks_know(Actor viewer, View view, const Moment& moment) const;
    Fencing& fencing(std::uint32_t item);
    std::span<const isa::Scope> scopes_within(isa::Scope widest) const;
    std::uint32_t fences_through(View view_of_atomic) const;
    Releases* releases_for(const StrongAccess& access, isa::Scope scope);
    void follow_earlier_fences(std::uint32_t item, std::uint32_t fences, isa::Scope scope);
    void end_release_sequence(const StrongAccess& store);

    Setup setup_;
    std::uint32_t group_ = 0;
    Time now_ = 1;
    std::array<Time, all_views.size()> barrier_times_{};
    bool has_clocks_ = false;
    /// Each work-item's vector clock is its entry in `known_` joined with `common_`.
    std::vector<VectorClock> known_;
    VectorClock common_;
    /// All that note_meeting was given.
    Views met_;
    /// These two are keyed by the work-item, and hold only those that need an entry.
    std::unordered_map<std::uint32_t, Fencing> fencing_;
    std::unordered_map<std::uint32_t, std::vector<OwnWait>> own_waits_;
    Releases group_releases_;
    /// Null in a launch without clusters.
    std::shared_ptr<ClusterOrder> cluster_;
    /// Keyed by the wavefront's number.
    std::map<std::uint32_t, Releases> wavefront_releases_;
};

} // namespace stagesim::sim::checks
