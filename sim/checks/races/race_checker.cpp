#include "sim/checks/races/race_checker.hpp"

#include "sim/checks/races/happens_before.hpp"
#include "sim/checks/races/packed_passes.hpp"

namespace stagesim::sim::checks {
namespace {

/// Each access is compared with every copy in flight; with more than this, a history is quicker.
constexpr std::size_t most_screened_copies = 512;

} // namespace

RaceChecker::RaceChecker(CheckerContext& context)
    : Checker(context), shadow_(*context.shadow), ordering_(context.ordering),
      locals_(shadow_.plan.arrays.size()) {
    for (isa::ArrayId id = 0; id < locals_.size(); ++id) {
        if (launch_.space[id].space != isa::Space::local) {
            continue;
        }
        local_ids_.push_back(id);
        const ArrayPlan plan = shadow_.plan.arrays[id];
        const std::uint64_t bytes = launch_.space[id].bytes;
        if (plan.level == WatchLevel::exact) {
            locals_[id].history.emplace(bytes, plan.cell_shift, View::local, shadow_.has_fine_ordering,
                                        shadow_.byte_limit);
        } else {
            locals_[id].screen.emplace(member_stride(bytes) * group_.configuration.pack_size, plan);
        }
    }
}

void RaceChecker::on(const GroupStarted& /*event*/) {
    for (const isa::ArrayId id : local_ids_) {
        if (locals_[id].history) {
            locals_[id].history->clear();
        } else {
            locals_[id].screen->begin_group();
        }
    }
    global_epoch_ = 0;
    last_barrier_ = {};
    in_flight_.clear();
    for (std::vector<CopySide>& copies : item_copies_) {
        copies.clear();
    }
}

void RaceChecker::on(const BarrierPassed& event) {
    const std::uint32_t fences = fences_in_force(context_, event);
    last_barrier_ = {event.instruction, ordering_.now(0).time};
    global_epoch_ += (fences & isa::global_fence) != 0 ? 1 : 0;
    for (const isa::ArrayId id : local_ids_) {
        if ((fences & isa::local_fence) != 0 && locals_[id].screen) {
            locals_[id].screen->begin_epoch();
        }
    }
}

History* RaceChecker::history_of(isa::ArrayId array) {
    if (shadow_.plan.arrays[array].level != WatchLevel::exact) {
        return nullptr;
    }
    return locals_[array].history ? &*locals_[array].history : &*shadow_[array].history;
}

bool RaceChecker::is_device_wide(const Access& access) const {
    return !is_atomic(access.use) ||
           launch_.instructions[access.instruction]->attributes.scope == isa::Scope::device;
}

void RaceChecker::require(isa::ArrayId array, WatchLevel level, std::uint32_t instruction) {
    if (level != WatchLevel::exact || !shadow_.plan.racing_lines.contains(launch_.line_key(instruction))) {
        shadow_.require(array, level);
    } else if (!locals_[array].screen) {
        shadow_.require_sequence();
    }
}

void RaceChecker::avoid_copies_in_flight(isa::ArrayId array, ByteRange range, Use use) {
    for (const CopySide& side : in_flight_) {
        if (side.pieces.array == array && (writes(use) || writes(side.use)) &&
            side.pieces.hull().overlaps(range)) {
            shadow_.require(array, WatchLevel::exact);
        }
    }
}

void RaceChecker::visit(History& history, isa::ArrayId array, const History::Visit& visit, ByteRange bytes) {
    history.visit(visit, bytes, ordering_, conflicts_);
    for (const Conflict& conflict : conflicts_) {
        log_race(log_, launch_, group_.code,
                 {array, conflict, visit.record, last_barrier_, group_.configuration.wavefront_width});
    }
    conflicts_.clear();
}

unsigned RaceChecker::lane_cost(const Access& access) const {
    const WatchLevel level = shadow_.plan.arrays[access.array].level;
    if (level == WatchLevel::exact) {
        return slow_lane_weight;
    }
    const bool is_screened_global = level == WatchLevel::screened && !locals_[access.array].screen;
    return is_atomic(access.use) || is_screened_global ? 1 : 0;
}

void RaceChecker::on(const MemoryAccess& event) {
    event.lane_cost += lane_cost(event.access);
    if (!is_atomic(event.access.use)) {
        check(event.access, false);
    }
}

void RaceChecker::on(const AtomicPerformed& event) {
    if (launch_.space[event.access.array].space == isa::Space::global) {
        note_global_atomic(event.access, event.is_result_used);
    }
    if (ordering_.is_active()) {
        check_atomic_by_lane(event);
    } else {
        check(event.access, false);
    }
}

/// One lane's release or acquire can order the next lane's access, so the lanes are checked one by one.
void RaceChecker::check_atomic_by_lane(const AtomicPerformed& event) {
    const isa::Attributes& attributes = launch_.instructions[event.access.instruction]->attributes;
    const launch::BoundArray& array = launch_.space[event.access.array];
    const bool acquires = isa::acquires(attributes.order) || shadow_.all_atomics_acquire;
    Access own = event.access;
    for (const unsigned lane : EachLane(event.access.lanes)) {
        const std::uint32_t item = own.first_item + lane;
        const std::uint64_t address = array.base + own.offsets[lane];
        own.lanes = lane_bit(lane);
        ordering_.read_atomic(item, array.space, address, attributes, acquires);
        check(own, event.is_result_used);
        if (has_lane(event.writers, lane)) {
            ordering_.write_atomic(item, array.space, address, attributes);
        }
    }
}

void RaceChecker::check(const Access& access, bool is_result_used) {
    const isa::ArrayId array = access.array;
    if (!shadow_.require_whole_cells(array, access.offset_bits | access.bytes)) {
        return;
    }
    if (History* history = history_of(array)) {
        History::Visit lane_visit{{ordering_.now(0), access.instruction, launch_.line_key(access.instruction),
                                   access.use, is_device_wide(access)}};
        lane_visit.record.has_observed =
            is_result_used && launch_.is_cuda() && shadow_.has_fine_ordering && is_device_wide(access);
        const WavefrontPasses passes =
            pack_passes(group_.code, group_.wavefront_of(access.first_item), access.instruction);
        for (const unsigned lane : EachLane(access.lanes)) {
            lane_visit.record.passes = passes.of(lane);
            lane_visit.viewer = lane_visit.record.moment.actor = access.first_item + lane;
            visit(*history, array, lane_visit, {access.offsets[lane], access.offsets[lane] + access.bytes});
        }
        return;
    }
    avoid_copies_in_flight(array, access.hull, access.use);
    std::optional<LocalScreen>& local = locals_[array].screen;
    require(array,
            local ? local->access(access)
                  : shadow_[array].screen->access(access, group_epoch(), is_device_wide(access)),
            access.instruction);
}

void RaceChecker::note_global_atomic(const Access& access, bool is_result_used) {
    const isa::Operation operation = launch_.instructions[access.instruction]->attributes.operation;
    const isa::Operation family = operation == isa::Operation::subtract ? isa::Operation::add : operation;
    const std::uint32_t signature = static_cast<std::uint32_t>(family) << 8 | access.bytes;
    std::atomic<std::uint32_t>& known = shadow_[access.array].atomic_signature;
    std::uint32_t earlier = known.load(std::memory_order_relaxed);
    const bool is_first = earlier == 0 && known.compare_exchange_strong(earlier, signature);
    const bool is_aligned = access.offset_bits % access.bytes == 0;
    if (is_result_used || !isa::info(operation).commutes || !is_aligned ||
        (!is_first && earlier != signature)) {
        shadow_.require_sequence();
    }
}

void RaceChecker::screen_copy(const CopySide& side) {
    const isa::ArrayId array = side.pieces.array;
    std::optional<GlobalScreen>& global = shadow_[array].screen;
    if (global && global->summarizes(side.use)) {
        shadow_.require(array, global->start_copy(side.pieces, side.use, group_epoch()));
        return;
    }
    if (!global && writes(side.use) && side.queue == actors::async_copies_of(side.starter)) {
        avoid_copies_in_flight(array, side.pieces.hull(), side.use);
        shadow_.require(array, locals_[array].screen->start_item_copy(side.pieces.hull(), side.starter));
        item_copies_.resize(launch_.range.local.count());
        item_copies_[side.starter].push_back(side);
        return;
    }
    // A screen cannot track which work-items have waited for a bulk copy.
    if (side.starter != actors::whole_group || in_flight_.size() == most_screened_copies) {
        shadow_.require(array, WatchLevel::exact);
        return;
    }
    avoid_copies_in_flight(array, side.pieces.hull(), side.use);
    shadow_.require(array, global ? global->start_copy(side.pieces, side.use, group_epoch())
                                  : locals_[array].screen->start_copy(side.pieces, side.use));
    in_flight_.push_back(side);
}

void RaceChecker::on(const OperationStarted& event) {
    // An unacknowledged write was already checked as a MemoryAccess.
    if (const Operation& operation = event.operation; operation.is_copy()) {
        check_copy(operation, operation.source, Use::read);
        check_copy(operation, operation.destination, Use::write);
    }
}

void RaceChecker::check_copy(const Operation& copy, const Operation::Side& side, Use use) {
    for (const Pieces& run : side.footprint) {
        const Pieces pieces =
            run.stride == run.bytes ? Pieces{run.array, run.offset, run.bytes * run.count} : run;
        if (pieces.is_empty() || launch_.space[pieces.array].space == isa::Space::constant ||
            !shadow_.require_whole_cells(pieces.array, pieces.offset | pieces.bytes | pieces.stride)) {
            continue;
        }
        History* history = history_of(pieces.array);
        if (history == nullptr) {
            screen_copy({pieces, use, side.queue, copy.starter, copy.number});
            continue;
        }
        const bool is_alone = launch_.range.local.count() == 1;
        History::Visit copy_visit{
            {ordering_.now(side.queue), copy.instruction, launch_.line_key(copy.instruction), use},
            is_alone ? 0 : copy.starter,
            copy.proxy == Proxy::async};
        const std::uint32_t item = copy.starter == actors::whole_group ? 0 : copy.starter;
        const Wavefront& wavefront = group_.wavefront_of(item);
        copy_visit.record.passes =
            pack_passes(group_.code, wavefront, copy.instruction).of(item - wavefront.first_item);
        for (std::uint64_t piece = 0; piece < pieces.count; ++piece) {
            visit(*history, pieces.array, copy_visit,
                  {pieces.offset_of(piece), pieces.offset_of(piece) + pieces.bytes});
        }
    }
}

void RaceChecker::finish_item_copies(std::uint32_t item, std::uint64_t last_number) {
    if (item_copies_.empty()) {
        return;
    }
    std::vector<CopySide>& copies = item_copies_[item];
    auto side = copies.begin();
    for (; side != copies.end() && side->number <= last_number; ++side) {
        const isa::ArrayId array = side->pieces.array;
        shadow_.require(array, locals_[array].screen->finish_item_copy(side->pieces.hull(), item));
    }
    copies.erase(copies.begin(), side);
}

void RaceChecker::on(const QueueAwaited& event) {
    const Wait& wait = event.wait;
    if (wait.waiter == actors::whole_group) {
        std::erase_if(in_flight_, [&](const CopySide& side) { return side.queue == wait.queue; });
    } else if (wait.queue == actors::async_copies_of(wait.waiter)) {
        finish_item_copies(wait.waiter, wait.covered);
    }
}

} // namespace stagesim::sim::checks
