#include "tools/cli/report_files.hpp"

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

} // namespace

void ReportFiles::add_flags(flags::FlagGroup& group) {
    for (const ReportFormat& format : report_formats) {
        group.flags.push_back(flags::text_flag(std::string(format.flag), "PATH", std::string(format.help),
                                               paths_[format.flag]));
    }
}

Options ReportFiles::completed(Options options) const {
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
