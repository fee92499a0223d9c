#include "tools/cli/teaching.hpp"

#include "sim/inputs/text.hpp"
#include "sim/report/terminal.hpp"
#include "sim/report/wording.hpp"
#include "tools/lab/grading/autograder.hpp"
#include "tools/lab/grading/verify.hpp"
#include "tools/support/console/console.hpp"
#include "tools/support/installation/installation.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::cli {
namespace {

int verify_labs(const std::vector<course::Lab>& labs, unsigned jobs) {
    const std::vector<grading::Verification> results = grading::verify(labs, jobs);
    sim::report::Terminal out(console::uses_colour());
    std::string faults;
    std::size_t sound = 0;
    for (std::size_t position = 0; position < labs.size(); ++position) {
        const course::Lab& each = labs[position];
        const grading::Verification& result = results[position];
        const bool is_sound = result.faults.empty();
        sound += is_sound ? 1 : 0;
        out.write(fmt::format("{:<24} ", result.lab), sim::report::Ink::strong);
        out.write(is_sound ? "sound  " : "faulty ",
                  is_sound ? sim::report::Ink::green : sim::report::Ink::red);
        out.wrap(fmt::format("{}, {}, {}", sim::report::counted(each.starters().size(), "starter"),
                             sim::report::counted(each.solutions().size(), "solution"),
                             sim::report::counted(each.rubric.mistakes.size(), "mistake")),
                 sim::report::Ink::faint);
        for (const std::string& fault : result.faults) {
            faults += sim::report::printable(fmt::format("\n{}: {}", result.lab, fault));
        }
    }
    console::print(fmt::format("{}{}\nSound: {} of {}.\n", out.text(), faults, sound,
                               sim::report::counted(results.size(), "lab")));
    return sound == results.size() ? flags::status_clean : flags::status_errors_found;
}

} // namespace

flags::FlagGroup CourseChoice::flags() {
    return {"Course",
            {flags::text_flag("--course", "DIR", "A course or a lab of your own", folder),
             flags::list_flag("--lab", "LAB", "Only this lab, by name or number; may be repeated", labs)}};
}

std::filesystem::path CourseChoice::path() const {
    return folder.empty() ? installation::built_in_course() : std::filesystem::path(folder);
}

std::vector<course::Lab> CourseChoice::read() const {
    std::vector<course::Lab> course = course::read_course(path());
    std::vector<std::string> chosen(labs.size());
    std::ranges::transform(labs, chosen.begin(),
                           [&](const std::string& name) { return find_lab(course, name).name; });
    std::erase_if(course, [&](const course::Lab& each) {
        return !chosen.empty() && std::ranges::count(chosen, each.name) == 0;
    });
    return course;
}

flags::FlagGroup IsolationFlags::flags() {
    const auto read_user = [this](const std::string& text) {
        const std::uint64_t number = sim::inputs::parse_count(text);
        if (number == 0 || number >= std::numeric_limits<unsigned>::max()) {
            throw Error("give the number of a user other than root, such as 65534 for nobody");
        }
        user = static_cast<unsigned>(number);
    };
    return {"Isolation",
            {flags::switch_flag("--no-sandbox", "Confine submissions without bubblewrap", has_no_sandbox),
             {"--user", "UID", "With --no-sandbox, as root: run them as this user", read_user},
             flags::list_flag("--hide", "DIR", "Hide a folder that lies among the system's", secrets)}};
}

flags::Flag jobs_flag(unsigned& jobs) {
    return {"--jobs", "N", "How many to work on at once; by default one a core",
            [&jobs](const std::string& text) {
                constexpr std::uint64_t most_jobs = 1024;
                const std::uint64_t count = sim::inputs::parse_count(text);
                if (count == 0 || count > most_jobs) {
                    throw Error(fmt::format("give a number from 1 to {}", most_jobs));
                }
                jobs = static_cast<unsigned>(count);
            }};
}

flags::Command new_lab_command() {
    const auto folder = std::make_shared<std::string>();
    return {.name = "new",
            .summary = "Start a lab of your own",
            .groups = {{"Options", {required(flags::text_flag("DIR", "", "The new lab's folder", *folder))}}},
            .run = [folder] {
                course::create_lab(*folder);
                console::print(sim::report::printable(
                    fmt::format("Edit the files in {0}, then run 'stagesim lab verify {0}'.\n", *folder)));
                return flags::status_clean;
            }};
}

flags::Command verify_lab_command() {
    struct Settings {
        CourseChoice course;
        unsigned jobs = 0;
    };
    const auto settings = std::make_shared<Settings>();
    return {.name = "verify",
            .summary = "Demand that each starter fails and each solution passes",
            .groups = {{"Options",
                        {flags::text_flag("DIR", "", "The same as --course", settings->course.folder),
                         jobs_flag(settings->jobs)}},
                       settings->course.flags()},
            .run = [settings] {
                return verify_labs(settings->course.read(), settings->jobs);
            }};
}

flags::Command autograder_command() {
    struct Settings {
        std::string zip;
        CourseChoice course;
    };
    const auto settings = std::make_shared<Settings>();
    return {
        .name = "autograder",
        .summary = "Pack an autograder for Gradescope",
        .groups = {{"Options", {required(flags::text_flag("ZIP", "", "The file to write", settings->zip))}},
                   settings->course.flags()},
        .run = [settings] {
            const std::vector<course::Lab> labs = settings->course.read();
            double most = 0;
            for (const course::Lab& each : labs) {
                most += each.rubric.most_marks();
            }
            grading::write_autograder(settings->zip, labs);
            console::print(sim::report::printable(
                fmt::format("Upload {} to a programming assignment of {:g} points.\n", settings->zip, most)));
            return flags::status_clean;
        }};
}

} // namespace stagesim::tools::cli
