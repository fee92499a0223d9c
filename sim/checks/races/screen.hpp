#pragma once

#include "sim/checks/races/plan.hpp"
#include "sim/memory/access.hpp"
#include "sim/memory/zeroed_array.hpp"

#include <atomic>
#include <mutex>

// The quick half of race detection. A screen keeps one word for each cell of an array: who has used the cell
// since the last barrier, and how. It keeps no witness and knows only barriers, so it reports no race itself.
// It returns the watch level that each access needs.
namespace stagesim::sim::checks {

/// Screens one local array, for one work-group at a time.
class LocalScreen {
public:
    LocalScreen(std::uint64_t bytes, ArrayPlan plan);

    void begin_group();
    /// Called at a barrier, after which earlier accesses can no longer race.
    void begin_epoch();
    WatchLevel access(const Access& access);
    /// Checks that no access since the last barrier conflicts with a work-group copy that starts now.
    WatchLevel start_copy(const Pieces& pieces, Use use) const;

    /// A work-item's copy counts as a write by that work-item when it starts, and again when it is waited
    /// for. In between, any access to its bytes is a conflict.
    WatchLevel start_item_copy(ByteRange bytes, std::uint32_t item);
    WatchLevel finish_item_copy(ByteRange bytes, std::uint32_t item);

private:
    WatchLevel write_by_copy(ByteRange bytes, std::uint32_t item, bool stays_in_flight);
    bool touches_copy_in_flight(const Access& access) const;

    ArrayPlan plan_;
    std::vector<std::uint32_t> cells_;
    /// For each cell, 1 while a work-item's copy is writing it.
    std::vector<std::uint8_t> in_flight_;
    std::uint64_t cells_in_flight_ = 0;
    std::uint32_t epoch_ = 0;
    ByteRange read_;
    ByteRange read_without_cells_;
    ByteRange written_;
};

/// Which work-group is accessing, and how many barriers with a global fence it has passed.
struct GroupEpoch {
    std::uint32_t group = 0;
    std::uint32_t epoch = 0;
};

/// Screens one global array for a whole launch. Any thread may call it.
class GlobalScreen {
public:
    GlobalScreen(std::uint64_t bytes, ArrayPlan plan);

    /// `is_device_wide` is false for an atomic that is atomic only within its work-group.
    WatchLevel access(const Access& access, GroupEpoch when, bool is_device_wide);
    WatchLevel start_copy(const Pieces& pieces, Use use, GroupEpoch when);
    /// Whether such a use is recorded only for the array as a whole, without updating any cell.
    bool summarizes(Use use, bool is_device_wide = true) const;

    /// Forgets all accesses. No other thread may be running.
    void clear();

    static std::uint64_t shadow_bytes(std::uint64_t bytes, ArrayPlan plan);

private:
    class CellLock;
    struct alignas(Code::Line) Lock {
        std::mutex mutex;
    };
    /// Enough that threads seldom want the same.
    static constexpr std::size_t lock_count = 251;

    /// Records a use of the array as a whole, which is enough while all its uses are of one kind.
    WatchLevel note_use(Use use);

    ArrayPlan plan_;
    /// At the lowest level a bit for each cell, set once it is written; above that, a word for each.
    ZeroedArray<std::uint64_t> words_;
    std::vector<Lock> locks_;
    std::atomic<std::uint32_t> uses_ = 0;
};

} // namespace stagesim::sim::checks
