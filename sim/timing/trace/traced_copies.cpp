#include "sim/timing/trace/trace_builder.hpp"

#include <bit>

namespace stagesim::sim::trace {
namespace {

/// A copy that is longer than any local memory is out of bounds, and was reported as such.
constexpr std::uint64_t longest_copy = 1 << 23;

} // namespace

void TraceBuilder::describe_item_copy(Entry& entry) {
    const machine::Step& step = entry.step;
    const unsigned bytes = step.instruction->attributes.element_bytes;
    Addresses to{};
    Addresses from{};
    std::uint64_t reading_lanes = 0;
    for (std::uint64_t rest = step.lanes; rest != 0; rest &= rest - 1) {
        const unsigned lane = std::countr_zero(rest);
        to[lane] = step.operand(0, lane);
        from[lane] = step.operand(1, lane);
        reading_lanes |= std::uint64_t{step.operand(2, lane) != 0} << lane;
    }
    const LaneAccess source{from, reading_lanes, bytes};
    LaneAccess destination{to, step.lanes, bytes};
    if (is_local(to[first_lane(step)])) {
        destination = placed(step, destination, to);
    }
    // The bytes pass through the banks as they lie in the cache, and again as they lie in local memory.
    const Passes written = bank_passes(banks_, destination, BankUse::store);
    entry.record.passes = std::max(written.count, bank_passes(banks_, source, BankUse::store).count);
    entry.account.local_passes += entry.record.passes;
    entry.account.ideal_local_passes += written.ideal;
    add_requests(entry, source, true);
}

void TraceBuilder::add_engine_copy(Entry& entry, Effect copy, const StridedRange& range) {
    const std::size_t before = entry.trace.requests.size();
    if (range.pieces <= longest_copy && range.pieces * range.piece_bytes <= longest_copy) {
        request_range(coalescing_, range, entry.trace.requests);
        copy.bytes = static_cast<std::int64_t>(range.pieces * range.piece_bytes);
    }
    copy.count = entry.trace.requests.size() - before;
    entry.trace.effects.push_back(copy);
    entry.record.count += 1;
    entry.account.global_bytes += static_cast<double>(copy.bytes);
}

void TraceBuilder::describe_group_copy(Entry& entry) {
    const machine::Step& step = entry.step;
    // Every wavefront makes the call, but only the first wavefront's call starts the copy.
    if (step.wavefront != 0) {
        entry.record.action = Action::fold;
        return;
    }
    const unsigned lane = first_lane(step);
    const bool reads = is_local(step.operand(0, lane));
    const unsigned element = step.instruction->attributes.element_bytes;
    add_engine_copy(entry, {reads ? Effect::Kind::read_copy : Effect::Kind::write_copy},
                    {step.operand(reads ? 1 : 0, lane), element, step.operand(2, lane),
                     step.operand(reads ? 4 : 3, lane) * element});
}

void TraceBuilder::describe_bulk_copies(Entry& entry) {
    const machine::Step& step = entry.step;
    for (std::uint64_t rest = step.lanes; rest != 0; rest &= rest - 1) {
        const unsigned lane = std::countr_zero(rest);
        const bool reads = is_local(step.operand(0, lane));
        const bool signals = step.instruction->operands.size() > 3;
        add_engine_copy(entry,
                        {reads ? Effect::Kind::read_copy : Effect::Kind::write_copy,
                         signals ? step.operand(3, lane) : Effect::no_mbarrier},
                        {step.operand(reads ? 1 : 0, lane), static_cast<unsigned>(step.operand(2, lane))});
    }
}

void TraceBuilder::describe_event_wait(Entry& entry) {
    const machine::Step& step = entry.step;
    auto& events = entry.group.progress[step.wavefront].events;
    const auto wait_for = [&](std::uint64_t event) {
        for (const auto& [known, copy] : events) {
            if (known == event) {
                entry.trace.effects.push_back({.kind = Effect::Kind::wait_copy, .count = copy});
                entry.record.count += 1;
            }
        }
        std::erase_if(events, [&](const auto& known) { return known.first == event; });
    };
    if (step.instruction->opcode == isa::Opcode::wait_events) {
        for (unsigned position = 0; position < step.instruction->operands.size(); ++position) {
            wait_for(step.operand(position, first_lane(step)));
        }
        return;
    }
    // The listed events lie in memory, which an observer cannot see, so assume that they are the oldest.
    for (std::uint64_t left = step.operand(0, first_lane(step)); left > 0 && !events.empty(); --left) {
        wait_for(events.front().first);
    }
}

void TraceBuilder::describe_mbarrier_update(Entry& entry) {
    using isa::Opcode;
    const machine::Step& step = entry.step;
    const isa::Instruction& instruction = *step.instruction;
    for (std::uint64_t rest = step.lanes; rest != 0; rest &= rest - 1) {
        const unsigned lane = std::countr_zero(rest);
        const auto operand = [&](unsigned position) -> std::uint32_t {
            return position < instruction.operands.size() ? step.operand(position, lane) : 0;
        };
        Effect effect{Effect::Kind::arrive, step.operand(0, lane) + instruction.attributes.offset};
        if (instruction.opcode == Opcode::mbarrier_init) {
            effect.kind = Effect::Kind::init;
            effect.count = operand(1);
        } else if (instruction.opcode == Opcode::mbarrier_track_copies) {
            effect.kind = Effect::Kind::track_copies;
            effect.count = operand(1) != 0 ? 0 : 1;
        } else if (instruction.opcode == Opcode::mbarrier_expect) {
            effect.bytes = operand(1);
        } else if (instruction.opcode == Opcode::mbarrier_complete) {
            effect.bytes = -std::int64_t{operand(1)};
        } else {
            const bool drops = instruction.opcode == Opcode::mbarrier_arrive_drop;
            effect.kind = drops ? Effect::Kind::arrive_and_drop : Effect::Kind::arrive;
            effect.count = operand(1);
            effect.bytes = operand(2);
        }
        Effect* const last = entry.record.count == 0 ? nullptr : &entry.trace.effects.back();
        if (last != nullptr && last->mbarrier == effect.mbarrier && effect.kind != Effect::Kind::init) {
            last->count += effect.count;
            last->bytes += effect.bytes;
        } else {
            entry.trace.effects.push_back(effect);
            entry.record.count += 1;
        }
    }
}

} // namespace stagesim::sim::trace
