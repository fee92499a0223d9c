#include "sim/report/terminal.hpp"
#include "sim/report/wording.hpp"
#include "tools/cli/report_files.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/teaching.hpp"
#include "tools/lab/answers/judge.hpp"
#include "tools/lab/student/student_folder.hpp"
#include "tools/support/console/console.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <sstream>
#include <thread>
#include <utility>

namespace stagesim::tools::cli {
namespace {

using course::Lab;
using student::StudentFolder;

struct LabSettings {
    std::string name;
    bool shows_report = false;
    bool is_full = false;
    ReportFiles report_files;
    std::string extension;
};

flags::Flag language_flag(std::string& extension) {
    return {"--language", "NAME", "The starter's language: dsl, opencl or cuda",
            [&extension](const std::string& name) {
                extension = course::find_language(name).extension;
            }};
}

void say(const std::string& text) {
    sim::report::Terminal out(false);
    out.wrap(text);
    console::print(out.text());
}

int list_labs(const LabSettings& /*settings*/) {
    constexpr std::size_t name_columns = 24;
    constexpr std::size_t title_columns = 36;
    const student::StudentFolder folder;
    sim::report::Terminal out(console::uses_colour());
    std::size_t passed = 0;
    for (const course::Lab& lab : folder.labs()) {
        const course::LabProgress last = folder.progress(lab);
        out.write(sim::report::fitted(lab.name, name_columns) + " ", sim::report::Ink::strong);
        out.write(sim::report::fitted(lab.rubric.title, title_columns) + " ");
        if (last.digest != folder.digest(lab)) {
            out.wrap(last.digest.empty() ? "not checked" : "edited", sim::report::Ink::faint);
        } else if (last.passed) {
            out.wrap("passed", sim::report::Ink::green);
            ++passed;
        } else {
            out.wrap(fmt::format("{:g} of {:g} marks", last.marks, lab.rubric.most_marks()),
                     sim::report::Ink::yellow);
        }
    }
    out.gap();
    const course::Lab* const next = folder.next();
    out.wrap(
        fmt::format("Passed: {} of {}.{}", passed, folder.labs().size(),
                    next == nullptr ? "" : fmt::format(" Next: {}/{}", next->name, course::handout_name)));
    console::print(out.text());
    return flags::status_clean;
}

/// Only its first lines, so that the verdict stays in sight.
void show_printed(const std::string& printed) {
    constexpr std::size_t most_lines = 40;
    std::istringstream lines(sim::report::printable(printed));
    std::string text;
    std::size_t count = 0;
    for (std::string line; std::getline(lines, line);) {
        text += count++ < most_lines ? line + "\n" : "";
    }
    if (count > most_lines) {
        text +=
            fmt::format("... and {} more. 'stagesim lab check --report' shows all.\n", count - most_lines);
    }
    console::print(count == 0 ? "" : fmt::format("It printed:\n{}\n", text));
}

int show_verdict(const student::StudentFolder& folder, const course::Lab& lab, bool shows_printed = true) {
    const answers::Verdict verdict = folder.check(lab);
    show_printed(shows_printed ? verdict.printed : "");
    console::print(verdict_text(verdict, console::uses_colour()) + "\n");
    if (!verdict.passes()) {
        say(fmt::format("Read {}/{} and edit {}.\nFor a hint: stagesim lab hint {}", lab.name,
                        course::handout_name, folder.answer(lab).filename().string(), lab.name));
        if (verdict.refusal.empty() && !lab.rubric.program_arguments) {
            say(fmt::format("To step through it: stagesim lab check {} --html steps.html", lab.name));
        }
        return verdict.refusal.empty() ? flags::status_errors_found : flags::status_cannot_run;
    }
    if (!lab.rubric.prediction.empty()) {
        say("The answer to \"Predict\": " + lab.rubric.prediction);
        console::print("\n");
    }
    const course::Lab* const next = folder.next();
    say(next == nullptr ? "That was the last: every lab has passed."
                        : fmt::format("Next: {}/{}", next->name, course::handout_name));
    return flags::status_clean;
}

int check_lab(const LabSettings& settings) {
    const student::StudentFolder folder;
    const course::Lab& lab = folder.choose(settings.name);
    const bool shows_report = settings.shows_report || settings.is_full;
    if (shows_report || settings.report_files.is_wanted()) {
        Report report;
        console::OutputFiles files;
        settings.report_files.add_to(files, report);
        Options options = answers::lab_options(lab.rubric);
        options.advises = true;
        report = answers::Judge(lab).report(folder.answer(lab), settings.report_files.completed(options));
        files.commit();
        if (files.takes_standard_output()) {
            return folder.check(lab).passes() ? flags::status_clean : flags::status_errors_found;
        }
        if (shows_report) {
            console::print(sim::report::printable(report.printed) +
                           to_text(report, {console::uses_colour(), settings.is_full}) + "\n");
        }
    }
    return show_verdict(folder, lab, !shows_report);
}

void show_verdict_afresh(const student::StudentFolder& folder, const course::Lab& lab) {
    constexpr std::string_view clear_screen = "\x1b[H\x1b[2J";
    console::print(console::uses_colour() ? clear_screen : "\n");
    try {
        show_verdict(folder, lab);
    } catch (const Error& error) {
        say(error.what());
    }
    say("Watching: save a kernel to check it. Ctrl-C stops.");
}

/// It compares contents, since editors save by renaming, and shared folders send no file events.
[[noreturn]] int watch_labs(const LabSettings& settings) {
    constexpr std::chrono::milliseconds interval{100};
    const student::StudentFolder folder;
    std::map<std::string, std::string> last_marked;
    for (const course::Lab& lab : folder.labs()) {
        last_marked[lab.name] = folder.digest(lab);
    }
    std::map<std::string, std::string> last_seen = last_marked;
    const course::Lab& first = folder.choose(settings.name);
    show_verdict_afresh(folder, first);
    while (true) {
        std::this_thread::sleep_for(interval);
        for (const course::Lab& lab : folder.labs()) {
            const std::string digest = folder.digest(lab);
            // A file that changed since the last look may be half written.
            const bool has_settled = std::exchange(last_seen[lab.name], digest) == digest;
            if (has_settled && std::exchange(last_marked[lab.name], digest) != digest &&
                (settings.name.empty() || &lab == &first)) {
                show_verdict_afresh(folder, lab);
            }
        }
    }
}

int show_hint(const LabSettings& settings) {
    const student::StudentFolder folder;
    const course::Lab& lab = folder.choose(settings.name);
    const std::vector<std::string> hints = folder.reveal_hint(lab);
    for (std::size_t step = 0; step < hints.size(); ++step) {
        say(fmt::format("Hint {} of {}: {}", step + 1, lab.hints().size(), hints[step]));
        console::print("\n");
    }
    say(hints.size() < lab.hints().size() ? "Ask again for the next hint."
                                          : lab.name + " has no more hints.");
    return flags::status_clean;
}

int reset_lab(const LabSettings& settings) {
    const student::StudentFolder folder;
    const course::Lab& lab = folder.choose(settings.name);
    for (const std::filesystem::path& copy : folder.reset(lab, settings.extension)) {
        say(fmt::format("Your work is kept in {}.", copy.string()));
    }
    say(fmt::format("{} is the starter again.", folder.answer(lab).string()));
    return flags::status_clean;
}

/// A subcommand for the student's folder, with those flags that it takes.
flags::Command folder_command(std::string name, std::string summary, int (*run)(const LabSettings&)) {
    const auto settings = std::make_shared<LabSettings>();
    flags::FlagGroup group{"Options"};
    std::vector<flags::Flag>& flags = group.flags;
    if (run != list_labs) {
        flags.push_back(flags::text_flag("LAB", "", "A lab's name or number; by default the current one",
                                         settings->name));
    }
    if (run == check_lab) {
        flags.push_back(
            flags::switch_flag("--report", "Also show the findings and the profile", settings->shows_report));
        flags.push_back(flags::switch_flag("--full", "The same, with every instruction", settings->is_full));
        settings->report_files.add_flags(group);
    }
    if (run == reset_lab) {
        flags.push_back(language_flag(settings->extension));
    }
    return {
        .name = std::move(name), .summary = std::move(summary), .groups = {group}, .run = [settings, run] {
            return run(*settings);
        }};
}

flags::Command init_command() {
    struct Settings {
        std::string folder;
        std::string extension;
        CourseChoice course;
    };
    const auto settings = std::make_shared<Settings>();
    const auto run = [settings] {
        const std::vector<course::Lab> labs = settings->course.read();
        const std::size_t added =
            student::StudentFolder::initialize(settings->folder, labs, settings->extension);
        say(fmt::format("{} holds {}: {} added, and none overwritten.", settings->folder,
                        sim::report::counted(labs.size(), "lab"), sim::report::counted(added, "file")));
        say(fmt::format("Go there, read {}/{}, and run 'stagesim lab watch'.", labs.front().name,
                        course::handout_name));
        return flags::status_clean;
    };
    return {
        .name = "init",
        .summary = "Make a student's folder of handouts and starters",
        .groups = {{"Options",
                    {required(flags::text_flag("DIR", "", "A new or an existing folder", settings->folder)),
                     language_flag(settings->extension)}},
                   settings->course.flags()},
        .run = run};
}

} // namespace

flags::Command lab_command() {
    return {
        .name = "lab",
        .summary = "Take the lab course, or write a lab",
        .examples = R"(Examples:
  stagesim lab init my-labs && cd my-labs
  stagesim lab watch
  stagesim lab check 4 --html steps.html
  stagesim lab new course/01-scan && stagesim lab verify course)",
        .subcommands = {init_command(), folder_command("list", "List the labs and your progress", list_labs),
                        folder_command("check", "Mark your answer to a lab", check_lab),
                        folder_command("watch", "Mark an answer whenever it is saved", watch_labs),
                        folder_command("hint", "Show one more hint", show_hint),
                        folder_command("reset", "Start a lab again, keeping a copy of your work", reset_lab),
                        new_lab_command(), verify_lab_command(), autograder_command()}};
}

} // namespace stagesim::tools::cli
