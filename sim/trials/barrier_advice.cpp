#include "sim/trials/barrier_advice.hpp"

#include "sim/trials/atomic_order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

// A barrier is redundant if the launch is still free of races when the race checker ignores it. Short trials
// on a sample of work-groups choose what to ignore. The whole launch is then checked under that weaker order,
// and if it is clean, that run is the only one needed: it is all the more clean with every barrier.
namespace stagesim::sim::trials {
namespace {

/// Work, as Decoded::weight counts it, after which a trial of the first work-group is taken to be clean.
constexpr std::uint64_t first_trial_work = 200'000;
/// Once trials have taken this much work, the barriers not yet tried are kept.
constexpr std::uint64_t most_trial_work = 50'000'000;
/// Each trial takes as long as the kernel is, so they end after this many too.
constexpr unsigned most_trials = 256;
/// More barriers than this are first tried together.
constexpr std::size_t most_tried_one_by_one = 8;
/// The most attempts to choose barriers. Each adds the work-group that refuted the last choice to the sample.
constexpr unsigned most_rounds = 6;

/// The barrier instructions of one place in the source. A C++ loop or a macro can make several.
struct BarrierSite {
    std::vector<std::uint32_t> instructions;
    std::uint32_t fences = 0;
    bool names_its_fences = false;
};

std::vector<BarrierSite> barrier_sites(const checks::CheckedLaunch& launch) {
    std::vector<BarrierSite> sites;
    std::map<std::uint32_t, std::size_t> site_of_line;
    for (std::uint32_t index = 0; index < launch.instructions.size(); ++index) {
        const isa::Instruction& barrier = *launch.instructions[index];
        if (barrier.opcode != isa::Opcode::barrier || launch.line(index) == 0) {
            continue;
        }
        const auto [entry, is_new] = site_of_line.try_emplace(launch.line_key(index), sites.size());
        if (is_new) {
            const std::string source = launch.location(barrier.location, {}).source;
            sites.push_back(
                {.names_its_fences = !launch.is_cuda() && source.find("barrier()") == std::string::npos});
        }
        BarrierSite& site = sites[entry->second];
        site.instructions.push_back(index);
        site.fences |= barrier.operands[0].is_immediate() ? barrier.operands[0].bits : isa::all_fences;
        site.names_its_fences &= barrier.operands[0].is_immediate();
    }
    return sites;
}

std::string_view fence_name(std::uint32_t fence) {
    return fence == isa::local_fence ? "local" : "global";
}

class BarrierSearch {
public:
    BarrierSearch(Launcher& launcher, machine::Observer* observer)
        : launcher_(launcher), observer_(observer), launch_(launcher.launch()),
          sites_(barrier_sites(launch_)) {}

    checks::Results run() {
        if (sites_.empty()) {
            return launcher_.run({.observer = observer_});
        }
        atomic_order_.emplace(launch_);
        std::vector<std::uint8_t> refuted;
        for (unsigned round = 0; round < most_rounds && choose() && ignored_ != refuted; ++round) {
            checks::Results results = launcher_.run(
                {.observer = observer_, .ignored_fences = ignored_, .stops_at_first_fault = true});
            if (!results.has_errors() && results.finished) {
                add_warnings(results);
                return results;
            }
            // The weaker order makes no difference to a stop request or to a kernel that cannot finish.
            if (!results.has_errors() ||
                (results.faults.size() == 1 && results.faults[0].kind == findings::Kind::deadlock)) {
                return results;
            }
            refuted = ignored_;
            if (std::ranges::count(sample_, results.faults.front().group) == 0) {
                sample_.push_back(results.faults.front().group);
            }
            work_cap_ = most_trial_work;
        }
        return launcher_.run({.observer = observer_});
    }

private:
    bool is_sample_clean() {
        const checks::Results results = launcher_.run({.groups = sample_,
                                                       .ignored_fences = ignored_,
                                                       .stops_at_first_fault = true,
                                                       .work_cap = work_cap_});
        ++trials_;
        work_ += results.work + launch_.instructions.size();
        return !results.has_errors() && !results.interrupted;
    }

    void ignore(std::span<const BarrierSite> sites, std::uint8_t fences) {
        for (const BarrierSite& site : sites) {
            for (const std::uint32_t instruction : site.instructions) {
                ignored_[instruction] = fences;
            }
        }
    }

    /// No fence of these sites is ignored yet.
    bool try_to_ignore(std::span<const BarrierSite> sites, std::uint8_t fences) {
        ignore(sites, fences);
        if (work_ < most_trial_work && trials_ < most_trials && !atomic_order_->is_changed_by(ignored_) &&
            is_sample_clean()) {
            return true;
        }
        ignore(sites, 0);
        return false;
    }

    /// Returns whether any can go. Of two barriers in a row, it is the second that looks needless to a
    /// reader, so the last is tried first.
    bool ignore_needless(std::span<const BarrierSite> sites) {
        if ((sites.size() == 1 || sites.size() > most_tried_one_by_one) &&
            try_to_ignore(sites, isa::all_fences)) {
            return true;
        }
        if (sites.size() == 1) {
            return false;
        }
        const bool has_later = ignore_needless(sites.subspan(sites.size() / 2));
        return ignore_needless(sites.first(sites.size() / 2)) || has_later;
    }

    /// Chooses the barriers and fence flags that the sample can do without. Returns whether there are any.
    bool choose() {
        ignored_.assign(launch_.instructions.size(), 0);
        bool has_chosen = ignore_needless(sites_);
        for (const BarrierSite& site : sites_) {
            if (site.names_its_fences && site.fences == isa::all_fences && dropped_from(site) == 0) {
                has_chosen |= try_to_ignore({&site, 1}, isa::global_fence) ||
                              try_to_ignore({&site, 1}, isa::local_fence);
            }
        }
        return has_chosen;
    }

    std::uint32_t dropped_from(const BarrierSite& site) const { return ignored_[site.instructions.front()]; }

    void add_warnings(checks::Results& results) const {
        const auto was_reached = [&](std::uint32_t instruction) {
            return results.synchronizations.contains(instruction);
        };
        checks::FaultLog log(launch_);
        for (const BarrierSite& site : sites_) {
            const auto reached = std::ranges::find_if(site.instructions, was_reached);
            if (reached != site.instructions.end() && dropped_from(site) != 0) {
                add_warning(log, *reached, dropped_from(site));
            }
        }
        for (checks::Fault& warning : log.sorted()) {
            results.add(std::move(warning));
        }
    }

    void add_warning(checks::FaultLog& log, std::uint32_t barrier, std::uint32_t dropped) const {
        const std::string caveat =
            "That holds for this launch and these inputs; other sizes or data may need it.";
        const std::string line = launch_.line_name(barrier);
        if (dropped == isa::all_fences) {
            log.add(findings::Kind::redundant_barrier, {barrier, "barrier"}, [&] {
                return checks::Description{
                    {{{barrier, "barrier"}}},
                    {},
                    fmt::format("the barrier on {} orders nothing in this launch", line),
                    "There is no race without it, even if all barriers listed here go together. " + caveat};
            });
            return;
        }
        log.add(findings::Kind::redundant_fence_flag, {barrier, "barrier"}, [&] {
            return checks::Description{
                {{{barrier, "barrier"}}},
                {},
                fmt::format("the barrier on {} fences {} memory, where it orders nothing in this launch",
                            line, fence_name(dropped)),
                fmt::format("The {} fence alone is enough. {}", fence_name(isa::all_fences & ~dropped),
                            caveat)};
        });
    }

    Launcher& launcher_;
    machine::Observer* observer_;
    const checks::CheckedLaunch& launch_;
    std::vector<BarrierSite> sites_;
    std::optional<AtomicOrder> atomic_order_;
    std::vector<std::uint8_t> ignored_;
    std::vector<std::uint64_t> sample_{0};
    std::uint64_t work_cap_ = first_trial_work;
    std::uint64_t work_ = 0;
    unsigned trials_ = 0;
};

} // namespace

checks::Results run_with_barrier_advice(Launcher& launcher, machine::Observer* observer) {
    return BarrierSearch(launcher, observer).run();
}

} // namespace stagesim::sim::trials
