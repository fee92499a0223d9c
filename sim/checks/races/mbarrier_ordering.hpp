#pragma once

#include "sim/checks/checker.hpp"

#include <deque>

namespace stagesim::sim::checks {

/// Updates the Ordering at mbarriers. A wait acquires only what it would under every interleaving, so a phase
/// that came out right by luck hides no race.
class MbarrierOrdering : public Checker {
public:
    explicit MbarrierOrdering(CheckerContext& context) : Checker(context), ordering_(context.ordering) {}

    void on(const GroupStarted& event);
    void on(const MbarrierInitialized& event);
    void on(const MbarrierInvalidated& event);
    void on(const MbarrierUsed& event);
    void on(const MbarrierBytesExpected& event);
    void on(const MbarrierBytesCompleted& event);
    void on(const MbarrierArrived& event);
    void on(const MbarrierTracksQueue& event);
    void on(const MbarrierPhaseCompleted& event);
    void on(const MbarrierTestPassed& event);
    void on(const MbarrierCallsEnded& /*event*/) { settle(); }

private:
    struct PastCall {
        MbarrierCall call;
        Moment moment;
    };

    struct Phase {
        std::vector<Moment> arrivals;
        /// Copies also hold the phase back, so its arrivals alone do not end it.
        bool waits_for_copies = false;
        /// The first test of each work-item that saw the phase complete.
        std::map<Actor, PastCall> tests;
        /// What such a test acquires.
        VectorClock published;
    };

    struct State {
        Phase present;
        /// The last few completed phases, newest first.
        std::deque<Phase> completed;
        /// A new mbarrier acts as if a phase had just ended, for which a pipeline's first wait passes at
        /// once.
        Phase before_first;
        /// Calls that are right only if the phase is still open, so some arrival must be ordered after each.
        std::vector<PastCall> unconfirmed;
        /// What all arrivals so far have released, and the completion of all bulk copies so far.
        VectorClock gathered;
        VectorClock bulk_copies;
        /// What lay behind those who started the bulk copies.
        VectorClock before_bulk_copies;
        /// For each work-group and queue, when its copies were last bound to the mbarrier.
        std::map<std::pair<std::uint64_t, Actor>, Moment> last_copies;
    };

    /// Lanes of one instruction whose release or acquire is put off, since it costs as much for one as for
    /// all.
    struct Unsettled {
        std::uint32_t first_item = 0;
        LaneMask lanes = 0;
        isa::Order order = isa::Order::relaxed;
        /// What they release to, or else acquire from.
        VectorClock* clock = nullptr;
        bool releases = false;
    };

    void put_off(const MbarrierCall& call, VectorClock& clock, bool releases);
    void settle();
    const isa::Instruction& instruction_of(const MbarrierCall& call) const;
    PastCall record(const MbarrierCall& call) const { return {call, ordering_.now(call.item)}; }
    State& state_of(const MbarrierCall& call) { return at_owner(*this, call.peer).mbarriers_[call.address]; }
    void require_later_arrival(const MbarrierCall& call);
    bool knows_test_of(const MbarrierCall& call, const Phase& phase) const;
    bool knows_completion_of(const MbarrierCall& call, const Phase& phase) const;
    bool could_pass_earlier(const MbarrierCall& test, const State& state) const;
    void require_timely_waits(const State& state);
    void suspect(const PastCall& culprit, std::string_view problem, std::string_view rule);

    Ordering& ordering_;
    Unsettled unsettled_;
    /// Keyed by the mbarrier's address.
    std::map<std::uint64_t, State> mbarriers_;
};

} // namespace stagesim::sim::checks
