#include "sim/verification/content_search.hpp"

namespace stagesim::sim::verification {
namespace {

constexpr std::size_t most_sites = 24;
/// A site is left out unless the rest of the work allows this many runs of it.
constexpr std::uint64_t fewest_affordable_runs = 500;
/// The seeds of a pattern that takes its value from its seed.
constexpr std::uint64_t seeds_of_value = 8;
constexpr std::uint64_t seeds_of_constant = 64;
constexpr std::size_t changes_in_round = 128;
/// The search ends after this many rounds in a row that reach nothing new.
constexpr unsigned most_idle_rounds = 8;

Schedule schedule_numbered(std::uint64_t number) {
    constexpr std::array orders{Schedule::Order::forward, Schedule::Order::reverse, Schedule::Order::random};
    const Schedule::Order order = orders[number % orders.size()];
    return {order, order == Schedule::Order::random ? number / orders.size() : 0};
}

} // namespace

ContentSearch::ContentSearch(const Question& question, Trials& trials, std::span<const Site> sites)
    : question_(question), trials_(trials),
      buffers_(question.range.at(sites.front().point).free_buffers.size()), engine_(sites.size()) {
    const std::uint64_t work_left =
        question.verify.work_limit - std::min(trials.work, question.verify.work_limit);
    std::vector<Site> affordable{sites.front()};
    std::ranges::copy_if(sites.subspan(1), std::back_inserter(affordable),
                         [&](const Site& site) { return site.work <= work_left / fewest_affordable_runs; });
    const std::size_t count = std::min(affordable.size(), most_sites);
    for (std::size_t number = 0; number < count; ++number) {
        sites_.push_back(affordable[number * (affordable.size() - 1) / std::max<std::size_t>(count - 1, 1)]);
    }
}

Trial ContentSearch::trial_at(const Site& site) const {
    constexpr std::uint64_t least_instructions = 2'000'000;
    constexpr std::uint64_t most_slowdown = 16;
    return {.point = site.point,
            .contents = std::vector<Contents>(buffers_),
            .schedule = question_.options.schedule,
            .instruction_limit = least_instructions + most_slowdown * site.work};
}

std::vector<Trial> ContentSearch::patterns() const {
    std::vector<Trial> trials;
    for (unsigned number = 0; number < (buffers_ == 0 ? 1 : pattern_count); ++number) {
        const auto pattern = static_cast<Pattern>(number);
        const bool has_value =
            pattern == Pattern::equal || pattern == Pattern::skewed || pattern == Pattern::extreme;
        for (std::uint64_t seed = 0; seed < (has_value ? seeds_of_value : 1); ++seed) {
            for (const Site& site : sites_) {
                std::ranges::fill(trials.emplace_back(trial_at(site)).contents, Contents{pattern, seed});
            }
        }
    }
    return trials;
}

/// A middling and the largest site will do, since a constant leads the same way in most launches.
std::vector<Trial> ContentSearch::constants() const {
    std::vector<Trial> trials;
    for (std::uint64_t seed = 0; seed < (buffers_ == 0 ? 0 : seeds_of_constant); ++seed) {
        for (const Site& site : {sites_[sites_.size() / 2], sites_.back()}) {
            std::ranges::fill(trials.emplace_back(trial_at(site)).contents,
                              Contents{Pattern::constant, seed});
        }
    }
    return trials;
}

std::vector<Trial> ContentSearch::patterns_at(std::span<const Site> sites) const {
    std::vector<Trial> trials;
    for (const Pattern pattern :
         {Pattern::equal, Pattern::small, Pattern::zeros, Pattern::ascending, Pattern::descending}) {
        for (const Site& site : sites.first(buffers_ == 0 ? 0 : sites.size())) {
            std::ranges::fill(trials.emplace_back(trial_at(site)).contents, Contents{pattern, 0});
        }
    }
    return trials;
}

Trial ContentSearch::changed() {
    constexpr std::uint64_t seed_count = 1000;
    constexpr std::size_t most_changes = 16;
    Trial trial = kept_[engine_() % kept_.size()];
    if (engine_() % 4 == 0) {
        const Trial elsewhere = trial_at(sites_[engine_() % sites_.size()]);
        trial.point = elsewhere.point;
        trial.instruction_limit = elsewhere.instruction_limit;
    }
    trial.schedule = schedule_numbered(engine_() % seed_count);
    for (std::uint64_t count = buffers_ == 0 ? 0 : 1 + engine_() % 2; count > 0; --count) {
        Contents& contents = trial.contents[engine_() % buffers_];
        if (engine_() % 2 == 0 && contents.changes.size() < most_changes) {
            contents.changes.push_back(engine_());
        } else {
            contents = {static_cast<Pattern>(engine_() % pattern_count), engine_() % seed_count};
        }
    }
    return trial;
}

bool ContentSearch::note_ways(const Trial& trial, const TrialResult& result) {
    std::vector<std::uint8_t>& known = ways_[trial.point];
    bool is_new = known.empty();
    known.resize(std::max(known.size(), result.branches.size()));
    for (std::size_t index = 0; index < result.branches.size(); ++index) {
        // A branch that all lanes take one way is a case of its own, even if both ways are known.
        const auto combination = static_cast<std::uint8_t>(1U << result.branches[index]);
        is_new = is_new || (known[index] & combination) == 0;
        known[index] |= combination;
    }
    return is_new;
}

void ContentSearch::run(const Trials::Sink& sink, std::span<const Site> all_sites) {
    const auto keep_and_pass_on = [&](const Trial& trial, TrialResult& result) {
        if (result.report.finished && result.refusal.empty() && note_ways(trial, result)) {
            kept_.push_back(trial);
        }
        return sink(trial, result);
    };
    const std::uint64_t limit = question_.verify.work_limit;
    bool goes_on =
        trials_.run(patterns(), keep_and_pass_on, limit) && trials_.run(constants(), keep_and_pass_on, limit);
    for (unsigned idle_rounds = 0; goes_on && !kept_.empty() && idle_rounds < most_idle_rounds;) {
        std::vector<Trial> round(changes_in_round);
        std::ranges::generate(round, [&] { return changed(); });
        const std::size_t known = kept_.size();
        goes_on = trials_.run(round, keep_and_pass_on, limit);
        idle_rounds = kept_.size() > known ? 0 : idle_rounds + 1;
    }
    if (goes_on) {
        trials_.run(patterns_at(all_sites), sink, limit);
    }
}

} // namespace stagesim::sim::verification
