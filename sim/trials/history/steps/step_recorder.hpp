#pragma once

#include "sim/machine/observer.hpp"
#include "sim/trials/history/steps/flights.hpp"
#include "sim/trials/history/steps/logged_memory.hpp"

#include <set>

namespace stagesim::sim::history {

/// Writes the log of one work-group, from a program that went through passes::with_shown_values.
class StepRecorder {
public:
    StepRecorder(const isa::Program& program, const launch::Invocation& invocation, StepLog& log);

    /// Returns false once the log is full.
    bool see_step(const machine::Step& step);
    void see_event(const machine::Event& event);

private:
    /// An access, from its step to the marker that has its results.
    struct PendingAccess {
        const isa::Instruction* instruction = nullptr;
        memory::LaneMask lanes = 0;
        memory::LaneMask out_of_bounds = 0;
        memory::LaneMask stale = 0;
        std::array<std::uint64_t, memory::most_lanes> addresses{};
        /// For each lane, the operands after the address.
        std::array<std::vector<std::uint64_t>, memory::most_lanes> operands{};
        /// The queue and the number of its last unacknowledged write, if it made any.
        std::optional<std::pair<machine::Actor, std::uint64_t>> unacknowledged{};
    };
    using LaneValues = std::array<std::vector<std::uint64_t>, memory::most_lanes>;

    void move_to(const machine::Step& step);
    void add_assignment(const machine::Step& step);
    void finish_access(const machine::Step& marker);
    void add_access(Effect::Kind kind, memory::LaneMask lanes, const LaneValues& values);
    void add_operation(const machine::Operation& operation);
    void add_copied_run(const memory::Pieces& to, const memory::Pieces& from, Effect& copy);
    std::vector<Effect>& effects() { return log_.steps.back().effects; }

    const isa::Program& program_;
    const launch::AddressSpace space_;
    StepLog& log_;
    LoggedMemory memory_;
    Flights flights_;
    std::map<isa::SourceVariable, std::uint32_t> variable_numbers_;
    std::vector<std::uint32_t> phases_;
    /// The instructions of the last step, since a loop within one line starts a new step with each pass.
    std::set<std::uint32_t> instructions_of_step_;
    PendingAccess access_;
    std::size_t logged_values_ = 0;
};

} // namespace stagesim::sim::history
