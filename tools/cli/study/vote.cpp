#include "tools/cli/study/vote.hpp"

#include "sim/findings/kind.hpp"

#include <algorithm>
#include <map>

namespace stagesim::tools::study {
namespace {

bool has_vote(const Measurement& measurement) {
    // A budget's finding is the first error only if there is no other.
    const std::string_view over_budget = info(sim::findings::Kind::over_budget).name;
    return !measurement.output.empty() &&
           (measurement.errors == 0 || measurement.reason.starts_with(over_budget));
}

} // namespace

std::optional<bool> outputs_agree(const Measurement& a, const Measurement& b) {
    if (a.output.empty() || b.output.empty()) {
        return std::nullopt;
    }
    return a.output == b.output || (a.sketch && b.sketch && agree(*a.sketch, *b.sketch));
}

std::vector<std::optional<std::size_t>> classify_outputs(std::span<const Measurement* const> measurements) {
    // A class is numbered by its first member. These maps spare a large sweep from comparing every pair.
    std::map<std::string, std::size_t> class_of_digest;
    std::map<std::string, std::vector<std::size_t>> classes_of_exact_part;
    std::vector<std::optional<std::size_t>> classes(measurements.size());
    for (std::size_t index = 0; index < measurements.size(); ++index) {
        const Measurement& measurement = *measurements[index];
        if (!has_vote(measurement)) {
            continue;
        }
        const auto [entry, is_new] = class_of_digest.try_emplace(measurement.output, index);
        if (is_new && measurement.sketch) {
            std::vector<std::size_t>& candidates = classes_of_exact_part[measurement.sketch->exact];
            const auto near = std::ranges::find_if(candidates, [&](std::size_t first) {
                return agree(*measurements[first]->sketch, *measurement.sketch);
            });
            entry->second = near != candidates.end() ? *near : candidates.emplace_back(index);
        }
        classes[index] = entry->second;
    }
    return classes;
}

std::optional<std::size_t> most_common(std::span<const std::optional<std::size_t>> classes) {
    std::map<std::size_t, std::size_t> votes;
    for (const std::optional<std::size_t>& number : classes) {
        if (number) {
            ++votes[*number];
        }
    }
    const auto count_of = [](const auto& entry) {
        return entry.second;
    };
    const auto leader = std::ranges::max_element(votes, {}, count_of);
    if (leader == votes.end() || std::ranges::count(votes, leader->second, count_of) > 1) {
        return std::nullopt;
    }
    return leader->first;
}

} // namespace stagesim::tools::study
