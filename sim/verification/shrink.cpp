#include "sim/verification/shrink.hpp"

#include <set>

namespace stagesim::sim::verification {
namespace {

/// Ascending. They are all the positions below this one, if those are few.
std::set<std::uint64_t> lower_positions(std::uint64_t position, const std::vector<std::uint64_t>& edges) {
    constexpr std::uint64_t most_tried_in_turn = 512;
    std::set<std::uint64_t> lower(edges.begin(), std::ranges::lower_bound(edges, position));
    for (std::uint64_t each = 0; each < std::min(position, most_tried_in_turn); ++each) {
        lower.insert(each);
    }
    for (std::uint64_t distance = position / 2; distance != 0; distance /= 2) {
        lower.insert({distance, position - distance});
    }
    return lower;
}

/// The simplest first.
std::vector<Contents> plainer_contents(const Contents& contents) {
    constexpr std::uint64_t equal_values_tried = 8;
    std::vector<Contents> plainer{{Pattern::zeros}};
    for (std::uint64_t seed = 0; seed < equal_values_tried; ++seed) {
        plainer.push_back({Pattern::equal, seed});
    }
    plainer.insert(plainer.end(), {{Pattern::ascending}, {Pattern::random}});
    if (contents.changes.empty()) {
        std::erase_if(plainer, [&](const Contents& each) { return each.pattern >= contents.pattern; });
    }
    for (std::size_t dropped = 0; dropped < contents.changes.size(); ++dropped) {
        Contents& fewer = plainer.emplace_back(contents);
        fewer.changes.erase(fewer.changes.begin() + static_cast<std::ptrdiff_t>(dropped));
    }
    return plainer;
}

class Shrinker {
public:
    Shrinker(Trial failing, const Question& question, const Edges& edges, Trials& trials)
        : best_(std::move(failing)), edges_(edges), trials_(trials),
          work_limit_(trials.work + question.verify.work_limit / 2) {
        best_.contents.resize(question.range.at(best_.point).free_buffers.size());
    }

    Trial run() {
        for (bool has_shrunk = true; has_shrunk;) {
            has_shrunk =
                best_.schedule.order != Schedule::Order::forward &&
                take_first_failing(std::array{Schedule{}}, [](Trial& trial) { return &trial.schedule; });
            for (std::size_t axis = 0; axis < best_.point.size(); ++axis) {
                has_shrunk |= take_first_failing(lower_positions(best_.point[axis], edges_.of(axis)),
                                                 [&](Trial& trial) { return &trial.point[axis]; });
            }
            for (std::size_t buffer = 0; buffer < best_.contents.size(); ++buffer) {
                has_shrunk |= take_first_failing(plainer_contents(best_.contents[buffer]),
                                                 [&](Trial& trial) { return &trial.contents[buffer]; });
            }
        }
        return std::move(best_);
    }

private:
    /// `part` gives the part of a trial that takes each of the choices.
    template <class Choices, class Part>
    bool take_first_failing(const Choices& choices, Part part) {
        std::vector<Trial> candidates;
        for (const auto& choice : choices) {
            *part(candidates.emplace_back(best_)) = choice;
        }
        bool is_found = false;
        const auto take = [&](const Trial& trial, const TrialResult& result) {
            is_found = result.has_failed();
            if (is_found) {
                best_ = trial;
            }
            return !is_found;
        };
        trials_.run(candidates, take, work_limit_);
        return is_found;
    }

    Trial best_;
    const Edges& edges_;
    Trials& trials_;
    std::uint64_t work_limit_;
};

} // namespace

Trial shrink(Trial failing, const Question& question, const Edges& edges, Trials& trials) {
    return Shrinker(std::move(failing), question, edges, trials).run();
}

} // namespace stagesim::sim::verification
