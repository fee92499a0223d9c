#pragma once

#include "sim/checks/ordering.hpp"
#include "sim/machine/decoding/code.hpp"
#include "sim/memory/access.hpp"

#include <map>

namespace stagesim::sim::machine {

class WorkGroup;
struct Wavefront;

/// A work-group's mbarriers, by PTX's rules.
class Mbarriers {
public:
    explicit Mbarriers(WorkGroup& group) : group_(group) {}

    void reset() { live_.clear(); }
    bool is_empty() const { return live_.empty(); }

    /// Any mbarrier opcode.
    void execute(Wavefront& wavefront, const decoding::Decoded& operation, LaneMask lanes);
    void check_plain_access(const Access& access);

    /// The actor for bulk copies that signal this mbarrier, if it is a valid one.
    std::optional<checks::Actor> copy_actor(const decoding::Decoded& operation, std::uint32_t item,
                                            std::uint64_t address);
    void complete_copy(std::uint64_t address, std::uint64_t bytes);

    /// What the mbarrier's present phase still waits for, if there is one at this address.
    std::string describe(std::uint64_t address) const;

private:
    struct State {
        std::int64_t expected = 0;
        std::int64_t pending = 0;
        std::int64_t pending_bytes = 0;
        std::uint64_t phase = 0;
        checks::Moment initialized;
        std::uint32_t init_instruction = 0;
        checks::Actor copies = 0;
        /// Released so far, and released by the phases that have completed.
        checks::Knowledge gathered;
        checks::Knowledge published;
    };

    /// One lane's use of an mbarrier.
    struct Call {
        const decoding::Decoded& operation;
        std::uint32_t item;
        std::uint64_t address;
    };

    bool is_valid_address(const Call& call);
    State* find(const Call& call);
    void misuse(const Call& call, std::string_view problem, std::string_view rule,
                const State* state = nullptr);
    void initialize(const Call& call, std::uint64_t count);
    void add_bytes(const Call& call, State& state, std::int64_t bytes);
    void arrive(const Call& call, State& state, std::int64_t count);
    void advance_if_complete(State& state);
    std::uint64_t execute_lane(const Call& call, std::uint64_t first, std::uint64_t second);

    WorkGroup& group_;
    std::map<std::uint64_t, State> live_;
};

} // namespace stagesim::sim::machine
