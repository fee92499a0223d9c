#include "isa/program/setting_names.hpp"
#include "sim/findings/kind.hpp"
#include "sim/report/figures.hpp"
#include "sim/report/scope.hpp"
#include "sim/report/text_sections.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>

namespace stagesim::sim::report {
namespace {

constexpr std::size_t row_label_width = 12;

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
    out.wrap(verdict(report, condition_of_verdict(report)), ink);
}

void write_row(Terminal& out, std::string_view label, std::string_view text) {
    out.write(fitted(label, row_label_width), Ink::strong).wrap(text);
}

void write_time(Terminal& out, const Profile& profile) {
    constexpr double notable_share = 0.25;
    std::string text =
        fmt::format("{} ({})", duration_text(profile.seconds), counted(profile.cycles, "cycle"));
    if (const double share = share_of(profile.overhead_cycles, profile.cycles); share > notable_share) {
        text += fmt::format(", {} of it launch overhead", percent(share));
    }
    write_row(out, "Time", text);
    write_row(out, "Likely", range_text(profile));
}

std::string idle_time_text(Stall reason, double share) {
    return fmt::format("{}, {} of the idle time: wavefronts wait for {}", name_of(reason), percent(share),
                       awaited(reason));
}

void write_main_cause(Terminal& out, const MainCause& cause) {
    write_row(out, "Main cause",
              cause.reason ? idle_time_text(*cause.reason, cause.share)
                           : fmt::format("issue: the schedulers are busy {} of the time, so only fewer "
                                         "instructions would help much",
                                         percent(cause.share)));
}

void write_leads(Terminal& out, const Profile& profile, const MainCause& cause) {
    if (cause.runner_up) {
        write_row(out, "Next cause", idle_time_text(*cause.runner_up, cause.runner_up_share));
    }
    if (const std::string text = bottleneck(profile); !text.empty()) {
        write_row(out, "Bottleneck", text);
    }
    if (cause.waiting.line == 0) {
        return;
    }
    const bool has_other_line = cause.awaited.line != cause.waiting.line && cause.awaited.line != 0;
    std::string place = place_text(cause.waiting.file, cause.waiting.line);
    if (has_other_line) {
        place += fmt::format(", which waits for line {}", cause.awaited.line);
    }
    write_row(out, "Look at", place);
    if (has_other_line) {
        quote_line(out, cause.awaited.line, cause.awaited.source);
    }
    quote_line(out, cause.waiting.line, cause.waiting.source);
}

void write_launches(Terminal& out, const Report& report) {
    for (const LaunchSummary& summary : report.launches) {
        write_row(out, &summary == report.launches.data() ? "Kernels" : "",
                  summary.kernel + ": " + launches_text(summary, report));
    }
}

void write_answer(Terminal& out, const Report& report, bool is_brief) {
    if (!report.program_ending.empty()) {
        write_row(out, "Program", report.program_ending);
    }
    if (has_several_launches(report)) {
        write_launches(out, report);
    }
    if (report.profile) {
        write_time(out, *report.profile);
        const MainCause cause = main_cause(*report.profile);
        write_main_cause(out, cause);
        if (!is_brief) {
            write_leads(out, *report.profile, cause);
        } else if (report.profile->acks.executed() > 0) {
            // A brief report leaves out the figures, among which this row stands otherwise.
            write_row(out, "Acks", acks_text(report.profile->acks));
        }
    } else if (!report.device_refusal.empty()) {
        write_row(out, "No profile", report.device_refusal);
    } else if (!report.passed_limit.empty()) {
        write_row(out, "Stopped", report.passed_limit);
    } else if (!report.finished && !report.interrupted && report.program_ending.empty()) {
        out.wrap("The kernel cannot finish, so its results are incomplete and it has no time.");
    }
}

void write_details(Terminal& out, const Report& report, const TextOptions& options) {
    out.gap();
    for (const Figure& figure : launch_figures(report)) {
        write_row(out, figure.label, figure.text);
    }
    write_listing(out, *report.profile, options);
}

/// Whether the kernel has an error other than a budget. Its faults then matter more than its timing.
bool is_faulty(const Report& report) {
    return std::ranges::any_of(report.findings, [](const Finding& finding) {
        return finding.severity == Severity::error &&
               findings::kind_of(finding) != findings::Kind::over_budget;
    });
}

void write_verification(Terminal& out, const Verification& verification) {
    for (const ScopeRow& row : verification_rows(verification)) {
        write_row(out, row.label, row.text);
    }
}

void write_notes(Terminal& out, const Report& report) {
    std::vector<std::string> notes = report.notes;
    std::ranges::move(scope_notes(report), std::back_inserter(notes));
    if (!report.checked && !report.verification) {
        notes.push_back(fmt::format("A profile does not look for races: {} does both.",
                                    isa::name_of(isa::Setting::run_task)));
    }
    for (const std::string& note : notes) {
        out.write("note: ", Ink::cyan).wrap(note);
    }
}

} // namespace

void quote_line(Terminal& out, unsigned line, std::string_view source, std::string_view role) {
    // Long enough for any hand-written line; generated lines are cut short.
    constexpr std::size_t longest_quote = 160;
    source.remove_prefix(std::min(source.find_first_not_of(" \t"), source.size()));
    out.write(fmt::format("  {:<6}", role), Ink::cyan).write(fmt::format("{:>5} | ", line), Ink::faint);
    const std::string shown = fitted(source, longest_quote);
    out.wrap(shown.substr(0, shown.find_last_not_of(' ') + 1));
}

std::string verification_text(const Verification& verification, bool uses_colour) {
    Terminal out(uses_colour);
    write_verification(out, verification);
    if (!verification.counterexample) {
        return out.text();
    }
    const Counterexample& example = *verification.counterexample;
    std::vector<std::string> arguments;
    arguments.reserve(example.arguments.size());
    for (const auto& [name, text] : example.arguments) {
        arguments.push_back(fmt::format("{}={}", name, text));
    }
    write_row(out, "Reproduce", example.command.empty() ? listed(arguments) : "with this command:");
    // A command stays on one line, so that it can be copied.
    return out.text() + printable(example.command) + (example.command.empty() ? "" : "\n");
}

std::string place_text(const std::string& file, unsigned line) {
    return line == 0 ? file : fmt::format("{}:{}", file, line);
}

} // namespace stagesim::sim::report

std::string stagesim::to_text(const Report& report, const TextOptions& options) {
    using namespace sim::report;
    Terminal out(options.uses_colour);
    if (has_no_launch(report)) {
        out.wrap(verdict(report));
        return out.text();
    }
    write_headline(out, report);
    const bool has_errors = is_faulty(report);
    const bool is_brief = has_errors && !options.is_full;
    if (has_errors) {
        write_findings(out, report, options);
        out.gap();
        write_answer(out, report, is_brief);
        write_advice(out, report);
    } else {
        if (report.verification) {
            write_verification(out, *report.verification);
        }
        write_answer(out, report, is_brief);
        write_advice(out, report);
        write_findings(out, report, options);
    }
    if (report.profile && is_brief) {
        out.wrap(
            fmt::format("{} adds the stalls of each instruction.", isa::name_of(isa::Setting::full_text)),
            Ink::faint);
    } else if (report.profile) {
        write_details(out, report, options);
    }
    out.gap();
    write_notes(out, report);
    if (report.verification && has_errors) {
        out.gap();
        return out.text() + verification_text(*report.verification, options.uses_colour);
    }
    return out.text().ends_with("\n\n") ? out.text().substr(0, out.text().size() - 1) : out.text();
}
