#include "sim/checks/races/race_checker.hpp"

#include "sim/checks/races/happens_before.hpp"
#include "sim/checks/races/packed_passes.hpp"

namespace stagesim::sim::checks {
namespace {

/// Each access is compared with every copy in flight; with more than this, a history is quicker.
constexpr std::size_t most_screened_copies = 512;

/// Equal for stores of the same value to the same bytes, and never 0.
std::uint32_t hash_of_store(ByteRange place, std::uint64_t value) {
    const std::array words{place.begin, place.end, value};
    const std::string_view bytes(reinterpret_cast<const char*>(words.data()), sizeof words);
    return std::max(static_cast<std::uint32_t>(std::hash<std::string_view>{}(bytes)), 1U);
}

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
    last_wavefront_barriers_.assign(group_.wavefronts.size(), {});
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

void RaceChecker::on(const GridBarrierCompleted& /*event*/) {
    shadow_.complete_grid_barrier();
}

void RaceChecker::on(const LanesSynchronized& event) {
    last_wavefront_barriers_[group_.wavefront_of(event.where.first_item).number] = {event.where.instruction,
                                                                                    ordering_.now(0).time};
}

History* RaceChecker::history_of(isa::ArrayId array, Peer peer) {
    if (shadow_.plan.arrays[array].level != WatchLevel::exact) {
        if (peer) {
            // A screen knows only the barriers of one work-group.
            shadow_.require(array, WatchLevel::exact);
        }
        return nullptr;
    }
    return locals_[array].history ? &*at_owner(*this, peer).locals_[array].history : &*shadow_[array].history;
}

isa::Scope RaceChecker::scope_of(const Access& access) const {
    return is_atomic(access.use) ? launch_.instructions[access.instruction]->attributes.scope
                                 : isa::Scope::device;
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
        const std::uint32_t item = visit.viewer == actors::whole_group ? 0 : visit.viewer;
        log_race(log_, launch_, group_.code,
                 {array, conflict, visit.record, last_barrier_,
                  last_wavefront_barriers_[group_.wavefront_of(item).number],
                  shadow_.plan.distrusted_barriers});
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
    const Access& access = event.access;
    const bool compares_values = group_.options.accepts_equal_stores && access.use == Use::write;
    const Decoded* const store = compares_values ? &event.operation : nullptr;
    if (ordering_.is_active() && shadow_.traits[access.instruction].is_volatile) {
        check_strong({access, writes(access.use) ? access.lanes : 0}, store);
    } else if (!is_atomic(access.use)) {
        check(access, false, store);
    }
}

void RaceChecker::on(const AtomicPerformed& event) {
    const Access& access = event.access;
    if (launch_.space[access.array].space == isa::Space::global) {
        note_global_atomic(access, event.is_result_used);
    }
    if (ordering_.is_active() || history_of(access.array, access.peer) != nullptr) {
        check_strong(event, nullptr);
    } else {
        check(access, false);
    }
}

void RaceChecker::on(const AccessRecorded& event) {
    const Access& access = event.access;
    const launch::BoundArray& array = launch_.space[access.array];
    if (array.space != isa::Space::constant) {
        event.needs.lane_cost = lane_cost(access);
        event.needs.epoch = global_epoch_;
    }
}

void RaceChecker::on(const AccessReplayed& event) {
    const Access& access = event.access;
    if (launch_.space[access.array].space != isa::Space::global) {
        return;
    }
    global_epoch_ = event.epoch;
    if (is_atomic(access.use)) {
        note_global_atomic(access, false);
    }
    check(access, false);
}

/// One lane's release or acquire can order the next lane's access, so the lanes are checked one by one.
void RaceChecker::check_strong(const AtomicPerformed& performed, const Decoded* store) {
    const Access& access = performed.access;
    const isa::Attributes& attributes = launch_.instructions[access.instruction]->attributes;
    const launch::BoundArray& array = launch_.space[access.array];
    const bool is_store =
        access.use == Use::write || (is_atomic(access.use) && attributes.operation == isa::Operation::store);
    const bool has_window = array.space == isa::Space::local && ordering_.has_peers();
    const std::uint64_t base =
        has_window ? isa::with_rank(array.base, access.peer.value_or(group_.cluster.rank())) : array.base;
    Access own = access;
    for (const unsigned lane : memory::LanesInTurn(access.lanes, performed.is_reversed)) {
        const bool has_written = has_lane(performed.writers, lane);
        const isa::Order order =
            !has_written && attributes.fails_relaxed ? isa::Order::relaxed : attributes.order;
        const StrongAccess strong{access.first_item + lane, array.space, base + access.offsets[lane], order,
                                  scope_of(access)};
        own.lanes = lane_bit(lane);
        own.hull = {access.offsets[lane], access.offsets[lane] + access.bytes};
        // A compare-exchange that fails is only a load.
        own.use = is_atomic(access.use) && !has_written ? Use::atomic_read : access.use;
        if (!is_store) {
            ordering_.read_strongly(strong);
        }
        check(own, performed.is_result_used, store);
        if (has_written) {
            ordering_.write_strongly(strong, is_store);
        }
    }
}

void RaceChecker::check_exactly(History& history, const Access& access, bool is_result_used,
                                const Decoded* store) {
    History::Visit lane_visit{{ordering_.now(0), access.instruction, launch_.line_key(access.instruction),
                               access.use, scope_of(access), shadow_.traits[access.instruction]}};
    Record& record = lane_visit.record;
    // This lets the last block of a reduction reset the counter with a plain store.
    record.has_observed = is_result_used && launch_.is_cuda() && shadow_.has_fine_ordering &&
                          record.scope == isa::Scope::device;
    const Wavefront& wavefront = group_.wavefront_of(access.first_item);
    const WavefrontPasses passes = pack_passes(group_.code, wavefront, access.instruction);
    for (const unsigned lane : EachLane(access.lanes)) {
        record.passes = passes.of(lane);
        lane_visit.viewer = record.moment.actor = access.first_item + lane;
        std::uint64_t offset = access.offsets[lane];
        if (store == nullptr) {
            visit(history, access.array, lane_visit, {offset, offset + access.bytes});
            continue;
        }
        // Components are compared one by one, so that a vector can equal scalars.
        for (const Slot value : std::span(store->operands).subspan(1)) {
            const ByteRange place{offset, offset + store->component_bytes};
            record.stored = hash_of_store(place, wavefront.registers.get(value, lane));
            visit(history, access.array, lane_visit, place);
            offset = place.end;
        }
    }
}

void RaceChecker::check(const Access& access, bool is_result_used, const Decoded* store) {
    const isa::ArrayId array = access.array;
    const std::uint64_t piece_bytes = store != nullptr ? store->component_bytes : access.bytes;
    if (!shadow_.require_whole_cells(array, access.offset_bits | piece_bytes)) {
        return;
    }
    if (History* history = history_of(array, access.peer)) {
        check_exactly(*history, access, is_result_used, store);
        return;
    }
    avoid_copies_in_flight(array, access.hull, access.use);
    const isa::Scope scope = scope_of(access);
    if (scope < isa::Scope::work_group) {
        // A screen takes all atomics of a work-group to be atomic towards each other.
        require(array, WatchLevel::exact, access.instruction);
    }
    if (std::optional<LocalScreen>& local = locals_[array].screen) {
        require(array, local->access(access), access.instruction);
        return;
    }
    note_global_use(array, access.use, access.instruction);
    require(array, shadow_[array].screen->access(access, group_epoch(), scope == isa::Scope::device),
            access.instruction);
}

void RaceChecker::note_global_use(isa::ArrayId array, Use use, std::uint32_t instruction) {
    if (!shadow_.has_non_coherent_loads || (!writes(use) && !shadow_.traits[instruction].is_non_coherent)) {
        return;
    }
    LaunchShadow::GlobalArray& global = shadow_[array];
    // Testing first keeps the cache line shared between threads.
    if (std::atomic<bool>& flag = writes(use) ? global.is_written : global.is_read_non_coherently; !flag) {
        flag = true;
    }
    if (global.is_written && global.is_read_non_coherently) {
        require(array, WatchLevel::exact, instruction);
    }
}

void RaceChecker::check_write_of_mbarrier(const MbarrierCall& call) {
    const std::uint32_t first_item = group_.wavefront_of(call.item).first_item;
    const auto offset = static_cast<std::uint64_t>(isa::offset_of(call.address));
    std::array<std::uint64_t, most_lanes> offsets{};
    offsets[call.item - first_item] = offset;
    check({.array = launch_.space.position_of(call.address),
           .use = Use::write,
           .instruction = call.instruction,
           .first_item = first_item,
           .lanes = lane_bit(call.item - first_item),
           .offsets = offsets.data(),
           .bytes = Mbarriers::object_bytes,
           .hull = {offset, offset + Mbarriers::object_bytes},
           .offset_bits = offset},
          false);
}

void RaceChecker::on(const MbarrierInitialized& event) {
    check_write_of_mbarrier(event.call);
}

void RaceChecker::on(const MbarrierInvalidated& event) {
    check_write_of_mbarrier(event.call);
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
    // A cell that is written once, in an array that is never read, cannot race however long the copy takes.
    const bool is_lone_write =
        side.starter != actors::whole_group && shadow_.plan.arrays[array].level == WatchLevel::summarized;
    if (global && (global->summarizes(side.use) || is_lone_write)) {
        shadow_.require(array, global->start_copy(side.pieces, side.use, group_epoch()));
        return;
    }
    if (!global && writes(side.use) && side.queue == actors::async_copies_of(side.starter)) {
        avoid_copies_in_flight(array, side.pieces.hull(), side.use);
        shadow_.require(array, locals_[array].screen->start_item_copy(side.pieces.hull(), side.writer));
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
        check_copy(operation, operation.destination, operation.reduced ? Use::atomic_write : Use::write);
    }
}

void RaceChecker::check_copy(const Operation& copy, const Operation::Side& side, Use use) {
    const AccessTraits traits = shadow_.traits[copy.instruction];
    for (const Pieces& run : side.footprint) {
        const Pieces pieces =
            run.stride == run.bytes ? Pieces{run.array, run.offset, run.bytes * run.count} : run;
        if (pieces.is_empty() || launch_.space[pieces.array].space == isa::Space::constant ||
            !shadow_.require_whole_cells(pieces.array, pieces.offset | pieces.bytes | pieces.stride)) {
            continue;
        }
        History* history = history_of(pieces.array, run.peer);
        if (history == nullptr) {
            if (shadow_[pieces.array].screen) {
                note_global_use(pieces.array, use, copy.instruction);
            }
            const Actor writer = traits.is_collective ? actors::whole_group : copy.starter;
            screen_copy({pieces, use, side.queue, copy.starter, copy.number, writer});
            continue;
        }
        const bool is_alone = group_.size().count() == 1;
        History::Visit copy_visit{{ordering_.now(side.queue), copy.instruction,
                                   launch_.line_key(copy.instruction), use, isa::Scope::device, traits},
                                  is_alone ? 0 : copy.starter};
        copy_visit.record.traits.uses_async_proxy = copy.proxy == Proxy::async;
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
        shadow_.require(array, locals_[array].screen->finish_item_copy(side->pieces.hull(), side->writer));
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
