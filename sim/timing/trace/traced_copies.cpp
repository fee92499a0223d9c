#include "sim/timing/trace/trace_builder.hpp"

#include "sim/launch/clusters.hpp"

#include <bit>

#include <ranges>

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

    // Two lanes that read one sector ask for it once each if they write to the same banks.
    const unsigned sector_bytes = launch_.device.global_transaction_bytes;
    const unsigned row_bytes = launch_.device.local_banks * sizeof(std::uint32_t);
    std::uint64_t apart = 0;
    for (unsigned lane = 1; lane < launch_.device.chip_wavefront_width; lane += 2) {
        const bool shares_sector = from[lane] / sector_bytes == from[lane - 1] / sector_bytes;
        const bool conflicts = to[lane] != to[lane - 1] && to[lane] % row_bytes == to[lane - 1] % row_bytes;
        apart |= std::uint64_t{2 * bytes == sector_bytes && shares_sector && conflicts} << lane;
    }
    add_requests(entry, {from, reading_lanes & ~apart, bytes}, true);
    if ((reading_lanes & apart) != 0) {
        const std::uint32_t earlier = entry.record.count;
        add_requests(entry, {from, reading_lanes & apart, bytes}, true);
        entry.record.count += earlier;
    }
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

std::optional<std::uint64_t> TraceBuilder::own_address(std::uint64_t address) const {
    const std::optional<unsigned> rank = isa::rank_of(address);
    const bool is_own = !rank || *rank == launch::rank_in_cluster(launch_.invocation.launch, current_number_);
    return is_own ? std::optional(isa::without_rank(address)) : std::nullopt;
}

void TraceBuilder::add_bulk_copy(OpenGroup& group, const machine::Operation& copy) {
    const std::uint32_t wavefront = copy.starter / launch_.device.chip_wavefront_width;
    if (group.ledger == nullptr || !group.progress[wavefront].is_in_window) {
        return;
    }
    WavefrontTrace& trace = group.wavefronts[wavefront];
    if (!copy.shares_source) {
        const auto is_global = [&](const memory::Pieces& run) {
            return !run.is_empty() && launch_.space[run.array].space != isa::Space::local;
        };
        const bool writes = std::ranges::any_of(copy.destination.footprint, is_global);
        Effect effect{writes ? Effect::Kind::write_copy : Effect::Kind::read_copy};
        std::vector<StridedRange> ranges;
        for (const memory::Pieces& run :
             (writes ? copy.destination : copy.source).footprint | std::views::filter(is_global)) {
            const std::uint64_t address = launch_.space[run.array].base + run.offset;
            if (ranges.empty() || ranges.back().address + ranges.back().piece_bytes != address) {
                ranges.push_back({address});
            }
            ranges.back().piece_bytes += run.bytes;
        }
        const std::size_t before = trace.requests.size();
        for (const StridedRange& range : ranges) {
            request_range(coalescing_, range, trace.requests);
            group.ledger->accounts[copy.instruction].global_bytes += range.piece_bytes;
        }
        for (const memory::Pieces& run : copy.destination.footprint) {
            effect.bytes += static_cast<std::int64_t>(run.bytes);
        }
        effect.count = trace.requests.size() - before;
        trace.effects.push_back(effect);
        trace.steps.back().count += 1;
    }
    if (const std::optional<std::uint64_t> mbarrier =
            copy.mbarrier != 0 ? own_address(copy.mbarrier) : std::nullopt) {
        trace.effects.back().mbarrier = *mbarrier;
        if (launch_.invocation.launch.has_clusters()) {
            group.mbarriers[*mbarrier].own_bytes -= trace.effects.back().bytes;
        }
    }
}

void TraceBuilder::note_completed_phase(OpenGroup& group, std::uint64_t mbarrier) const {
    const auto entry = group.mbarriers.find(mbarrier);
    if (entry == group.mbarriers.end()) {
        return;
    }
    SharedMbarrier& shared = entry->second;
    const std::int64_t arrivals = shared.expected - std::exchange(shared.own_arrivals, 0);
    if (const std::int64_t bytes = -std::exchange(shared.own_bytes, 0); arrivals > 0 || bytes != 0) {
        shared.of_peers.push_back({Effect::Kind::arrive, mbarrier,
                                   static_cast<std::uint32_t>(std::max<std::int64_t>(arrivals, 0)), bytes});
    }
}

void TraceBuilder::add_share_of_peers(OpenGroup& group, const machine::Step& step,
                                      std::uint64_t mbarrier) const {
    const auto entry = group.mbarriers.find(mbarrier);
    if (entry == group.mbarriers.end() || entry->second.of_peers.empty()) {
        return;
    }
    WavefrontTrace& trace = group.wavefronts[step.wavefront];
    const std::vector<Effect> effects = std::exchange(entry->second.of_peers, {});
    trace.effects.insert(trace.effects.end(), effects.begin(), effects.end());
    trace.steps.push_back({.index = step.index,
                           .action = Action::mbarrier_update,
                           .count = static_cast<std::uint32_t>(effects.size())});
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
        const std::optional<std::uint64_t> mbarrier =
            own_address(step.operand(0, lane) + instruction.attributes.offset);
        if (!mbarrier) {
            continue;
        }
        Effect effect{Effect::Kind::arrive, *mbarrier};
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
        if (launch_.invocation.launch.has_clusters()) {
            SharedMbarrier& shared = entry.group.mbarriers[*mbarrier];
            if (effect.kind == Effect::Kind::init) {
                shared = {effect.count};
            } else {
                shared.own_arrivals += effect.count;
                shared.own_bytes += effect.bytes;
            }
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
