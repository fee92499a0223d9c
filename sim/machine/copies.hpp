#pragma once

#include "sim/checks/ordering.hpp"
#include "sim/machine/decoding/code.hpp"
#include "sim/memory/access.hpp"

#include <deque>
#include <map>

namespace stagesim::sim::machine {

class WorkGroup;
struct Wavefront;

/// The bytes that a copy moves. What `to` has beyond `from` is filled with zeros.
struct Transfer {
    Pieces to;
    Pieces from;
    std::uint32_t instruction = 0;
};

/// A work-group's asynchronous copies: events, commit groups, and when the data lands.
class Copies {
public:
    explicit Copies(WorkGroup& group) : group_(group) {}

    void reset();
    /// Lands what is left, and reports work-group copies that were never waited for.
    void finish();

    /// Takes the operands of `group_copy`, and returns the event.
    std::uint64_t start_group_copy(const decoding::Decoded& operation,
                                   std::span<const std::uint64_t> operands);
    void wait_events(const decoding::Decoded& operation, std::span<const std::uint64_t> events);

    /// Any opcode that concerns one work-item's copies.
    void execute(Wavefront& wavefront, const decoding::Decoded& operation, LaneMask lanes);

    checks::Actor new_actor() { return next_actor_++; }
    /// Lands what this actor has been asked to copy.
    void land(checks::Actor actor) { land(actor, started_); }

private:
    /// One end of a copy as the kernel asked for it.
    struct End {
        std::uint64_t address = 0;
        std::uint64_t bytes = 0;
        std::uint64_t count = 1;
        /// In pieces.
        std::uint64_t stride = 1;
    };

    struct Parties {
        checks::Actor starter = 0;
        checks::Actor reader = 0;
        checks::Actor writer = 0;
    };

    struct Event {
        checks::Actor actor = 0;
        std::uint32_t instruction = 0;
    };

    struct Delayed {
        Transfer transfer;
        std::uint64_t number = 0;
    };

    struct CommitGroup {
        /// How many copies the work-group had started by then.
        std::uint64_t started = 0;
        checks::Knowledge completion;
    };

    Pieces resolve(const decoding::Decoded& operation, const End& end, checks::Actor starter, Use use);
    void start(const decoding::Decoded& operation, const End& to, const End& from, const Parties& parties);
    bool lands_late();
    void land(checks::Actor actor, std::uint64_t up_to);
    void move(const Transfer& transfer);
    void refuse(const decoding::Decoded& operation, std::string_view problem, std::string_view rule);
    void report_event(const decoding::Decoded& operation, std::uint64_t event);
    void start_item_copy(Wavefront& wavefront, const decoding::Decoded& operation, unsigned lane);
    void start_bulk_copy(Wavefront& wavefront, const decoding::Decoded& operation, unsigned lane);
    void commit(checks::Actor actor);
    void wait(std::uint32_t item, checks::Actor actor, std::uint64_t pending, checks::Actor lands);

    WorkGroup& group_;
    checks::Actor next_actor_ = checks::actors::first_numbered;
    std::vector<checks::Actor> free_actors_;
    std::uint64_t next_event_ = 1;
    std::map<std::uint64_t, Event> events_;
    std::uint64_t started_ = 0;
    std::map<checks::Actor, std::deque<Delayed>> delayed_;
    std::unordered_map<checks::Actor, std::vector<CommitGroup>> commit_groups_;
};

} // namespace stagesim::sim::machine
