#include "isa/program/setting_names.hpp"
#include "sim/findings/kind.hpp"
#include "sim/inputs/launch_sizes.hpp"
#include "sim/report/wording.hpp"
#include "sim/session/policy.hpp"
#include "sim/verification/content_search.hpp"
#include "sim/verification/shrink.hpp"
#include "sim/verification/summary.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

// Runs each launch of the range once, its edges first. If no launch depends on its data, that is the proof.
// If one does, other contents are searched too.
namespace stagesim::sim::verification {
namespace {

std::uint64_t hash_of(const Question& question) {
    std::string text =
        fmt::format("{} {} {}", question.range.text(), question.options.device, question.verify.tolerance);
    for (const Kernel& kernel : {question.kernel, question.verify.reference.value_or(question.kernel)}) {
        text += fmt::format("{} {}", kernel.name(), kernel.program().build);
        for (const isa::SourceFile& file : kernel.program().files) {
            text += file.text;
        }
    }
    for (const auto& [name, argument] : question.arguments) {
        const auto* const value = std::get_if<std::string>(&argument.value());
        text += fmt::format(" {}={}", name, value != nullptr ? *value : "");
    }
    for (const auto& [flag, size] : inputs::size_flags) {
        text += fmt::format(" {}", question.verify.sizes.*size);
    }
    return std::hash<std::string>()(text);
}

class Verifier {
public:
    explicit Verifier(const Question& question)
        : question_(question), range_(question.range), shard_(question.verify.shard), trials_(question),
          edges_(range_, question.kernel.program(), first_group_size()) {
        trials_.wants_advice = [this] {
            return question_.options.advises && summary_.wants_advice();
        };
        verification_ = {.range = range_.text(),
                         .launches = range_.size() / shard_.count +
                                     (shard_.first < range_.size() % shard_.count ? 1 : 0),
                         .shard = shard_,
                         .question = hash_of(question)};
    }

    Report run() {
        if (verification_.launches == 0) {
            throw Error(fmt::format("the range has {}, and none is left for shard {} of {}: use fewer shards",
                                    report::counted(range_.size(), "launch"), shard_.first + 1,
                                    shard_.count));
        }
        if (run_edges()) {
            run_other_points();
        }
        if (!failing_ && !trials_.is_stopped() && !sites_.empty() && wants_other_contents()) {
            const auto take_finished = [this](const Trial& trial, TrialResult& result) {
                unfinished_ += result.refusal.empty() ? 0 : 1;
                return !result.refusal.empty() || take(trial, result);
            };
            const std::span edges = std::span(sites_).first(std::max<std::size_t>(edge_sites_, 1));
            ContentSearch(question_, trials_, edges).run(take_finished, sites_);
        }
        Report report = failing_ ? refutation() : conclusion();
        verification_.runs = trials_.runs;
        report.verification = std::move(verification_);
        session::apply_policy(report, question_.options);
        session::note_unused_suppressions(report, question_.options);
        return report;
    }

private:
    std::string with_values(const Point& point, std::string_view problem) const {
        return point.empty() ? std::string(problem)
                             : fmt::format("with {}: {}", range_.values_text(point), problem);
    }

    Extent first_group_size() const {
        const Point first(range_.axes().size());
        const isa::Program& program = question_.kernel.program();
        const std::optional<Launch>& given = question_.options.launch;
        try {
            return inputs::choose_launch(range_.at(first).sizes, program,
                                         given ? given : program.default_launch)
                .local;
        } catch (const Error& error) {
            throw Error(with_values(first, error.what()));
        }
    }

    bool is_in_shard(const Point& point) const {
        return range_.index_of(point) % shard_.count == shard_.first;
    }
    Trial trial_at(Point point) const {
        return {.point = std::move(point), .schedule = question_.options.schedule};
    }

    bool wants_other_contents() const {
        return dependence_ || (question_.verify.reference && has_free_buffers_);
    }

    /// Returns whether to go on.
    bool take(const Trial& trial, TrialResult& result) {
        if (result.has_failed()) {
            failing_ = trial;
            return false;
        }
        if (!dependence_) {
            dependence_ = result.report.data_dependence;
        }
        summary_.add(std::move(result.report), range_.values_text(trial.point), trial.advises);
        return true;
    }

    bool take_launch(const Trial& trial, TrialResult& result) {
        if (!result.refusal.empty()) {
            throw Error(with_values(trial.point, result.refusal));
        }
        ++verification_.launches_run;
        return take(trial, result);
    }

    /// Half of the work is kept for other contents, once it is clear that those matter.
    bool leaves_enough_work() const {
        return !wants_other_contents() || trials_.work < question_.verify.work_limit / 2;
    }

    bool run_edges() {
        std::vector<Trial> edges;
        for (Point& point : edges_.points()) {
            if (is_in_shard(point)) {
                visited_.insert(point);
                edges.push_back(trial_at(std::move(point)));
            }
        }
        has_free_buffers_ = !range_.at(Point(range_.axes().size())).free_buffers.empty();
        const auto take_edge = [&](const Trial& trial, TrialResult& result) {
            sites_.push_back({trial.point, result.work});
            ++edge_sites_;
            return take_launch(trial, result) && leaves_enough_work();
        };
        return trials_.run(edges, take_edge, question_.verify.work_limit);
    }

    void run_other_points() {
        // Edges are small launches, so a range that their work would just fill is out of reach.
        const std::uint64_t each = trials_.work / std::max<std::uint64_t>(trials_.runs, 1) + 1;
        const bool may_fit = verification_.launches <= question_.verify.work_limit / each;
        std::uint64_t number = 0;
        std::mt19937_64 engine(shard_.first);
        const auto in_turn = [&]() -> std::optional<Trial> {
            while (number < verification_.launches) {
                if (Point point = range_.point_at(shard_.first + number++ * shard_.count);
                    !visited_.contains(point)) {
                    return trial_at(std::move(point));
                }
            }
            return std::nullopt;
        };
        const auto at_random = [&]() -> std::optional<Trial> {
            constexpr std::uint64_t most_draws = 1000;
            for (std::uint64_t draw = 0; draw < most_draws * shard_.count; ++draw) {
                if (Point point = random_point(range_, engine);
                    is_in_shard(point) && visited_.insert(point).second) {
                    return trial_at(std::move(point));
                }
            }
            return in_turn();
        };
        const auto take_point = [&](const Trial& trial, TrialResult& result) {
            if (constexpr std::size_t most_sites = 4096; sites_.size() < most_sites) {
                sites_.push_back({trial.point, result.work});
            }
            return take_launch(trial, result) && leaves_enough_work();
        };
        trials_.run(may_fit ? Trials::Source(in_turn) : at_random, take_point, question_.verify.work_limit);
    }

    Report refutation() {
        trials_.wants_advice = nullptr;
        Trial smallest = shrink(*failing_, question_, edges_, trials_);
        // The command that reproduces it has the usual limit.
        smallest.instruction_limit.reset();
        smallest.advises = question_.options.advises;
        TrialResult result =
            trials_.runner().run(smallest, question_.options.threads, question_.options.inspects);
        if (!result.refusal.empty()) {
            throw Error(with_values(smallest.point, result.refusal));
        }
        if (result.has_failed()) {
            verification_.outcome = Verification::Outcome::refuted;
        }
        verification_.counterexample = trials_.runner().describe(smallest);
        return std::move(result.report);
    }

    /// Empty if the range is proved.
    std::string reason_against_proof(const Report& report) const {
        const auto is_error = [](const Finding& finding) {
            return finding.severity == Severity::error;
        };
        std::vector<std::string> reasons;
        if (dependence_) {
            reasons.push_back(
                fmt::format("on line {}, {}", dependence_->location.line, dependence_->message));
        } else if (wants_other_contents()) {
            reasons.emplace_back("outputs can be compared only for the contents that were tried");
        }
        if (std::ranges::any_of(report.suppressed, is_error)) {
            reasons.emplace_back("errors were suppressed");
        }
        if (trials_.is_stopped()) {
            reasons.emplace_back("the search was interrupted");
        } else if (verification_.launches_run < verification_.launches) {
            reasons.push_back(fmt::format("not every launch was run: raise {}, or narrow the range",
                                          isa::name_of(isa::Setting::work_limit)));
        }
        return fmt::format("{}", fmt::join(reasons, "; "));
    }

    Report conclusion() {
        Report report = summary_.report();
        report.kernel = question_.kernel.name();
        report.interrupted = trials_.is_stopped();
        report.finished = !report.interrupted;
        verification_.reason = reason_against_proof(report);
        if (verification_.reason.empty()) {
            verification_.outcome = Verification::Outcome::proved;
        }
        if (unfinished_ != 0) {
            report.notes.push_back(
                fmt::format("{} did not come to an end with the contents that were tried, and "
                            "showed nothing. Bounds such as any:N:0..9 keep loops short.",
                            report::counted(unfinished_, "run")));
        }
        return report;
    }

    const Question& question_;
    const Range& range_;
    const Shard shard_;
    Trials trials_;
    const Edges edges_;
    Summary summary_;
    Verification verification_;
    std::set<Point> visited_;
    /// Those at the edges come first.
    std::vector<Site> sites_;
    std::size_t edge_sites_ = 0;
    bool has_free_buffers_ = false;
    std::optional<DataDependence> dependence_;
    std::optional<Trial> failing_;
    std::uint64_t unfinished_ = 0;
};

} // namespace
} // namespace stagesim::sim::verification

stagesim::Report stagesim::verify(const Kernel& kernel, const Arguments& arguments,
                                  const VerifyOptions& range, const Options& options) {
    if (range.shard.first >= range.shard.count || range.work_limit == 0 || !(range.tolerance >= 0)) {
        throw Error(
            "verify needs a shard below the count of shards, some work, and a tolerance of 0 or more");
    }
    if (sim::session::has_budget(options.budgets)) {
        throw Error("a budget needs a profile: use 'run' or 'profile' in place of 'verify'");
    }
    const bool is_cuda = kernel.program().compute_capability != 0;
    const std::optional<unsigned> target = is_cuda ? sim::session::cuda_target(options) : std::nullopt;
    const sim::verification::Question question{target ? kernel.compiled_for(*target) : kernel, arguments,
                                               range, options};
    return sim::verification::Verifier(question).run();
}
