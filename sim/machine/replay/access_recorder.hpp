#pragma once

#include "sim/machine/replay/step_writer.hpp"

namespace stagesim::sim::machine {

/// What a recording leaves to its replays, where it could also guard it. A guard is cheaper, but only serves
/// work-groups that do the very same.
struct Openness {
    /// Branches and addresses that depend on the work-group's number, and not only those that depend on data.
    bool by_group = false;
    /// Accesses to local memory whose lanes or addresses vary. All that they could do must be free of races.
    bool local_accesses = true;

    bool opens(Variation variation) const { return (by_group ? variation.lanes : variation.by_data) != 0; }
};

/// What the recording has done to one array so far.
struct ArrayUse {
    /// How its contents vary, for a local or a private array.
    Variation contents;
    /// The bytes that are written in some work-groups and may be unwritten in others, in any work-item's
    /// copy.
    ByteRange maybe_written;
    bool has_atomics_put_off = false;
    bool has_other_accesses = false;
};

/// Records loads, stores and atomics.
class AccessRecorder {
public:
    AccessRecorder(StepWriter& writer, Openness openness);

    /// Returns the listeners' cost for each lane, or nothing if no recording can hold the access.
    std::optional<unsigned> record(const Decoded& operation);
    /// Whether the accesses can be replayed, taken together.
    bool fit_together() const;

    /// By position in the AddressSpace.
    std::vector<ArrayUse> arrays;

private:
    std::optional<unsigned> record_global(const Decoded& operation, const Access& access);
    std::optional<unsigned> record_own(const Decoded& operation, Access access, bool is_in_bounds);
    bool may_go_anywhere(const Decoded& operation, const Access& access);
    bool follow_written_bytes(const Decoded& operation, const Access& access, bool is_anywhere);
    bool is_written_for_lanes(const Region& region, const Access& access, bool is_anywhere) const;
    void add_located(const Decoded& operation, const Access& access, const ReplayNeeds& needs,
                     Variation results, bool is_put_off);
    bool add_placed(const Decoded& operation, const Access& access, Variation results);
    void add_row(const Decoded& operation, Slot value, std::byte* row, Variation results);

    StepWriter& writer_;
    WorkGroup& group_;
    Openness openness_;
    alignas(Code::Line) std::array<std::uint64_t, most_lanes> offsets_{};
};

} // namespace stagesim::sim::machine
