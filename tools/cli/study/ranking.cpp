#include "tools/cli/study/ranking.hpp"

#include "tools/cli/study/vote.hpp"

#include <algorithm>

namespace stagesim::tools::study {
namespace {

/// A point with the class of its output.
struct Ballot {
    std::uint64_t point = 0;
    std::vector<std::string> values;
    std::size_t output = 0;
    std::string problem;
};

std::vector<Ballot> ballots_of(const SweepResults& results) {
    std::vector<const Measurement*> measurements;
    measurements.reserve(results.measurements.size());
    for (const auto& [point, measurement] : results.measurements) {
        measurements.push_back(&measurement);
    }
    const std::vector<std::optional<std::size_t>> classes = classify_outputs(measurements);
    std::vector<Ballot> ballots;
    std::size_t index = 0;
    for (const auto& [point, measurement] : results.measurements) {
        if (const std::optional<std::size_t>& output = classes[index++]) {
            ballots.push_back({point, results.values_at(point), *output, measurement.problem});
        }
    }
    return ballots;
}

/// An axis sets the problem, as a size does, if the points that differ in nothing else all have different
/// launches or buffers, and different outputs. Otherwise it tunes the solution, as a step does.
bool sets_problem(const std::vector<Ballot>& ballots, std::size_t axis) {
    struct Seen {
        std::set<std::string> problems;
        std::set<std::size_t> outputs;
    };
    std::map<std::vector<std::string>, Seen> by_other_values;
    for (Ballot ballot : ballots) {
        ballot.values[axis].clear();
        Seen& seen = by_other_values[ballot.values];
        if (ballot.problem.empty() || !seen.problems.insert(ballot.problem).second ||
            !seen.outputs.insert(ballot.output).second) {
            return false;
        }
    }
    // Without two such points, nothing shows that it does.
    return by_other_values.size() < ballots.size();
}

/// Each problem has a vote of its own.
std::set<std::uint64_t> outvoted_points(const SweepResults& results) {
    const std::vector<Ballot> ballots = ballots_of(results);
    std::vector<std::vector<std::string>> problems(ballots.size());
    for (std::size_t axis = 0; axis < results.axes.size(); ++axis) {
        if (results.axes[axis].may_set_problem && sets_problem(ballots, axis)) {
            for (std::size_t index = 0; index < ballots.size(); ++index) {
                problems[index].push_back(ballots[index].values[axis]);
            }
        }
    }
    std::map<std::vector<std::string>, std::vector<std::size_t>> voters;
    for (std::size_t index = 0; index < ballots.size(); ++index) {
        voters[problems[index]].push_back(index);
    }
    std::set<std::uint64_t> outvoted;
    for (const auto& [problem, indices] : voters) {
        std::vector<std::optional<std::size_t>> outputs(indices.size());
        std::ranges::transform(indices, outputs.begin(),
                               [&](std::size_t index) { return ballots[index].output; });
        const std::optional<std::size_t> winner = most_common(outputs);
        for (const std::size_t index : indices) {
            if (ballots[index].output != winner) {
                outvoted.insert(ballots[index].point);
            }
        }
    }
    return outvoted;
}

} // namespace

Ranking rank(const SweepResults& results, bool accepts_any_output) {
    Ranking ranking;
    if (!accepts_any_output) {
        ranking.outvoted = outvoted_points(results);
    }
    std::vector<std::uint64_t> counting;
    for (const auto& [point, measurement] : results.measurements) {
        if (measurement.status == Measurement::Status::clean && !ranking.outvoted.contains(point)) {
            counting.push_back(point);
        }
    }
    if (counting.empty()) {
        return ranking;
    }
    const std::uint64_t best = std::ranges::min(
        counting, {}, [&](std::uint64_t point) { return results.measurements.at(point).seconds; });
    ranking.best = best;
    for (const std::uint64_t point : counting) {
        if (point != best && are_tied(results.measurements.at(point), results.measurements.at(best))) {
            ranking.tied.insert(point);
        }
    }
    return ranking;
}

} // namespace stagesim::tools::study
