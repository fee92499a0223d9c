#include "sim/report/terminal.hpp"
#include "sim/report/wording.hpp"
#include "tools/cli/study/sweep_formats.hpp"

#include <fmt/format.h>

namespace stagesim::tools::study {
namespace {

/// What the figures leave of a line.
constexpr std::size_t room_for_axes = 36;

std::string figure_columns(std::string_view time, std::string_view cycles, std::string_view ratio,
                           std::string_view cause) {
    return fmt::format("{:>8}{:>8}{:>9}  {}", time, cycles, ratio, cause);
}

/// Empty if the axes do not fit side by side.
std::vector<std::size_t> axis_widths(const std::vector<Axis>& axes) {
    constexpr std::size_t gap = 2;
    std::vector<std::size_t> widths;
    std::size_t total = 0;
    for (const Axis& axis : axes) {
        widths.push_back(
            gap + std::max(axis.name.size(), std::ranges::max(axis.values, {}, &std::string::size).size()));
        total += widths.back();
    }
    return total <= room_for_axes ? widths : std::vector<std::size_t>();
}

std::string axis_columns(const std::vector<std::string>& cells, const std::vector<std::size_t>& widths) {
    std::string text;
    for (std::size_t axis = 0; axis < widths.size(); ++axis) {
        text += sim::report::fitted(cells[axis], widths[axis]);
    }
    return text;
}

void write_best(sim::report::Terminal& out, const SweepResults& results, const Ranking& ranking) {
    const std::optional<std::uint64_t>& best = ranking.best;
    if (results.measurements.size() < results.points()) {
        out.wrap(fmt::format("Partial: {} of {}.", results.measurements.size(),
                             sim::report::counted(results.points(), "point")),
                 sim::report::Ink::yellow);
    }
    if (best) {
        out.write("Best: ", sim::report::Ink::strong);
        const Measurement& measurement = results.measurements.at(*best);
        out.wrap(fmt::format("{}, {}{}.", results.label(*best),
                             sim::report::duration_text(measurement.seconds),
                             measurement.range ? ", likely " + range_text(measurement) : ""));
        if (!ranking.tied.empty()) {
            out.write("Tied: ", sim::report::Ink::strong)
                .wrap(fmt::format("{} marked =, too close for the model to tell from the best.",
                                  sim::report::counted(ranking.tied.size(), "point")));
        }
    } else if (!ranking.outvoted.empty()) {
        out.wrap("No point is best: none without errors has the output that most have.",
                 sim::report::Ink::red);
    } else if (!results.measurements.empty()) {
        out.wrap("No point ran without errors.", sim::report::Ink::red);
    }
    out.gap();
}

void write_acks(sim::report::Terminal& out, const SweepResults& results) {
    std::uint64_t most = 0;
    for (const auto& [point, measurement] : results.measurements) {
        most = std::max(most, measurement.acks);
    }
    if (most > 0) {
        out.gap();
        out.write("Acks: ", sim::report::Ink::strong)
            .wrap(fmt::format(
                "up to {} in a launch; --csv has each point's count. A wait_ack holds a wavefront "
                "until its writes have arrived, since a later read could overtake them.",
                sim::report::grouped(most)));
    }
}

} // namespace

std::string outcome_text(const Measurement& measurement) {
    if (measurement.status != Measurement::Status::clean) {
        return "failed: " + measurement.reason;
    }
    return fmt::format("{}, {}", sim::report::duration_text(measurement.seconds), measurement.main_cause);
}

std::string sweep_table(const SweepResults& results, const Ranking& ranking, bool uses_colour) {
    sim::report::Terminal out(uses_colour);
    const std::optional<std::uint64_t> best = ranking.best;
    write_best(out, results, ranking);

    const std::vector<std::size_t> widths = axis_widths(results.axes);
    std::vector<std::string> names(results.axes.size());
    std::ranges::transform(results.axes, names.begin(), &Axis::name);
    out.write("  " + axis_columns(names, widths) + figure_columns("time", "cycles", "to best", "main cause"),
              sim::report::Ink::strong);
    out.end_line();
    for (const auto& [point, measurement] : results.measurements) {
        const sim::report::Ink ink = point == best ? sim::report::Ink::green : sim::report::Ink::plain;
        const std::string_view mark = ranking.tied.contains(point) ? "= " : "  ";
        out.write(point == best ? "* " : mark, ink);
        if (widths.empty()) {
            out.wrap(results.label(point), ink);
            out.write("  ");
        }
        out.write(axis_columns(results.values_at(point), widths), ink);
        if (measurement.status != Measurement::Status::clean) {
            out.wrap(outcome_text(measurement), sim::report::Ink::red);
            continue;
        }
        const std::string ratio =
            best ? fmt::format("{:.2f}x", measurement.seconds / results.measurements.at(*best).seconds) : "-";
        out.write(figure_columns(sim::report::duration_text(measurement.seconds),
                                 sim::report::compact(measurement.cycles), ratio,
                                 measurement.main_cause + (ranking.outvoted.contains(point) ? " !" : "")),
                  ink);
        out.end_line();
    }
    write_acks(out, results);
    if (!ranking.outvoted.empty()) {
        out.gap();
        out.wrap("! marks an output that is not the most common one. Such a point may be wrong, so it cannot "
                 "be best. If the outputs are meant to differ, add --any-output.",
                 sim::report::Ink::yellow);
    }
    return out.text();
}

} // namespace stagesim::tools::study
