#include "sim/report/scope.hpp"

#include "sim/report/wording.hpp"

#include <fmt/format.h>

#include <span>

namespace stagesim::sim::report {
namespace {

/// "lines 3 to 5 and 9". Lines without code do not end a stretch.
std::string stretches_text(const std::map<unsigned, Coverage::Line>& lines) {
    constexpr std::size_t most_stretches = 12;
    std::vector<std::pair<unsigned, unsigned>> stretches;
    bool is_open = false;
    for (const auto& [number, line] : lines) {
        if (!line.is_reached && !is_open) {
            stretches.emplace_back(number, number);
        } else if (!line.is_reached) {
            stretches.back().second = number;
        }
        is_open = !line.is_reached;
    }
    std::vector<std::string> parts;
    for (const auto& [first, last] : std::span(stretches).first(std::min(stretches.size(), most_stretches))) {
        parts.push_back(first == last ? std::to_string(first) : fmt::format("{} to {}", first, last));
    }
    if (stretches.size() > most_stretches) {
        parts.emplace_back("more");
    }
    const bool is_one = stretches.size() == 1 && stretches[0].first == stretches[0].second;
    return parts.empty() ? "" : fmt::format("line{} {}", is_one ? "" : "s", listed(parts));
}

std::string unreached_text(const Report& report, const std::string& file) {
    const std::string lines = stretches_text(report.coverage.files.at(file));
    std::vector<std::string> barriers;
    for (const unsigned line : report.coverage.unreached_barriers(file)) {
        barriers.push_back(std::to_string(line));
    }
    const std::string plural = barriers.size() == 1 ? "" : "s";
    const std::string of_barriers =
        barriers.empty() ? "" : fmt::format("the barrier{0} on line{0} {1}", plural, listed(barriers));
    const std::string both = lines + (lines.empty() || barriers.empty() ? "" : ", nor ") + of_barriers;
    if (both.empty()) {
        return {};
    }
    return fmt::format("No {} reached {}{}. The verdict says nothing of that code.",
                       report.is_cuda ? "thread" : "work-item", both,
                       report.coverage.files.size() == 1 ? "" : " of " + file);
}

std::string holds_text(const Report& report) {
    const std::string launches =
        has_several_launches(report)
            ? "these launches"
            : fmt::format("this launch ({})", launch_text(report.launch, report.is_cuda));
    if (report.holds_for_all_data) {
        return fmt::format(
            "The verdict holds for {}, whatever the buffers hold. Other sizes were not checked.", launches);
    }
    if (const std::optional<DataDependence>& dependence = report.data_dependence) {
        const std::string& file = dependence->location.file;
        return fmt::format("The verdict holds for {} and these inputs alone: on line {}{}, {}.", launches,
                           dependence->location.line, file == report.file ? "" : " of " + file,
                           dependence->message);
    }
    return fmt::format("The verdict holds for {} and these inputs alone.", launches);
}

std::string outcome_text(const Verification& verification) {
    const std::string launches = counted(verification.launches, "launch");
    switch (verification.outcome) {
    case Verification::Outcome::proved:
        return fmt::format("proved for {}{}", verification.launches == 1 ? "" : "all ", launches);
    case Verification::Outcome::refuted: {
        const std::string& values = verification.counterexample->values;
        return values.empty() ? "refuted" : "refuted with " + values;
    }
    case Verification::Outcome::unrefuted:
        break;
    }
    const bool is_countless = verification.launches == std::numeric_limits<std::uint64_t>::max();
    return fmt::format("unrefuted after {} of {}", counted(verification.runs, "run"),
                       verification.launches_run == verification.launches
                           ? launches
                           : fmt::format("{} out of {}{}", grouped(verification.launches_run),
                                         is_countless ? "over " : "", launches));
}

} // namespace

std::vector<ScopeRow> verification_rows(const Verification& verification) {
    std::vector<ScopeRow> rows{{"Outcome", outcome_text(verification)}, {"Range", verification.range}};
    if (const Shard& shard = verification.shard; shard.count > 1) {
        rows.back().text += fmt::format("; only shard {} of {}", shard.first + 1, shard.count);
    }
    if (verification.outcome == Verification::Outcome::unrefuted && !verification.reason.empty()) {
        rows.push_back({"No proof", verification.reason});
    }
    return rows;
}

std::vector<std::string> scope_notes(const Report& report) {
    std::vector<std::string> notes;
    if (!report.checked || !report.is_clean()) {
        return notes;
    }
    for (const auto& [file, lines] : report.coverage.files) {
        if (std::string text = unreached_text(report, file); !text.empty()) {
            notes.push_back(std::move(text));
        }
    }
    if (!report.verification) {
        notes.push_back(holds_text(report));
    }
    return notes;
}

} // namespace stagesim::sim::report

const char* stagesim::name_of(Verification::Outcome outcome) {
    constexpr std::array names{"proved", "refuted", "unrefuted"};
    return names[static_cast<unsigned>(outcome)];
}
