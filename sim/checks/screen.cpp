#include "sim/checks/screen.hpp"

namespace stagesim::sim {
namespace {

// A "sharing" is a 32-bit word: the uses made of a cell in its low bits, and above them who made them, or all
// ones if several did. A local cell is the sharing among work-items, with the barrier epoch on top. A global
// cell has that in its low half, and the sharing among work-groups in its high half.
constexpr std::uint32_t was_read = 1;
constexpr std::uint32_t was_written = 2;
constexpr std::uint32_t was_atomic = 4;
constexpr unsigned use_bits = 3;
constexpr std::uint32_t use_mask = (1U << use_bits) - 1;

constexpr unsigned epoch_shift = use_bits + std::bit_width(largest_group);
constexpr std::uint32_t several_items = (1U << epoch_shift) - 1 - use_mask;
constexpr std::uint32_t several_groups = ~use_mask;
constexpr std::uint32_t epoch_count = 1U << (32 - epoch_shift);
constexpr unsigned group_half_shift = 32;

constexpr std::uint32_t use_flag(Use use) {
    if (is_atomic(use)) {
        return was_atomic;
    }
    return use == Use::read ? was_read : was_written;
}

/// Whether these uses race if several actors made them.
constexpr bool uses_conflict(std::uint32_t sharing) {
    return (sharing & was_written) != 0 || (sharing & use_mask) == (was_read | was_atomic);
}

/// Adds a use, given as the sharing it would make alone, to a sharing that is not empty.
constexpr std::uint32_t shared(std::uint32_t sharing, std::uint32_t use, std::uint32_t several,
                               bool& conflicts) {
    const bool is_same_actor = ((sharing ^ use) & several) == 0;
    const std::uint32_t result = sharing | (use & use_mask) | (is_same_actor ? 0 : several);
    conflicts |= !is_same_actor && uses_conflict(result);
    return result;
}

constexpr bool is_same_epoch(std::uint32_t cell, std::uint32_t use) {
    return (cell ^ use) >> epoch_shift == 0;
}

constexpr std::uint32_t shared_among_items(std::uint32_t cell, std::uint32_t use, bool& conflicts) {
    return is_same_epoch(cell, use) ? shared(cell, use, several_items, conflicts) : use;
}

constexpr std::uint32_t item_use(std::uint32_t epoch, std::uint32_t item, Use use) {
    return epoch << epoch_shift | item << use_bits | use_flag(use);
}

/// Numbers from 1, so that a cell of zeros belongs to no group and no epoch. An epoch that comes round again
/// can only make the screen more suspicious.
constexpr GroupEpoch numbered_from_one(GroupEpoch when) {
    return {when.group + 1, when.epoch % (epoch_count - 1) + 1};
}

/// `within_group` gives the new low half of a cell that only this work-group has used.
template <class WithinGroup>
void update_global_cell(std::uint64_t& storage, std::uint32_t group_use, WithinGroup within_group,
                        bool& conflicts) {
    const std::atomic_ref cell(storage);
    // Guessing that the cell is new makes its page fault once, as a write, and not twice.
    std::uint64_t seen = (group_use & was_written) != 0 ? 0 : cell.load(std::memory_order_relaxed);
    while (true) {
        const auto groups = static_cast<std::uint32_t>(seen >> group_half_shift);
        const std::uint32_t new_groups =
            groups == 0 ? group_use : shared(groups, group_use, several_groups, conflicts);
        const bool is_alone = (new_groups & several_groups) != several_groups;
        const std::uint32_t items = is_alone ? within_group(static_cast<std::uint32_t>(seen)) : 0;
        const std::uint64_t wanted = std::uint64_t{new_groups} << group_half_shift | items;
        if (wanted == seen || cell.compare_exchange_weak(seen, wanted, std::memory_order_relaxed)) {
            return;
        }
    }
}

} // namespace

LocalScreen::LocalScreen(std::uint64_t bytes, ArrayPlan plan)
    : plan_(plan), cells_((bytes >> plan.cell_shift) + 1) {}

void LocalScreen::begin_epoch() {
    if (++epoch_ == epoch_count) {
        std::ranges::fill(cells_, 0);
        epoch_ = 1;
    }
    read_ = read_without_cells_ = written_ = {};
}

Scrutiny LocalScreen::access(const Access& access) {
    if (access.use != Use::read) {
        written_.include(access.hull);
        if (access.hull.overlaps(read_without_cells_)) {
            return Scrutiny::screened;
        }
    } else {
        read_.include(access.hull);
        if (plan_.scrutiny == Scrutiny::reads_summarized && !access.hull.overlaps(written_)) {
            read_without_cells_.include(access.hull);
            return plan_.scrutiny;
        }
    }
    bool conflicts = false;
    const unsigned shift = plan_.cell_shift;
    const std::uint64_t* const offsets = access.offsets;
    const std::uint32_t first_use = item_use(epoch_, access.first_item, access.use);
    for (std::uint32_t part = 0; part < access.bytes >> shift; ++part) {
        std::uint32_t* const cells = cells_.data() + part;
        for (const unsigned lane : EachLane(access.lanes)) {
            std::uint32_t& cell = cells[offsets[lane] >> shift];
            cell = shared_among_items(cell, first_use + (lane << use_bits), conflicts);
        }
    }
    return conflicts ? Scrutiny::exact : plan_.scrutiny;
}

Scrutiny LocalScreen::start_copy(const Pieces& pieces, Use use) const {
    const bool may_conflict =
        pieces.hull().overlaps(written_) || (writes(use) && pieces.hull().overlaps(read_));
    return may_conflict ? Scrutiny::exact : plan_.scrutiny;
}

std::uint64_t GlobalScreen::shadow_bytes(std::uint64_t bytes, ArrayPlan plan) {
    return (bytes >> plan.cell_shift) * sizeof(std::uint64_t);
}

GlobalScreen::GlobalScreen(std::uint64_t bytes, ArrayPlan plan)
    : plan_(plan), cells_(bytes >> plan.cell_shift) {}

bool GlobalScreen::summarizes(Use use) {
    const bool is_summarized = use == Use::read && plan_.scrutiny == Scrutiny::reads_summarized;
    std::atomic<bool>& flag = use == Use::read ? is_read_without_cells_ : is_written_;
    // Testing first keeps the cache line shared between threads.
    if ((is_summarized || use != Use::read) && !flag.load(std::memory_order_relaxed)) {
        flag = true;
    }
    return is_summarized;
}

Scrutiny GlobalScreen::scrutiny_for_summaries() const {
    return is_read_without_cells_ && is_written_ ? Scrutiny::screened : plan_.scrutiny;
}

Scrutiny GlobalScreen::access(const Access& access, GroupEpoch when, bool is_device_wide) {
    if (summarizes(access.use)) {
        return scrutiny_for_summaries();
    }
    const auto [group, epoch] = numbered_from_one(when);
    const std::uint32_t group_use = group << use_bits | (is_device_wide ? use_flag(access.use) : was_written);
    const unsigned shift = plan_.cell_shift;
    bool conflicts = false;
    for (const unsigned lane : EachLane(access.lanes)) {
        const std::uint32_t use = item_use(epoch, access.first_item + lane, access.use);
        const auto within_group = [&](std::uint32_t cell) {
            return shared_among_items(cell, use, conflicts);
        };
        for (std::uint32_t part = 0; part < access.bytes >> shift; ++part) {
            update_global_cell(cells_[(access.offsets[lane] >> shift) + part], group_use, within_group,
                               conflicts);
        }
    }
    return conflicts ? Scrutiny::exact : scrutiny_for_summaries();
}

Scrutiny GlobalScreen::start_copy(const Pieces& pieces, Use use, GroupEpoch when) {
    if (summarizes(use)) {
        return scrutiny_for_summaries();
    }
    const GroupEpoch numbered = numbered_from_one(when);
    const std::uint32_t present = item_use(numbered.epoch, 0, use);
    bool conflicts = false;
    // Within its group, a copy leaves no mark: until it is waited for, its whole range is out of bounds.
    const auto within_group = [&](std::uint32_t cell) {
        conflicts |= is_same_epoch(cell, present) && uses_conflict(cell | use_flag(use));
        return cell;
    };
    for (std::uint64_t piece = 0; piece < pieces.count; ++piece) {
        const std::uint64_t first = pieces.offset_of(piece) >> plan_.cell_shift;
        for (std::uint64_t part = 0; part < pieces.bytes >> plan_.cell_shift; ++part) {
            update_global_cell(cells_[first + part], numbered.group << use_bits | use_flag(use), within_group,
                               conflicts);
        }
    }
    return conflicts ? Scrutiny::exact : scrutiny_for_summaries();
}

} // namespace stagesim::sim
