#include "sim/report/summary.hpp"
#include "sim/report/text_sections.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>

namespace stagesim::sim {
namespace {

constexpr std::size_t answer_label_width = 12;

void write_headline(Terminal& out, const Report& report) {
    constexpr std::size_t longest_subject = 40;
    std::string subject = report.device.empty() ? report.kernel : report.kernel + " on " + report.device;
    if (subject.size() > longest_subject) {
        out.wrap(subject + ":", Ink::strong);
    } else {
        out.write(subject + ": ", Ink::strong);
    }
    Ink ink = report.checked && report.is_clean() ? Ink::green : Ink::plain;
    if (report.count(Severity::error) > 0) {
        ink = Ink::red;
    }
    out.wrap(verdict(report), ink);
}

void write_time(Terminal& out, const Profile& profile) {
    constexpr double notable_share = 0.25;
    std::string text =
        fmt::format("{} ({})", duration_text(profile.seconds), counted(profile.cycles, "cycle"));
    if (const double share = share_of(profile.overhead_cycles, profile.cycles); share > notable_share) {
        text += fmt::format(", {} of it launch overhead", percent(share));
    }
    out.write(fitted("Time", answer_label_width), Ink::strong).wrap(text);
}

void write_main_cause(Terminal& out, const Profile& profile) {
    const MainCause cause = main_cause(profile);
    out.write(fitted("Main cause", answer_label_width), Ink::strong);
    if (cause.reason) {
        out.wrap(fmt::format("{}: wavefronts wait for {} ({} of the stalls that nothing hid)", cause.name(),
                             awaited(*cause.reason), percent(cause.share)));
    } else {
        out.wrap(
            fmt::format("issue: the schedulers are busy {} of the time, so only fewer instructions would "
                        "help much",
                        percent(cause.share)));
    }
    if (cause.waiting.line == 0) {
        return;
    }
    const bool has_other_line = cause.awaited.line != cause.waiting.line && cause.awaited.line != 0;
    std::string place = place_text(cause.waiting.file, cause.waiting.line);
    if (has_other_line) {
        place += fmt::format(", which waits for line {}", cause.awaited.line);
    }
    out.write(fitted("Look at", answer_label_width), Ink::strong).wrap(place);
    if (has_other_line) {
        quote_line(out, cause.awaited.line, cause.awaited.source);
    }
    quote_line(out, cause.waiting.line, cause.waiting.source);
}

void write_answer(Terminal& out, const Report& report) {
    write_headline(out, report);
    if (report.profile) {
        write_time(out, *report.profile);
        write_main_cause(out, *report.profile);
    } else if (!report.device_refusal.empty()) {
        out.write(fitted("No profile", answer_label_width), Ink::strong).wrap(report.device_refusal);
    } else if (!report.finished && !report.interrupted) {
        out.wrap("The kernel cannot finish, so its results are incomplete and it has no time.");
    }
}

void write_notes(Terminal& out, const Report& report) {
    std::vector<std::string> notes = report.notes;
    if (report.checked && report.is_clean()) {
        notes.push_back(
            fmt::format("The verdict holds for this launch ({} work-items in groups of {}) and these "
                        "inputs. Others may take paths that were not checked.",
                        extent_text(report.launch.global), extent_text(report.launch.local)));
    } else if (!report.checked) {
        notes.emplace_back("A profile does not look for races: 'stagesim run' does both.");
    }
    for (const std::string& note : notes) {
        out.write("note: ", Ink::cyan).wrap(note);
    }
}

} // namespace

void quote_line(Terminal& out, unsigned line, std::string_view source, std::string_view role) {
    source.remove_prefix(std::min(source.find_first_not_of(" \t"), source.size()));
    out.write(fmt::format("  {:<6}", role), Ink::cyan).write(fmt::format("{:>5} | ", line), Ink::faint);
    out.write(source).end_line();
}

std::string place_text(const std::string& file, unsigned line) {
    return line == 0 ? file : fmt::format("{}:{}", file, line);
}

} // namespace stagesim::sim

std::string stagesim::to_text(const Report& report, const TextOptions& options) {
    sim::Terminal out(options.uses_colour);
    sim::write_answer(out, report);
    sim::write_findings(out, report, options);
    if (report.profile) {
        sim::write_advice(out, report);
        sim::write_figures(out, report);
        sim::write_listing(out, *report.profile, options);
    }
    out.gap();
    sim::write_notes(out, report);
    return out.text().ends_with("\n\n") ? out.text().substr(0, out.text().size() - 1) : out.text();
}
