#pragma once

#include "sim/timing/lowering/vocabulary.hpp"
#include "sim/trials/advice/advise.hpp"

#include <map>

// Each kind of advice proposes ideas. Whether one is correct, and whether it helps, is left to a simulation.
namespace stagesim::sim::advice {

using namespace lowering;

/// One way to carry out an idea.
struct Variant {
    /// What the user would do, as a sentence.
    std::string message;
    Program program;
    /// The changed launch; absent if the launch stays the same.
    std::optional<Launch> launch;
};

struct Idea {
    FindingLocation location;
    /// The ways to carry out the idea, simplest first.
    std::vector<Variant> variants;
    /// What to say if there is no variant, or if each breaks the kernel; empty to say nothing then.
    std::string hint;
    /// The variants do only part of what the hint asks, so the hint is given even if they do not help.
    bool is_partial = false;
};

using Ideas = std::vector<Idea>;

/// Each idea costs at least one simulation, so only the first few of each kind are tried.
inline constexpr std::size_t most_ideas_of_a_kind = 2;

/// The baseline, with the queries that the kinds of advice share.
class Situation : public Baseline {
public:
    explicit Situation(const Baseline& baseline);

    FindingLocation place(LocationId location) const;
    /// The counters summed over the instructions of this location's line.
    Counters line(LocationId location) const;
    /// The share of all wavefront-cycles spent on the line's instructions, or waiting for them.
    double weight(LocationId location) const;
    /// Whether these stalls take enough of all wavefront-cycles to be worth a try.
    bool matters(std::initializer_list<Stall> reasons) const;

    /// The program in single-assignment form, before any device's passes.
    Program simplified;

private:
    using Line = std::pair<std::string, unsigned>;

    Line line_of(LocationId location) const;

    std::map<Line, Counters> counters_;
    std::map<Line, std::uint64_t> cycles_;
};

/// Below this share of all wavefront-cycles, a line or a reason is left alone.
inline constexpr double notable_weight = 0.05;

// The kinds of advice. Each is defined in the file of the same name.
Ideas pad_array(const Situation& situation);
Ideas swizzle_array(const Situation& situation);
Ideas batch_reads(const Situation& situation);
Ideas align_vectors(const Situation& situation);
Ideas drop_barrier(const Situation& situation);
Ideas spread_copy(const Situation& situation);
Ideas wait_later(const Situation& situation);
Ideas resize_groups(const Situation& situation);
Ideas coalesce_access(const Situation& situation);

} // namespace stagesim::sim::advice
