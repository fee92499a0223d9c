#include "sim/trials/advice/advise.hpp"

#include "sim/trials/advice/idea.hpp"

#include <stagesim/error.hpp>

namespace stagesim::sim::advice {
namespace {

struct AdviceKind {
    std::string_view name;
    Ideas (*propose)(const Situation&);
    /// The kind names only a symptom, so it is skipped for a line that already has advice.
    bool is_last_resort = false;
};

constexpr auto advice_table = std::to_array<AdviceKind>({
    {"pad-array", pad_array},
    {"swizzle-array", swizzle_array},
    {"batch-reads", batch_reads},
    {"align-vectors", align_vectors},
    {"drop-barrier", drop_barrier},
    {"spread-copy", spread_copy},
    {"wait-later", wait_later},
    {"resize-groups", resize_groups},
    {"coalesce-access", coalesce_access, true},
});

/// The smallest gain worth reporting, as a share of the time without launch overhead. Less is within the
/// model's error.
constexpr double least_gain = 0.04;
/// A more intricate variant has to beat a simpler one by this share.
constexpr double price_of_intricacy = 0.02;
/// A variant is stopped as endless once a wavefront runs this many times the original launch's instructions.
constexpr std::uint64_t runaway_factor = 16;

/// Simulates variants. A variant fails if the device refuses it or it exceeds a limit.
class Trial {
public:
    explicit Trial(const Baseline& baseline) : baseline_(baseline), limits_(baseline.execution.limits) {
        limits_.instructions_per_wavefront =
            std::min(limits_.instructions_per_wavefront, runaway_factor * baseline.profile.total.executed);
    }

    std::optional<std::uint64_t> time(const Variant& variant) const {
        timing::ProfileOptions options = baseline_.timing;
        options.timeline_intervals = 0;
        options.limits = limits_;
        try {
            const Profile profile = profile_launch(variant.program, invocation_of(variant, baseline_.inputs),
                                                   baseline_.device, options);
            return profile.finished && !has_error(profile.faults) ? std::optional(profile.cycles)
                                                                  : std::nullopt;
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    bool is_clean_with_same_output(const Variant& variant) const {
        const memory::Rollback rollback(*baseline_.inputs.memory);
        const launch::Invocation invocation = invocation_of(variant, baseline_.inputs);
        try {
            const checks::Outcome outcome = trials::check_launch(
                variant.program, invocation, {.execution = baseline_.execution, .advises = false});
            return outcome.finished && !has_error(outcome.findings) && outcome.printed == baseline_.printed &&
                   baseline_.results.matches_memory();
        } catch (const Error&) {
            return false;
        }
    }

private:
    static launch::Invocation invocation_of(const Variant& variant, const launch::Invocation& original) {
        launch::Invocation invocation = original;
        invocation.launch = variant.launch.value_or(original.launch);
        return invocation;
    }

    static bool has_error(std::span<const Finding> findings) {
        return std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
    }

    const Baseline& baseline_;
    Limits limits_;
};

struct TimedVariant {
    const Variant* variant = nullptr;
    std::uint64_t cycles = 0;
    /// The cycles plus a penalty for each simpler variant that also helps. The lowest rank is tried first.
    double rank = 0;
};

/// Timing can sample a launch but checking cannot, so variants are timed first, and checked only if they
/// help.
std::optional<Advice> judge(const Baseline& baseline, std::string_view kind, const Idea& idea) {
    const Profile& before = baseline.profile;
    const double least_saved = least_gain * static_cast<double>(before.cycles - before.overhead_cycles);
    const Trial trial(baseline);
    std::vector<TimedVariant> helpful;
    bool is_useless = false;
    for (const Variant& variant : idea.variants) {
        const std::optional<std::uint64_t> cycles = trial.time(variant);
        if (cycles && static_cast<double>(*cycles) + least_saved < static_cast<double>(before.cycles)) {
            const double price = 1 + price_of_intricacy * static_cast<double>(helpful.size());
            helpful.push_back({&variant, *cycles, static_cast<double>(*cycles) * price});
        } else if (cycles) {
            is_useless = true;
        }
    }
    std::ranges::sort(helpful, {}, &TimedVariant::rank);
    for (const TimedVariant& timed : helpful) {
        if (trial.is_clean_with_same_output(*timed.variant)) {
            return Advice{std::string(kind), timed.variant->message, idea.location,
                          Gain{timed.cycles, before.cycles - timed.cycles}};
        }
    }
    if (idea.hint.empty() || (is_useless && helpful.empty() && !idea.is_partial)) {
        return std::nullopt;
    }
    return Advice{std::string(kind), idea.hint, idea.location};
}

bool is_stopped(const Baseline& baseline) {
    return baseline.execution.monitor != nullptr && baseline.execution.monitor->stop_requested;
}

} // namespace
} // namespace stagesim::sim::advice

std::vector<stagesim::Advice> stagesim::sim::advice::advise(const Baseline& baseline) {
    const Situation situation(baseline);
    std::multimap<std::uint64_t, Advice, std::greater<>> by_gain;
    for (const AdviceKind& kind : advice_table) {
        Ideas ideas = is_stopped(baseline) ? Ideas() : kind.propose(situation);
        ideas.resize(std::min(ideas.size(), most_ideas_of_a_kind));
        for (const Idea& idea : ideas) {
            const auto is_on_line = [&](const auto& entry) {
                return entry.second.location == idea.location;
            };
            if (kind.is_last_resort && std::ranges::any_of(by_gain, is_on_line)) {
                continue;
            }
            std::optional<Advice> verdict = judge(baseline, kind.name, idea);
            if (is_stopped(baseline)) {
                return {};
            }
            if (verdict) {
                const std::uint64_t saved = verdict->gain ? verdict->gain->cycles_saved : 0;
                by_gain.emplace(saved, std::move(*verdict));
            }
        }
    }
    std::vector<Advice> ranked;
    ranked.reserve(by_gain.size());
    for (auto& [saved, item] : by_gain) {
        ranked.push_back(std::move(item));
    }
    return ranked;
}
