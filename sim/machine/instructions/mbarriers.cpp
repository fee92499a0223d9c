#include "sim/machine/instructions/mbarriers.hpp"

#include "isa/program/opcode_families.hpp"
#include "sim/machine/instructions/instructions.hpp"

namespace stagesim::sim::machine {
namespace {

/// The largest count of arrivals or of bytes.
constexpr std::int64_t largest_count = (1 << 20) - 1;

} // namespace

const Mbarriers::State* Mbarriers::at(std::uint64_t address) const {
    const auto entry = live_.find(address);
    return entry == live_.end() ? nullptr : &entry->second;
}

bool Mbarriers::is_valid_address(const MbarrierCall& call) {
    const AddressUse touch{call.instruction, call.item, AddressUse::Purpose::mbarrier, call.address,
                           object_bytes};
    const Region* region = group_.memory.find(call.address, object_bytes);
    if (region == nullptr) {
        group_.tell(OutOfBounds{touch});
        return false;
    }
    if (region->space != isa::Space::local) {
        group_.tell(MbarrierMisuse{call, MbarrierMisuse::Problem::not_local});
        return false;
    }
    if (call.address % object_bytes != 0) {
        group_.tell(Misaligned{touch, object_bytes});
    }
    return true;
}

Mbarriers::State* Mbarriers::use(const MbarrierCall& call) {
    std::map<std::uint64_t, State>& live = group_.cluster.owner(call.peer).mbarriers.live_;
    if (const auto entry = live.find(call.address); entry != live.end()) {
        group_.tell(MbarrierUsed{call});
        return &entry->second;
    }
    if (is_valid_address(call)) {
        group_.tell(MbarrierMisuse{call, MbarrierMisuse::Problem::not_initialized});
    }
    return nullptr;
}

void Mbarriers::initialize(const MbarrierCall& call, std::int64_t count) {
    if (!is_valid_address(call)) {
        return;
    }
    if (live_.contains(call.address)) {
        group_.tell(MbarrierMisuse{call, MbarrierMisuse::Problem::initialized_again});
    }
    if (count == 0 || count > largest_count) {
        group_.tell(MbarrierMisuse{call, MbarrierMisuse::Problem::expected_count, count});
    }
    live_[call.address] = {.expected = count, .pending = count, .queue = group_.in_flight.new_queue()};
    group_.tell(MbarrierInitialized{call});
}

void Mbarriers::advance_if_complete(const MbarrierCall& call, State& state) {
    if (state.pending == 0 && state.pending_bytes == 0) {
        WorkGroup& owner = group_.cluster.owner(call.peer);
        ++state.phase;
        state.pending = state.expected;
        state.announced_bytes = 0;
        group_.progress.has_ended_phase = true;
        owner.tell(MbarrierPhaseCompleted{call.address});
        owner.in_flight.land(state.queue);
    }
}

void Mbarriers::add_bytes(const MbarrierCall& call, State& state, std::int64_t bytes) {
    state.pending_bytes += bytes;
    if (bytes > 0) {
        state.announced_bytes += bytes;
        state.announcement = call.instruction;
    }
    if (std::abs(state.pending_bytes) > largest_count) {
        group_.tell(MbarrierMisuse{call, MbarrierMisuse::Problem::pending_bytes, state.pending_bytes});
    }
    advance_if_complete(call, state);
}

void Mbarriers::count_arrivals(const MbarrierCall& call, State& state, std::int64_t count) {
    if (count < 1 || count > state.pending) {
        group_.tell(MbarrierMisuse{call, MbarrierMisuse::Problem::arrival_count, count, state.pending});
    }
    state.pending -= std::min(count, state.pending);
    advance_if_complete(call, state);
}

/// Returns the token.
std::uint64_t Mbarriers::arrive(const MbarrierCall& call, State& state, Operands operands) {
    const auto [count, expected_bytes] = operands;
    // PTX's mbarrier.pending_count reads the pending count from the token's upper half.
    const std::uint64_t token = state.phase % 2 | static_cast<std::uint64_t>(state.pending) << 32U;
    group_.tell(MbarrierArrived{call});
    if (expected_bytes != 0) {
        add_bytes(call, state, expected_bytes);
    }
    count_arrivals(call, state, count);
    return token;
}

bool Mbarriers::test(const MbarrierCall& call, const State& state, std::int64_t phase) {
    // The hardware keeps one bit of the phase, for a token as for a parity.
    const bool has_passed = (state.phase ^ static_cast<std::uint64_t>(phase)) % 2 != 0;
    if (has_passed) {
        group_.tell(MbarrierTestPassed{call});
    }
    return has_passed;
}

/// Returns the token of an arrival, or whether a test passed.
std::uint64_t Mbarriers::execute_lane(const MbarrierCall& call, Operands operands) {
    using enum isa::MbarrierOpcode;
    const auto opcode = isa::as<isa::MbarrierOpcode>(group_.launch.instructions[call.instruction]->opcode);
    const bool can_reach_peer = opcode == mbarrier_arrive || opcode == mbarrier_arrive_drop ||
                                opcode == mbarrier_expect || opcode == mbarrier_complete;
    if (call.peer && !can_reach_peer) {
        group_.tell(MbarrierMisuse{call, MbarrierMisuse::Problem::of_peer});
        return 1;
    }
    State* const state = opcode == mbarrier_init ? nullptr : use(call);
    if (state == nullptr && opcode != mbarrier_init) {
        // Passing a test keeps the misuse from becoming a deadlock too.
        return 1;
    }
    switch (opcode) {
    case mbarrier_init:
        initialize(call, operands[0]);
        break;
    case mbarrier_invalidate:
        group_.in_flight.land(state->queue);
        live_.erase(call.address);
        group_.tell(MbarrierInvalidated{call});
        break;
    case mbarrier_expect:
        group_.tell(MbarrierBytesExpected{call});
        add_bytes(call, *state, operands[0]);
        break;
    case mbarrier_complete:
        group_.tell(MbarrierBytesCompleted{call});
        add_bytes(call, *state, -operands[0]);
        break;
    case mbarrier_track_copies:
        group_.in_flight.land(actors::async_copies_of(call.item));
        group_.tell(MbarrierTracksQueue{call, actors::async_copies_of(call.item)});
        if (operands[0] == 0) {
            group_.tell(MbarrierArrived{call});
        }
        state->pending += operands[0];
        count_arrivals(call, *state, 1);
        break;
    case mbarrier_test:
    case mbarrier_test_parity:
        return test(call, *state, operands[0]) ? 1 : 0;
    case mbarrier_arrive_drop:
        state->expected -= operands[0];
        [[fallthrough]];
    case mbarrier_arrive:
        return arrive(call, *state, operands);
    }
    return 0;
}

void Mbarriers::execute(Wavefront& wavefront, const Decoded& operation, LaneMask lanes) {
    for (const Slot operand : operation.operands) {
        require_written(group_, wavefront, operation, operand, lanes, Consumer::mbarrier);
    }
    const bool is_test = isa::has_trait(operation.instruction->opcode, isa::Trait::polls);
    LaneMask passed = 0;
    for (const unsigned lane : EachLane(lanes)) {
        const auto operand = [&](unsigned position) -> std::int64_t {
            return position < operation.operands.size()
                       ? wavefront.registers.get(operation.operands[position], lane)
                       : 0;
        };
        const std::optional<MbarrierCall> call =
            call_on(operation.index, wavefront.first_item + lane, isa::widen_address(operand(0)));
        const std::uint64_t result = call ? execute_lane(*call, {operand(1), operand(2)}) : 1;
        passed |= result != 0 ? lane_bit(lane) : 0;
        if (!operation.results.empty()) {
            wavefront.registers.set(operation.result, lane, result);
            wavefront.taints.clear(operation.result, lane_bit(lane));
        }
        if (result == 0 && is_test) {
            wavefront.awaited_mbarrier = call->address;
        }
    }
    group_.tell(MbarrierCallsEnded{});
    if (is_test) {
        group_.observe(wavefront, operation, lanes, passed);
    } else {
        ++group_.progress.changes;
    }
}

std::optional<MbarrierCall> Mbarriers::call_on(std::uint32_t instruction, std::uint32_t item,
                                               std::uint64_t address) const {
    const auto at_owner =
        group_.cluster.resolve({instruction, item, AddressUse::Purpose::mbarrier, address, object_bytes});
    return at_owner ? std::optional(MbarrierCall{instruction, item, at_owner->address, at_owner->peer})
                    : std::nullopt;
}

std::optional<Actor> Mbarriers::queue_for(const MbarrierCall& call) {
    const State* state = use(call);
    if (state == nullptr) {
        return std::nullopt;
    }
    if (!call.peer) {
        return state->queue;
    }
    const auto [entry, is_new] = queues_to_peers_.try_emplace({call.peer, call.address});
    if (is_new) {
        entry->second = group_.in_flight.new_queue();
    }
    return entry->second;
}

void Mbarriers::count_copied_bytes(const MbarrierCall& call, Actor queue, std::uint64_t bytes) {
    State& state = group_.cluster.owner(call.peer).mbarriers.live_.at(call.address);
    group_.tell(MbarrierTracksQueue{call, queue});
    state.pending_bytes -= static_cast<std::int64_t>(bytes);
    advance_if_complete(call, state);
    ++group_.progress.changes;
}

} // namespace stagesim::sim::machine
