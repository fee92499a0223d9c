#include "sim/inputs/text.hpp"
#include "sim/report/escaping.hpp"
#include "sim/report/terminal.hpp"
#include "tools/cli/study/sweep_formats.hpp"

#include <fmt/format.h>

namespace stagesim::tools::study {
namespace {

// In pixels.
constexpr double plot_margin = 16;
constexpr double plot_title_height = 44;
constexpr double plot_row_height = 24;
constexpr double plot_bar_height = 16;
constexpr double plot_longest_bar = 380;
constexpr double plot_letter_width = 7.3;
constexpr double plot_text_drop = 12;
// In letters.
constexpr std::size_t plot_longest_label = 70;
constexpr std::size_t plot_longest_outcome = 84;
constexpr std::size_t plot_time_letters = 40;

// The colours stay apart for the colour-blind.
constexpr std::string_view plot_style = R"(<style>
text { font: 12px monospace; fill: #222 }
.title { font: bold 14px sans-serif }
.label { text-anchor: end }
rect.point { fill: #0072b2 }
rect.best { fill: #e69f00 }
rect.failed { fill: #bbb }
text.best { font-weight: bold }
text.failed { fill: #a33d00 }
</style>
)";

std::string svg_text(double x, double y, std::string_view style, std::string_view text, std::size_t letters) {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)"
                       "\n",
                       x, y + plot_text_drop, style,
                       sim::report::markup_text(sim::inputs::trim(sim::report::fitted(text, letters))));
}

/// A bar's class, and the words after its time.
std::pair<std::string_view, std::string_view> bar_look(const Ranking& ranking, std::uint64_t point) {
    if (point == ranking.best) {
        return {"best", " (best)"};
    }
    if (ranking.outvoted.contains(point)) {
        return {"failed", " (other output)"};
    }
    return {"point", ""};
}

} // namespace

std::string sweep_plot(const SweepResults& results, const Ranking& ranking) {
    double slowest = 0;
    std::size_t label_letters = 0;
    for (const auto& [point, measurement] : results.measurements) {
        slowest =
            std::max(slowest, measurement.status == Measurement::Status::clean ? measurement.seconds : 0);
        label_letters = std::max(label_letters, std::min(results.label(point).size(), plot_longest_label));
    }
    const double labels_end = plot_margin + plot_letter_width * static_cast<double>(label_letters);
    const double bars_start = labels_end + plot_letter_width;

    std::string body = svg_text(plot_margin, plot_margin / 2, "title",
                                "Predicted time and main cause: " + results.title, plot_longest_label);
    double y = plot_title_height;
    for (const auto& [point, measurement] : results.measurements) {
        body += svg_text(labels_end, y, "label", results.label(point), plot_longest_label);
        if (measurement.status == Measurement::Status::clean) {
            const double length = plot_longest_bar * measurement.seconds / slowest;
            const auto [style, remark] = bar_look(ranking, point);
            body += fmt::format(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" class="{}"/>)",
                                bars_start, y, length, plot_bar_height, style);
            body += svg_text(bars_start + length + plot_letter_width, y, style,
                             outcome_text(measurement) + std::string(remark), plot_time_letters);
        } else {
            body += svg_text(bars_start, y, "failed", outcome_text(measurement), plot_longest_outcome);
        }
        y += plot_row_height;
    }
    const double width = bars_start + plot_longest_bar + plot_letter_width * plot_time_letters + plot_margin;
    return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
                       R"(viewBox="0 0 {0:.0f} {1:.0f}">)"
                       "\n{2}"
                       R"(<rect width="100%" height="100%" fill="white"/>)"
                       "\n{3}</svg>\n",
                       width, y + plot_margin, plot_style, body);
}

} // namespace stagesim::tools::study
