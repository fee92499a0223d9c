#pragma once

#include "sim/machine/events.hpp"
#include "sim/machine/wavefront.hpp"

namespace stagesim::sim::machine {

/// A work-group's mbarriers, by PTX's rules.
class Mbarriers {
public:
    static constexpr std::uint64_t object_bytes = 8;

    struct State {
        std::int64_t expected = 0;
        std::int64_t pending = 0;
        std::int64_t pending_bytes = 0;
        std::uint64_t phase = 0;
        /// The queue of the bulk copies that signal this mbarrier.
        Actor queue = 0;
        /// The bytes that were announced in the present phase, and the instruction that last announced some.
        std::int64_t announced_bytes = 0;
        std::uint32_t announcement = 0;
    };

    explicit Mbarriers(WorkGroup& group) : group_(group) {}

    void reset() {
        live_.clear();
        queues_to_peers_.clear();
    }
    void execute(Wavefront& wavefront, const Decoded& operation, LaneMask lanes);

    /// Returns nothing, after an event, if the address leads to no running work-group.
    std::optional<MbarrierCall> call_on(std::uint32_t instruction, std::uint32_t item,
                                        std::uint64_t address) const;
    /// The queue for a bulk copy that signals the call's mbarrier; nothing if the mbarrier is not valid.
    std::optional<Actor> queue_for(const MbarrierCall& call);
    /// Counts a bulk copy's bytes toward the mbarrier's phase. Call this after the copy has started.
    void count_copied_bytes(const MbarrierCall& call, Actor queue, std::uint64_t bytes);

    /// Null unless an initialised mbarrier lies at this address.
    const State* at(std::uint64_t address) const;

private:
    /// The operands after the address. A missing operand is 0.
    using Operands = std::array<std::int64_t, 2>;

    bool is_valid_address(const MbarrierCall& call);
    State* use(const MbarrierCall& call);
    void initialize(const MbarrierCall& call, std::int64_t count);
    void add_bytes(const MbarrierCall& call, State& state, std::int64_t bytes);
    void count_arrivals(const MbarrierCall& call, State& state, std::int64_t count);
    std::uint64_t arrive(const MbarrierCall& call, State& state, Operands operands);
    bool test(const MbarrierCall& call, const State& state, std::int64_t phase);
    void advance_if_complete(const MbarrierCall& call, State& state);
    std::uint64_t execute_lane(const MbarrierCall& call, Operands operands);

    WorkGroup& group_;
    std::map<std::uint64_t, State> live_;
    /// The queues of the bulk copies that signal other work-groups, by rank and address.
    std::map<std::pair<Peer, std::uint64_t>, Actor> queues_to_peers_;
};

} // namespace stagesim::sim::machine
