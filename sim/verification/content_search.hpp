#pragma once

#include "sim/verification/trials.hpp"

#include <random>

namespace stagesim::sim::verification {

/// A launch that has run once without an error.
struct Site {
    Point point;
    std::uint64_t work = 0;
};

/// Tries contents and schedules on some launches: first each pattern, and then changes to those that led a
/// branch another way.
class ContentSearch {
public:
    /// `sites` are the smallest first.
    ContentSearch(const Question& question, Trials& trials, std::span<const Site> sites);

    /// Every result also goes to the sink, which may end the search. Work that is left goes to `all_sites`.
    void run(const Trials::Sink& sink, std::span<const Site> all_sites);

private:
    std::vector<Trial> patterns() const;
    std::vector<Trial> constants() const;
    std::vector<Trial> patterns_at(std::span<const Site> sites) const;
    Trial changed();
    Trial trial_at(const Site& site) const;
    /// Returns whether the trial took any way that none before it at its site did.
    bool note_ways(const Trial& trial, const TrialResult& result);

    const Question& question_;
    Trials& trials_;
    std::size_t buffers_ = 0;
    std::vector<Site> sites_;
    /// For each site, as machine::DispatchResult::branches.
    std::map<Point, std::vector<std::uint8_t>> ways_;
    std::vector<Trial> kept_;
    std::mt19937_64 engine_;
};

} // namespace stagesim::sim::verification
