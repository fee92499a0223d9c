#include "sim/checks/races/screen.hpp"

#include "sim/memory/vector_targets.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace stagesim::sim::checks {
namespace {

// A "sharing" is a 32-bit word that records how a cell is used. Its low bits flag the kinds of use. The bits
// above hold the user's id, or all ones if there were several users. A local cell is the sharing among
// work-items, with the barrier epoch on top. A global cell has the same in its low half, and the sharing
// among work-groups in its high half.
constexpr std::uint32_t was_read = 1;
constexpr std::uint32_t was_written = 2;
constexpr std::uint32_t was_atomic = 4;
constexpr unsigned use_bits = 3;
constexpr std::uint32_t use_mask = (1U << use_bits) - 1;

constexpr unsigned epoch_shift = use_bits + std::bit_width(launch::largest_group);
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

/// The kinds of use by another actor that race with `use`.
constexpr std::uint32_t conflicting_uses(std::uint32_t use) {
    return (use & was_written) != 0 ? use_mask : use_mask & ~use;
}

/// Merges a use, encoded as a sharing with one user, into a sharing that is not empty. `by_others` collects
/// the uses that other actors have made.
constexpr std::uint32_t shared(std::uint32_t sharing, std::uint32_t use, std::uint32_t several,
                               std::uint32_t& by_others) {
    const std::uint32_t if_other = ((sharing ^ use) & several) != 0 ? ~0U : 0U;
    by_others |= sharing & if_other;
    return sharing | (use & use_mask) | (several & if_other);
}

constexpr bool is_same_epoch(std::uint32_t cell, std::uint32_t use) {
    return (cell ^ use) >> epoch_shift == 0;
}

/// Merges a use into a cell. If the cell is from an earlier epoch, its old contents are discarded.
constexpr std::uint32_t shared_among_items(std::uint32_t cell, std::uint32_t use, std::uint32_t& by_others) {
    const std::uint32_t if_present = is_same_epoch(cell, use) ? ~0U : 0U;
    return shared((cell & if_present) | (use & ~if_present), use, several_items, by_others);
}

/// Records the uses of consecutive cells by consecutive work-items. Returns the uses that others have made.
inline std::uint32_t share_in_sequence(std::uint32_t* cells, std::uint32_t count, std::uint32_t first_use) {
    std::uint32_t by_others = 0;
    std::uint32_t use = first_use;
    for (std::uint32_t& cell : std::span(cells, count)) {
        cell = shared_among_items(cell, use, by_others);
        use += 1U << use_bits;
    }
    return by_others;
}

/// The same for any cells.
inline std::uint32_t share_anywhere(std::uint32_t* cells, const Access& access, unsigned shift,
                                    std::uint32_t first_use) {
    std::uint32_t by_others = 0;
    const std::uint64_t* const offsets = access.offsets;
    for (const unsigned lane : EachLane(access.lanes)) {
        std::uint32_t& cell = cells[offsets[lane] >> shift];
        cell = shared_among_items(cell, first_use + (lane << use_bits), by_others);
    }
    return by_others;
}

constexpr std::uint32_t item_use(std::uint32_t epoch, std::uint32_t item, Use use) {
    return epoch << epoch_shift | item << use_bits | use_flag(use);
}

/// Numbers groups and epochs from 1, so that a cell of zeros is unused. When the epoch wraps around, the
/// screen may ask for a closer watch than needed, but never misses a race.
constexpr GroupEpoch numbered_from_one(GroupEpoch when) {
    return {when.group + 1, when.epoch % (epoch_count - 1) + 1};
}

/// What other actors have done to the global cells that an access or a copy meets.
struct UsesByOthers {
    std::uint32_t items = 0;
    std::uint32_t groups = 0;
};

constexpr std::uint32_t shared_among_groups(std::uint64_t cell, std::uint32_t use, std::uint32_t& by_others) {
    const auto groups = static_cast<std::uint32_t>(cell >> group_half_shift);
    return shared(groups == 0 ? use & ~use_mask : groups, use, several_groups, by_others);
}

/// Records the uses of consecutive global cells. `item_step` is what the use changes by from cell to cell.
inline UsesByOthers share_global_cells(std::uint64_t* cells, std::uint32_t count, std::uint32_t group_use,
                                       std::uint32_t first_use, std::uint32_t item_step) {
    UsesByOthers by_others;
    std::uint32_t use = first_use;
    for (std::uint64_t& cell : std::span(cells, count)) {
        const std::uint32_t groups = shared_among_groups(cell, group_use, by_others.groups);
        // The low half means something only while one work-group is alone.
        const std::uint32_t if_alone = (groups & several_groups) != several_groups ? ~0U : 0U;
        const std::uint32_t items =
            shared_among_items(static_cast<std::uint32_t>(cell) & if_alone, use, by_others.items);
        cell = std::uint64_t{groups} << group_half_shift | (items & if_alone);
        use += item_step;
    }
    return by_others;
}

constexpr unsigned word_bits = 64;

/// Sets the bits of written cells, with one atomic operation for each run of them that shares a word.
class FirstWrites {
public:
    FirstWrites(std::uint64_t* words, unsigned cell_shift) : words_(words), cell_shift_(cell_shift) {}

    void add(ByteRange bytes) {
        const std::uint64_t end = bytes.end >> cell_shift_;
        for (std::uint64_t cell = bytes.begin >> cell_shift_; cell < end;) {
            if (cell / word_bits != word_) {
                flush();
                word_ = cell / word_bits;
            }
            const std::uint64_t count = std::min(end - cell, word_bits - cell % word_bits);
            const std::uint64_t bits = first_lanes(count) << cell % word_bits;
            repeated_ |= gathered_ & bits;
            gathered_ |= bits;
            cell += count;
        }
    }

    bool are_all_first() {
        flush();
        return repeated_ == 0;
    }

private:
    void flush() {
        if (const std::uint64_t bits = std::exchange(gathered_, 0); bits != 0) {
            repeated_ |= std::atomic_ref(words_[word_]).fetch_or(bits, std::memory_order_relaxed) & bits;
        }
    }

    std::uint64_t* words_;
    unsigned cell_shift_;
    std::uint64_t word_ = 0;
    std::uint64_t gathered_ = 0;
    std::uint64_t repeated_ = 0;
};

} // namespace

/// Holds the lock of one stretch of cells at a time. Neighbouring lanes mostly need the same.
class GlobalScreen::CellLock {
public:
    explicit CellLock(GlobalScreen& screen) : screen_(screen) {}

    /// Returns the end of the cell's stretch.
    std::uint64_t take(std::uint64_t cell) {
        const std::uint64_t stretch = cell / stretch_cells;
        if (std::exchange(stretch_, stretch) != stretch) {
            held_ = {};
            held_ = std::unique_lock(screen_.locks_[stretch % screen_.locks_.size()].mutex);
        }
        return (stretch + 1) * stretch_cells;
    }

private:
    static constexpr std::uint64_t stretch_cells = 256;

    GlobalScreen& screen_;
    std::uint64_t stretch_ = ~std::uint64_t{0};
    std::unique_lock<std::mutex> held_;
};

LocalScreen::LocalScreen(std::uint64_t bytes, ArrayPlan plan)
    : plan_(plan), cells_((bytes >> plan.cell_shift) + 1), in_flight_(cells_.size()) {}

void LocalScreen::begin_group() {
    if (std::exchange(cells_in_flight_, 0) != 0) {
        std::ranges::fill(in_flight_, 0);
    }
    begin_epoch();
}

void LocalScreen::begin_epoch() {
    if (++epoch_ == epoch_count) {
        std::ranges::fill(cells_, 0);
        epoch_ = 1;
    }
    read_ = read_without_cells_ = written_ = {};
}

bool LocalScreen::touches_copy_in_flight(const Access& access) const {
    const unsigned shift = plan_.cell_shift;
    const std::span<const std::uint8_t> hull(&in_flight_[access.hull.begin >> shift],
                                             &in_flight_[access.hull.end >> shift]);
    if (std::memchr(hull.data(), 1, hull.size()) == nullptr) {
        return false;
    }
    std::uint8_t flags = 0;
    for (std::uint32_t part = 0; part < access.bytes >> shift; ++part) {
        for (const unsigned lane : EachLane(access.lanes)) {
            flags |= in_flight_[(access.offsets[lane] >> shift) + part];
        }
    }
    return flags != 0;
}

WatchLevel LocalScreen::access(const Access& access) {
    if (cells_in_flight_ != 0 && touches_copy_in_flight(access)) {
        return WatchLevel::exact;
    }
    if (access.use != Use::read) {
        written_.include(access.hull);
        if (access.hull.overlaps(read_without_cells_)) {
            return WatchLevel::screened;
        }
    } else {
        read_.include(access.hull);
        if (plan_.level == WatchLevel::summarized && !access.hull.overlaps(written_)) {
            read_without_cells_.include(access.hull);
            return plan_.level;
        }
    }
    const unsigned shift = plan_.cell_shift;
    const std::uint32_t first_use = item_use(epoch_, access.first_item, access.use);
    std::uint32_t by_others = 0;
    if (access.is_dense && access.bytes >> shift == 1) {
        static const auto in_sequence = VectorTargets<share_in_sequence>::widest();
        by_others = in_sequence(&cells_[access.hull.begin >> shift], std::popcount(access.lanes),
                                first_use + (first_lane(access.lanes) << use_bits));
    } else {
        for (std::uint32_t part = 0; part < access.bytes >> shift; ++part) {
            by_others |= share_anywhere(&cells_[part], access, shift, first_use);
        }
    }
    return (by_others & conflicting_uses(first_use)) != 0 ? WatchLevel::exact : plan_.level;
}

WatchLevel LocalScreen::start_copy(const Pieces& pieces, Use use) const {
    const bool may_conflict =
        pieces.hull().overlaps(written_) || (writes(use) && pieces.hull().overlaps(read_));
    return may_conflict || cells_in_flight_ != 0 ? WatchLevel::exact : plan_.level;
}

WatchLevel LocalScreen::write_by_copy(ByteRange bytes, std::uint32_t item, bool stays_in_flight) {
    written_.include(bytes);
    const std::uint32_t use = item_use(epoch_, item, Use::write);
    std::uint32_t by_others = 0;
    for (std::uint64_t cell = bytes.begin >> plan_.cell_shift; cell < bytes.end >> plan_.cell_shift; ++cell) {
        cells_[cell] = shared_among_items(cells_[cell], use, by_others);
        by_others |= stays_in_flight && in_flight_[cell] != 0 ? was_written : 0;
        in_flight_[cell] = stays_in_flight ? 1 : 0;
    }
    if ((by_others & use_mask) != 0) {
        return WatchLevel::exact;
    }
    return bytes.overlaps(read_without_cells_) ? WatchLevel::screened : plan_.level;
}

WatchLevel LocalScreen::start_item_copy(ByteRange bytes, std::uint32_t item) {
    cells_in_flight_ += (bytes.end - bytes.begin) >> plan_.cell_shift;
    return write_by_copy(bytes, item, true);
}

WatchLevel LocalScreen::finish_item_copy(ByteRange bytes, std::uint32_t item) {
    cells_in_flight_ -= (bytes.end - bytes.begin) >> plan_.cell_shift;
    return write_by_copy(bytes, item, false);
}

std::uint64_t GlobalScreen::shadow_bytes(std::uint64_t bytes, ArrayPlan plan) {
    const std::uint64_t cells = bytes >> plan.cell_shift;
    const std::uint64_t words = plan.level == WatchLevel::summarized ? cells / word_bits + 1 : cells;
    return words * sizeof(std::uint64_t);
}

GlobalScreen::GlobalScreen(std::uint64_t bytes, ArrayPlan plan)
    : plan_(plan), words_(shadow_bytes(bytes, plan) / sizeof(std::uint64_t)),
      locks_(plan.level == WatchLevel::summarized ? 0 : lock_count) {}

void GlobalScreen::clear() {
    const bool was_array_written = (uses_.exchange(0) & was_written) != 0;
    if (was_array_written || plan_.level != WatchLevel::summarized) {
        std::fill_n(words_.data(), words_.size(), 0);
    }
}

WatchLevel GlobalScreen::note_use(Use use) {
    const std::uint32_t flag = use_flag(use);
    // Testing first keeps the cache line shared between threads.
    std::uint32_t uses = uses_.load(std::memory_order_relaxed);
    if ((uses & flag) == 0) {
        uses = uses_.fetch_or(flag) | flag;
    }
    return uses == flag ? plan_.level : WatchLevel::screened;
}

bool GlobalScreen::summarizes(Use use, bool is_device_wide) const {
    return plan_.level == WatchLevel::summarized && use != Use::write && is_device_wide;
}

WatchLevel GlobalScreen::access(const Access& access, GroupEpoch when, bool is_device_wide) {
    if (plan_.level == WatchLevel::summarized) {
        if (summarizes(access.use, is_device_wide)) {
            return note_use(access.use);
        }
        FirstWrites writes(words_.data(), plan_.cell_shift);
        for_each_run(access, [&](ByteRange bytes) { writes.add(bytes); });
        return writes.are_all_first() ? note_use(Use::write) : WatchLevel::screened;
    }
    const auto [group, epoch] = numbered_from_one(when);
    const std::uint32_t group_use = group << use_bits | (is_device_wide ? use_flag(access.use) : was_written);
    const unsigned shift = plan_.cell_shift;
    UsesByOthers by_others;
    CellLock lock(*this);
    const auto share = [&](ByteRange bytes, unsigned lane, std::uint32_t item_step) {
        static const auto in_sequence = VectorTargets<share_global_cells>::widest();
        std::uint32_t use = item_use(epoch, access.first_item + lane, access.use);
        for (std::uint64_t cell = bytes.begin >> shift, end = bytes.end >> shift; cell < end;) {
            const auto count = static_cast<std::uint32_t>(std::min(end, lock.take(cell)) - cell);
            const UsesByOthers found = count == 1
                                           ? share_global_cells(&words_[cell], 1, group_use, use, 0)
                                           : in_sequence(&words_[cell], count, group_use, use, item_step);
            by_others = {by_others.items | found.items, by_others.groups | found.groups};
            cell += count;
            use += count * item_step;
        }
    };
    if (access.bytes >> shift == 1 && is_one_run(access.lanes)) {
        unsigned lane = first_lane(access.lanes);
        for_each_run(access, [&](ByteRange bytes) {
            share(bytes, lane, 1U << use_bits);
            lane += (bytes.end - bytes.begin) >> shift;
        });
    } else {
        for (const unsigned lane : EachLane(access.lanes)) {
            share({access.offsets[lane], access.offsets[lane] + access.bytes}, lane, 0);
        }
    }
    const bool conflicts = (by_others.items & conflicting_uses(use_flag(access.use))) != 0 ||
                           (by_others.groups & conflicting_uses(group_use)) != 0;
    return conflicts ? WatchLevel::exact : plan_.level;
}

WatchLevel GlobalScreen::start_copy(const Pieces& pieces, Use use, GroupEpoch when) {
    if (summarizes(use)) {
        return note_use(use);
    }
    if (plan_.level == WatchLevel::summarized) {
        FirstWrites writes(words_.data(), plan_.cell_shift);
        for (std::uint64_t piece = 0; piece < pieces.count; ++piece) {
            writes.add({pieces.offset_of(piece), pieces.offset_of(piece) + pieces.bytes});
        }
        return writes.are_all_first() ? note_use(use) : WatchLevel::screened;
    }
    const GroupEpoch numbered = numbered_from_one(when);
    const std::uint32_t present = item_use(numbered.epoch, 0, use);
    std::uint32_t by_others = 0;
    // A copy does not mark the cell's work-item half. Until the wait, RaceChecker compares each access with
    // the copy's whole range instead.
    const std::uint32_t group_use = numbered.group << use_bits | use_flag(use);
    CellLock lock(*this);
    for (std::uint64_t piece = 0; piece < pieces.count; ++piece) {
        const std::uint64_t first = pieces.offset_of(piece) >> plan_.cell_shift;
        for (std::uint64_t cell = first; cell < first + (pieces.bytes >> plan_.cell_shift); ++cell) {
            lock.take(cell);
            const std::uint32_t groups = shared_among_groups(words_[cell], group_use, by_others);
            const bool is_alone = (groups & several_groups) != several_groups;
            const auto items = static_cast<std::uint32_t>(is_alone ? words_[cell] : 0);
            by_others |= is_same_epoch(items, present) ? items : 0;
            words_[cell] = std::uint64_t{groups} << group_half_shift | items;
        }
    }
    return (by_others & conflicting_uses(present)) != 0 ? WatchLevel::exact : plan_.level;
}

} // namespace stagesim::sim::checks
