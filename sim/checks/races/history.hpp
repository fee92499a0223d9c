#pragma once

#include "sim/checks/races/access_traits.hpp"
#include "sim/checks/races/ordering.hpp"
#include "sim/memory/access.hpp"
#include "sim/memory/zeroed_array.hpp"

namespace stagesim::sim::checks {

/// The counts of passes in the loops around an access, innermost first, packed seven bits to a byte. It is
/// kept in two halves so that a Record needs no padding.
using PackedPasses = std::array<std::uint32_t, 2>;

/// One access, as a History stores it.
struct Record {
    Moment moment;
    std::uint32_t instruction = 0;
    /// CheckedLaunch::line_key of the instruction.
    std::uint32_t line = 0;
    Use use = Use::read;
    /// Within which an atomic is atomic.
    isa::Scope scope = isa::Scope::device;
    AccessTraits traits;
    /// Set for an atomic that has observed all earlier atomics on its cell. By PTX's rules, an access ordered
    /// after it is ordered after those too.
    bool has_observed = false;
    PackedPasses passes{};
    /// If stores of equal values are accepted: a hash of what a store writes, and where. Otherwise 0.
    std::uint32_t stored = 0;
};

/// An earlier access that a new one races with.
struct Conflict {
    Record earlier;
    std::uint64_t offset = 0;
    /// The two accesses are ordered, but no proxy fence lies between the earlier one and the bulk copy.
    bool lacks_proxy_fence = false;
    /// Some access on the earlier one's line that races with the new one is from another wavefront.
    bool crosses_wavefronts = false;
    /// The earlier access was handed over, but the later one's work-item has not fenced since.
    bool lacks_acquire = false;
};

/// The exact half of race detection: for each cell of one array, the accesses that a later one could still
/// race with. It keeps some from every source line, so that each racing pair of lines is found.
class History {
public:
    /// If `keeps_every_reader` is false, only barriers may order work-items. Two readers per line are then
    /// enough to find any race.
    History(std::uint64_t bytes, unsigned cell_shift, View view, bool keeps_every_reader,
            std::uint64_t byte_limit);

    /// Forgets all accesses, to reuse a local array's history for the next work-group.
    void clear();

    struct Visit {
        Record record;
        /// The actor whose vector clock orders the access: the work-item itself, or whoever starts the copy.
        Actor viewer = 0;
    };

    /// Remembers the access, and appends one conflict for each line that it races with.
    void visit(const Visit& visit, ByteRange bytes, const Ordering& ordering,
               std::vector<Conflict>& conflicts);

private:
    /// A position in `nodes_`; 0 ends a list.
    using Link = std::uint32_t;

    struct Node {
        Record record;
        Link next = 0;
    };

    /// The heads of three lists, each newest first. Separate lists spare a read from scanning other reads.
    struct Cell {
        Link reads;
        Link writes;
        Link atomics;
    };

    struct Search {
        const Visit& visit;
        const Ordering& ordering;
        std::vector<Conflict>& conflicts;
        std::uint64_t offset;
        /// The cell is polled, so volatile accesses to it do not race with each other or with atomics.
        bool is_flag;
    };

    bool is_polled(const Cell& cell) const;
    bool is_ordered(const Record& earlier, const Search& search) const;
    void find_conflicts(Link& list, const Search& search);
    void remember(Link& list, const Visit& visit, const Ordering& ordering);
    void unlink(Link& link);
    Link allocate();

    unsigned cell_shift_;
    View view_;
    bool keeps_every_reader_;
    bool has_narrow_atomics_ = false;
    std::uint64_t byte_limit_;
    ZeroedArray<Cell> cells_;
    std::vector<Node> nodes_;
    Link free_ = 0;
};

/// Throws the Error for a launch that needs more than Limits::shadow_bytes.
[[noreturn]] void refuse_shadow_size(std::uint64_t limit);

} // namespace stagesim::sim::checks
