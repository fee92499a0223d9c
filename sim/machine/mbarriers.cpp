#include "sim/machine/mbarriers.hpp"

#include "sim/machine/instructions.hpp"

#include <fmt/format.h>

namespace stagesim::sim::machine {
namespace {

constexpr std::uint64_t mbarrier_bytes = 8;
/// The largest count of arrivals or of bytes.
constexpr std::int64_t largest_count = (1 << 20) - 1;

constexpr std::string_view init_rule =
    "Let one thread initialise an mbarrier, once, and put a barrier between that and "
    "its first use. Invalidate it before its memory serves anything else.";
constexpr std::string_view count_rule =
    "An mbarrier expects 1 to 2^20 - 1 arrivals in a phase, and no more may come; "
    "its count of bytes must stay below 2^20.";

bool is_test(isa::Opcode opcode) {
    return opcode == isa::Opcode::mbarrier_test || opcode == isa::Opcode::mbarrier_test_parity;
}

} // namespace

void Mbarriers::misuse(const Call& call, std::string_view problem, std::string_view rule,
                       const State* state) {
    const checks::Site site{call.operation.index, "use"};
    group_.log.add(checks::Kind::mbarrier_misuse,
                   state != nullptr ? checks::Site{state->init_instruction, "init"} : site, site, [&] {
                       return checks::Description{
                           fmt::format("{} uses {} as an mbarrier {}", group_.item_name(call.item),
                                       group_.subject.element_name(call.address), problem),
                           std::string(rule)};
                   });
}

bool Mbarriers::is_valid_address(const Call& call) {
    const Region* region = group_.memory.find(isa::array_of(call.address));
    const checks::Site site{call.operation.index, "use"};
    if (region == nullptr || !region->holds(isa::offset_of(call.address), mbarrier_bytes)) {
        report_out_of_bounds(group_, site, call.item, call.address, mbarrier_bytes);
        return false;
    }
    if (region->space != isa::Space::local) {
        misuse(call, "outside shared memory", "An mbarrier must lie in shared memory.");
        return false;
    }
    if (call.address % mbarrier_bytes != 0) {
        report_misaligned(group_, site, call.item, call.address, mbarrier_bytes);
    }
    return true;
}

Mbarriers::State* Mbarriers::find(const Call& call) {
    const auto entry = live_.find(call.address);
    if (entry == live_.end()) {
        if (is_valid_address(call)) {
            misuse(call, "before it is initialised", init_rule);
        }
        return nullptr;
    }
    if (group_.races && !group_.ordering.knows(call.item, checks::View::local, entry->second.initialized)) {
        misuse(call, "with nothing to order that after its initialisation", init_rule, &entry->second);
    }
    return &entry->second;
}

void Mbarriers::initialize(const Call& call, std::uint64_t count) {
    if (!is_valid_address(call)) {
        return;
    }
    if (const auto earlier = live_.find(call.address); earlier != live_.end()) {
        misuse(call, "and initialises it again, without invalidating it", init_rule, &earlier->second);
    }
    if (count == 0 || count > largest_count) {
        misuse(call, fmt::format("for {} arrivals", count), count_rule);
    }
    const auto arrivals = static_cast<std::int64_t>(count);
    live_[call.address] = {.expected = arrivals,
                           .pending = arrivals,
                           .initialized = group_.ordering.now(call.item),
                           .init_instruction = call.operation.index,
                           .copies = group_.copies.new_actor()};
}

void Mbarriers::advance_if_complete(State& state) {
    if (state.pending == 0 && state.pending_bytes == 0) {
        ++state.phase;
        group_.has_ended_phase = true;
        state.pending = state.expected;
        state.published = state.gathered;
        group_.copies.land(state.copies);
    }
}

void Mbarriers::add_bytes(const Call& call, State& state, std::int64_t bytes) {
    state.pending_bytes += bytes;
    if (std::abs(state.pending_bytes) > largest_count) {
        misuse(call, fmt::format("with {} bytes pending", state.pending_bytes), count_rule, &state);
    }
    advance_if_complete(state);
}

void Mbarriers::arrive(const Call& call, State& state, std::int64_t count) {
    if (count < 1 || count > state.pending) {
        misuse(call, fmt::format("and counts {} arrivals where {} are pending", count, state.pending),
               count_rule, &state);
    }
    state.pending -= std::min(count, state.pending);
    advance_if_complete(state);
}

/// Returns the token of an arrival, or whether a test passed.
std::uint64_t Mbarriers::execute_lane(const Call& call, std::uint64_t first, std::uint64_t second) {
    const isa::Instruction& instruction = *call.operation.instruction;
    if (instruction.opcode == isa::Opcode::mbarrier_init) {
        initialize(call, first);
        return 0;
    }
    State* const state = find(call);
    if (state == nullptr) {
        // Passing a test keeps the misuse from becoming a deadlock too.
        return 1;
    }
    const std::uint64_t phase = state->phase;
    // PTX's mbarrier.pending_count reads the upper half.
    const std::uint64_t token = phase % 2 | static_cast<std::uint64_t>(state->pending) << 32U;
    switch (instruction.opcode) {
    case isa::Opcode::mbarrier_invalidate:
        group_.copies.land(state->copies);
        live_.erase(call.address);
        return 0;
    case isa::Opcode::mbarrier_expect:
        add_bytes(call, *state, static_cast<std::int64_t>(first));
        return 0;
    case isa::Opcode::mbarrier_complete:
        add_bytes(call, *state, -static_cast<std::int64_t>(first));
        return 0;
    case isa::Opcode::mbarrier_track_copies:
        group_.copies.land(checks::actors::async_copies_of(call.item));
        state->gathered.join(group_.ordering.completion(checks::actors::async_copies_of(call.item)));
        state->pending += static_cast<std::int64_t>(first);
        arrive(call, *state, 1);
        return 0;
    case isa::Opcode::mbarrier_test:
    case isa::Opcode::mbarrier_test_parity: {
        // The hardware keeps one bit of the phase, for a token as for a parity.
        const bool has_passed = (phase ^ first) % 2 != 0;
        if (has_passed && isa::acquires(instruction.attributes.order)) {
            group_.ordering.acquire(call.item, 1, state->published);
        }
        return has_passed ? 1 : 0;
    }
    default:
        if (isa::releases(instruction.attributes.order)) {
            state->gathered.join(group_.ordering.release(call.item, 1));
        }
        state->expected -=
            instruction.opcode == isa::Opcode::mbarrier_arrive_drop ? static_cast<std::int64_t>(first) : 0;
        if (second != 0) {
            add_bytes(call, *state, static_cast<std::int64_t>(second));
        }
        arrive(call, *state, static_cast<std::int64_t>(first));
        return token;
    }
}

void Mbarriers::execute(Wavefront& wavefront, const decoding::Decoded& operation, LaneMask lanes) {
    for (const decoding::Slot operand : operation.operands) {
        require_written(group_, wavefront, operation, operand, lanes, "is passed to an mbarrier operation");
    }
    LaneMask passed = 0;
    for (const unsigned lane : EachLane(lanes)) {
        const auto operand = [&](unsigned position) {
            return position < operation.operands.size()
                       ? wavefront.registers.get(operation.operands[position], lane)
                       : 0;
        };
        const Call call{operation, wavefront.first_item + lane, isa::widen_address(operand(0))};
        const std::uint64_t result = execute_lane(call, operand(1), operand(2));
        passed |= result != 0 ? lane_bit(lane) : 0;
        if (!operation.results.empty()) {
            wavefront.registers.set(operation.result, lane, result);
            wavefront.taints.clear(operation.result, lane_bit(lane));
        }
        if (result == 0 && is_test(operation.instruction->opcode)) {
            wavefront.awaited_mbarrier = call.address;
        }
    }
    if (is_test(operation.instruction->opcode)) {
        group_.observe(wavefront, operation, lanes, passed);
    } else {
        ++group_.changes;
    }
}

void Mbarriers::check_plain_access(const Access& access) {
    const std::uint64_t base = isa::base_address(access.array);
    const auto first_touched = [&](ByteRange range) {
        const auto entry = live_.upper_bound(base + range.begin - mbarrier_bytes);
        return entry != live_.end() && entry->first < base + range.end ? entry : live_.end();
    };
    for (const unsigned lane : EachLane(first_touched(access.hull) != live_.end() ? access.lanes : 0)) {
        const auto entry = first_touched({access.offsets[lane], access.offsets[lane] + access.bytes});
        if (entry == live_.end()) {
            continue;
        }
        const std::string_view role = writes(access.use) ? "write" : "read";
        group_.log.add(checks::Kind::mbarrier_misuse, {entry->second.init_instruction, "init"},
                       {access.instruction, role}, [&] {
                           return checks::Description{fmt::format("{} {}s {}, which is an mbarrier",
                                                                  group_.item_name(access.first_item + lane),
                                                                  role,
                                                                  group_.subject.element_name(entry->first)),
                                                      std::string(init_rule)};
                       });
    }
}

std::optional<checks::Actor> Mbarriers::copy_actor(const decoding::Decoded& operation, std::uint32_t item,
                                                   std::uint64_t address) {
    const State* state = find({operation, item, address});
    return state != nullptr ? std::optional(state->copies) : std::nullopt;
}

void Mbarriers::complete_copy(std::uint64_t address, std::uint64_t bytes) {
    State& state = live_.at(address);
    state.gathered.join(group_.ordering.completion(state.copies));
    state.pending_bytes -= static_cast<std::int64_t>(bytes);
    advance_if_complete(state);
    ++group_.changes;
}

std::string Mbarriers::describe(std::uint64_t address) const {
    const auto entry = live_.find(address);
    if (entry == live_.end()) {
        return {};
    }
    const State& state = entry->second;
    std::string text = fmt::format("phase {} of {} lacks {} of its {} arrivals", state.phase,
                                   group_.subject.element_name(address), state.pending, state.expected);
    if (state.pending_bytes != 0) {
        text += fmt::format(", and got {} bytes {} than it expects", std::abs(state.pending_bytes),
                            state.pending_bytes > 0 ? "fewer" : "more");
    }
    return text;
}

} // namespace stagesim::sim::machine
