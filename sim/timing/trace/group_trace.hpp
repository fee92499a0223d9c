#pragma once

#include "sim/timing/trace/access_rules.hpp"
#include "sim/timing/trace/ledger.hpp"
#include "sim/timing/trace/operation.hpp"

namespace stagesim::sim::trace {

/// One instruction that a wavefront executed, reduced to what decides its time.
struct TraceStep {
    static constexpr std::uint8_t in_cluster = 255;

    std::uint32_t index = 0;
    Action action = Action::arithmetic;
    /// A barrier's name. It is `in_cluster` for the cluster's barrier, and for an access to another
    /// work-group.
    std::uint8_t name = 0;
    /// The passes through the banks of local memory or of the first-level cache.
    std::uint16_t passes = 0;
    /// The meaning depends on the action:
    /// - Arithmetic: the further instructions of a slow path that some lane takes.
    /// - Local access: the extra passes that bank conflicts cause.
    /// - Global access: how many of the wavefront's `requests` belong to this step.
    /// - Shuffle: the turns of the unit that matches values, or 0 if it goes through the banks.
    /// - Barrier: how many wavefronts take part, or 0 for all.
    /// - Wait for commit groups: how many groups may stay pending.
    /// - Engine copy, wait for one, or mbarrier: how many of the wavefront's `effects` belong to this step.
    std::uint32_t count = 0;
};

/// One operation on a copy engine or an mbarrier, made by one lane or by all lanes together.
struct Effect {
    enum class Kind : std::uint8_t {
        read_copy,
        write_copy,
        /// Waits for the work-group copy whose number, in starting order, is `count`.
        wait_copy,
        init,
        arrive,
        arrive_and_drop,
        /// Arrives when the wavefront's own copies are done.
        track_copies,
        wait_parity,
        wait_own_arrival,
    };
    static constexpr std::uint64_t no_mbarrier = 0;

    Kind kind = Kind::arrive;
    std::uint64_t mbarrier = no_mbarrier;
    /// Depending on `kind`: a number of arrivals, a phase parity, or the number of a copy's requests.
    std::uint32_t count = 0;
    /// What a copy moves, or what is added to the bytes that an mbarrier expects.
    std::int64_t bytes = 0;
};

/// A stretch of a wavefront's steps.
struct WavefrontTrace {
    std::vector<TraceStep> steps;
    std::vector<Request> requests;
    std::vector<Effect> effects;
    /// The wavefront ends with this stretch. If not, a TraceSource has the next.
    bool is_last = true;

    void clear() {
        steps.clear();
        requests.clear();
        effects.clear();
    }
};

struct GroupTrace {
    std::uint64_t group = 0;
    /// Where the group's cycles are booked.
    Ledger* ledger = nullptr;
    std::vector<WavefrontTrace> wavefronts;
};

/// Makes a wavefront's steps as the model needs them.
class TraceSource {
public:
    virtual ~TraceSource() = default;

    /// Called as soon as the wavefront has issued all its steps, so an access at their end is made at that
    /// time. Replaces them with the next stretch. Returns false, leaving them, if the wavefront waits for
    /// another of its group.
    virtual bool continue_trace(std::uint64_t group, std::uint32_t wavefront, WavefrontTrace& trace) = 0;
    /// The launch will not finish, so no more steps come.
    virtual bool has_stopped() const = 0;
};

} // namespace stagesim::sim::trace
