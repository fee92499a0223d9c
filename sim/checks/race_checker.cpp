#include "sim/checks/race_checker.hpp"

#include "sim/memory/group_memory.hpp"

namespace stagesim::sim::checks {
namespace {

/// Each access is compared with every copy in flight; with more than this, a history is quicker.
constexpr std::size_t most_screened_copies = 512;

} // namespace

bool commutes(isa::Operation operation) {
    return operation <= isa::Operation::bit_xor;
}

RaceChecker::RaceChecker(LaunchShadow& shadow, const Ordering& ordering, FaultLog& log,
                         unsigned wavefront_width, unsigned pack_size)
    : shadow_(shadow), subject_(shadow.subject), ordering_(ordering), log_(log),
      wavefront_width_(wavefront_width), locals_(shadow.plan.arrays.size()) {
    for (isa::ArrayId id = 0; id < locals_.size(); ++id) {
        if (subject_.program.arrays[id].space != isa::Space::local) {
            continue;
        }
        local_ids_.push_back(id);
        const ArrayPlan plan = shadow.plan.arrays[id];
        const std::uint64_t bytes = array_bytes(subject_.program, subject_.invocation, id);
        if (plan.scrutiny == Scrutiny::exact) {
            locals_[id].history.emplace(bytes, plan.cell_shift, View::local, shadow.has_fine_ordering,
                                        shadow.byte_limit);
        } else {
            locals_[id].screen.emplace(member_stride(bytes) * pack_size, plan);
        }
    }
}

void RaceChecker::begin_group() {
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

void RaceChecker::barrier(std::uint32_t instruction, std::uint32_t fences) {
    last_barrier_ = {instruction, ordering_.now(0).time};
    global_epoch_ += (fences & isa::global_fence) != 0 ? 1 : 0;
    for (const isa::ArrayId id : local_ids_) {
        if ((fences & isa::local_fence) != 0 && locals_[id].screen) {
            locals_[id].screen->begin_epoch();
        }
    }
}

History* RaceChecker::history_of(isa::ArrayId array) {
    if (shadow_.plan.arrays[array].scrutiny != Scrutiny::exact) {
        return nullptr;
    }
    return locals_[array].history ? &*locals_[array].history : &*shadow_[array].history;
}

bool RaceChecker::is_device_wide(const Access& access) const {
    return !is_atomic(access.use) ||
           subject_.instructions[access.instruction]->attributes.scope == isa::Scope::device;
}

void RaceChecker::require(isa::ArrayId array, Scrutiny scrutiny, std::uint32_t instruction) {
    if (scrutiny != Scrutiny::exact || !shadow_.plan.racing_lines.contains(subject_.line_key(instruction))) {
        shadow_.require(array, scrutiny);
    } else if (!locals_[array].screen) {
        shadow_.require_sequence();
    }
}

void RaceChecker::avoid_copies_in_flight(isa::ArrayId array, ByteRange range, Use use) {
    for (const CopySide& side : in_flight_) {
        if (side.pieces.array == array && (writes(use) || writes(side.use)) &&
            side.pieces.hull().overlaps(range)) {
            shadow_.require(array, Scrutiny::exact);
        }
    }
}

void RaceChecker::visit(History& history, isa::ArrayId array, const History::Visit& visit, ByteRange bytes) {
    history.visit(visit, bytes, ordering_, conflicts_);
    for (const Conflict& conflict : conflicts_) {
        log_race(log_, subject_, {array, conflict, visit.record, last_barrier_, wavefront_width_});
    }
    conflicts_.clear();
}

void RaceChecker::access(const Access& access) {
    const isa::ArrayId array = access.array;
    if (!shadow_.require_whole_cells(array, access.offset_bits | access.bytes)) {
        return;
    }
    if (History* history = history_of(array)) {
        History::Visit lane_visit{{ordering_.now(0), access.instruction,
                                   subject_.line_key(access.instruction), access.use,
                                   is_device_wide(access)}};
        lane_visit.record.has_observed = access.has_used_result && subject_.is_cuda() &&
                                         shadow_.has_fine_ordering && is_device_wide(access);
        for (const unsigned lane : EachLane(access.lanes)) {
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
    const isa::Operation operation = subject_.instructions[access.instruction]->attributes.operation;
    const isa::Operation family = operation == isa::Operation::subtract ? isa::Operation::add : operation;
    const std::uint32_t signature = static_cast<std::uint32_t>(family) << 8 | access.bytes;
    std::atomic<std::uint32_t>& known = shadow_[access.array].atomic_signature;
    std::uint32_t earlier = known.load(std::memory_order_relaxed);
    const bool is_first = earlier == 0 && known.compare_exchange_strong(earlier, signature);
    const bool is_aligned = access.offset_bits % access.bytes == 0;
    if (is_result_used || !commutes(operation) || !is_aligned || (!is_first && earlier != signature)) {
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
    if (!global && writes(side.use) && side.copy == actors::async_copies_of(side.starter)) {
        avoid_copies_in_flight(array, side.pieces.hull(), side.use);
        shadow_.require(array, locals_[array].screen->start_item_copy(side.pieces.hull(), side.starter));
        item_copies_.resize(subject_.invocation.launch.local.count());
        item_copies_[side.starter].push_back(side);
        return;
    }
    // A screen cannot follow who has heard of a bulk copy's end.
    if (side.starter != actors::whole_group || in_flight_.size() == most_screened_copies) {
        shadow_.require(array, Scrutiny::exact);
        return;
    }
    avoid_copies_in_flight(array, side.pieces.hull(), side.use);
    shadow_.require(array, global ? global->start_copy(side.pieces, side.use, group_epoch())
                                  : locals_[array].screen->start_copy(side.pieces, side.use));
    in_flight_.push_back(side);
}

void RaceChecker::start_copy(const CopySide& side) {
    const Pieces& pieces = side.pieces;
    const isa::Space space = subject_.program.arrays[pieces.array].space;
    if (pieces.is_empty() || (space != isa::Space::local && space != isa::Space::global) ||
        !shadow_.require_whole_cells(pieces.array, pieces.offset | pieces.bytes | pieces.stride)) {
        return;
    }
    History* history = history_of(pieces.array);
    if (history == nullptr) {
        screen_copy(side);
        return;
    }
    const bool is_alone = subject_.invocation.launch.local.count() == 1;
    const History::Visit copy_visit{
        {ordering_.now(side.copy), side.instruction, subject_.line_key(side.instruction), side.use},
        is_alone ? 0 : side.starter,
        subject_.instructions[side.instruction]->opcode == isa::Opcode::bulk_copy};
    for (std::uint64_t piece = 0; piece < pieces.count; ++piece) {
        visit(*history, pieces.array, copy_visit,
              {pieces.offset_of(piece), pieces.offset_of(piece) + pieces.bytes});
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

void RaceChecker::finish_group_copy(Actor copy) {
    std::erase_if(in_flight_, [&](const CopySide& side) { return side.copy == copy; });
}

} // namespace stagesim::sim::checks
