#include "tools/cli/report_files.hpp"

#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

namespace stagesim::tools::cli {
namespace {

struct ReportFormat {
    std::string_view flag;
    std::string_view help;
    std::string (*render)(const Report&);
    bool needs_inspection = false;
    bool shows_all_advice = false;
};

constexpr std::array report_formats{
    ReportFormat{"--json", "The report as JSON; - is standard output", to_json},
    ReportFormat{"--sarif", "The findings as SARIF, for code scanning", to_sarif},
    ReportFormat{"--html", "One page that shows it all, and works offline", to_html, true, true},
    ReportFormat{"--trace", "The timeline in Chrome's format, for Perfetto", to_trace, true},
};

Position parse_position(std::string_view text) {
    const std::vector<std::string_view> parts = sim::inputs::split(text, ',');
    Position position{};
    if (parts.size() > position.size()) {
        throw Error("a work-group has at most three coordinates: write it like 5 or 2,1");
    }
    std::ranges::transform(parts, position.begin(),
                           [](std::string_view part) { return sim::inputs::parse_count(part); });
    return position;
}

} // namespace

void ReportFiles::add_flags(flags::FlagGroup& group) {
    for (const ReportFormat& format : report_formats) {
        group.flags.push_back(flags::text_flag(std::string(format.flag), "PATH", std::string(format.help),
                                               paths_[format.flag]));
    }
    group.flags.push_back({"--group", "X[,Y[,Z]]", "The work-group that the page steps through",
                           [this](const std::string& text) {
                               group_ = parse_position(text);
                           }});
}

bool ReportFiles::is_wanted() const {
    return std::ranges::any_of(paths_, [](const auto& entry) { return !entry.second.empty(); });
}

Options ReportFiles::completed(Options options) const {
    options.inspected_group = group_;
    for (const ReportFormat& format : report_formats) {
        if (!paths_.at(format.flag).empty()) {
            options.inspects |= format.needs_inspection;
            options.advises_large_launches |= format.shows_all_advice;
        }
    }
    return options;
}

void ReportFiles::add_to(console::OutputFiles& files, const Report& report) const {
    for (const ReportFormat& format : report_formats) {
        files.add_text(paths_.at(format.flag), [&format, &report] { return format.render(report); });
    }
}

} // namespace stagesim::tools::cli
