#include "sim/inputs/text.hpp"
#include "sim/report/terminal.hpp"
#include "sim/report/wording.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/teaching.hpp"
#include "tools/lab/grading/formats.hpp"
#include "tools/lab/sandbox/untrusted.hpp"
#include "tools/support/console/console.hpp"
#include "tools/support/console/output_files.hpp"
#include "tools/support/installation/bundle.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::cli {
namespace {

struct IsolationFlags {
    bool has_no_sandbox = false;
    std::optional<unsigned> user;
    std::vector<std::string> secrets;

    flags::FlagGroup flags() {
        const auto read_user = [this](const std::string& text) {
            const std::uint64_t number = sim::inputs::parse_count(text);
            if (number == 0 || number >= std::numeric_limits<unsigned>::max()) {
                throw Error("give the number of a user other than root, such as 65534 for nobody");
            }
            user = static_cast<unsigned>(number);
        };
        return {"Isolation",
                {flags::switch_flag("--no-sandbox", "Let submissions read and write whatever you can",
                                    has_no_sandbox),
                 {"--user", "UID", "With --no-sandbox, as root: run them as this user", read_user},
                 flags::list_flag("--hide", "DIR", "Hide a folder that lies among the system's", secrets)}};
    }

    sandbox::Isolation isolation() const { return {!has_no_sandbox, user, {secrets.begin(), secrets.end()}}; }
};

struct GradeSettings {
    std::string submissions;
    std::string output;
    std::string gradescope;
    unsigned jobs = 0;
    CourseChoice course;
    IsolationFlags isolation;
};

sandbox::Isolation choose_isolation(const GradeSettings& settings, const std::filesystem::path& output) {
    sandbox::Isolation isolation = settings.isolation.isolation();
    isolation.secrets.insert(isolation.secrets.end(), {settings.submissions, settings.course.path(), output});
    if (!isolation.uses_sandbox) {
        std::fputs("stagesim: grading with no sandbox\n", stderr);
    } else if (isolation.user) {
        throw Error("--user stands in for a sandbox: give it only with --no-sandbox");
    } else if (const std::optional<std::string> cause = sandbox::why_no_sandbox()) {
        throw Error(fmt::format("nothing was graded, since no sandbox can start here ({}). Grade on another "
                                "machine; or, if this one holds nothing that a submission must not read or "
                                "change, add --no-sandbox.",
                                *cause));
    }
    return isolation;
}

int grade_for_gradescope(const GradeSettings& settings) {
    if (!settings.output.empty() || !std::filesystem::is_directory(settings.submissions)) {
        throw Error("--gradescope grades the folder of one student, and takes no --output");
    }
    const std::vector<course::Lab> labs = settings.course.read();
    grading::Grade grade;
    console::OutputFiles files(files_of(labs));
    files.add_text(settings.gradescope, [&] { return gradescope_json(grade); });
    grade = grading::grade({{"submission", settings.submissions}}, labs,
                           choose_isolation(settings, settings.submissions), settings.jobs)
                .front();
    files.commit();
    return flags::status_clean;
}

int grade_class(const GradeSettings& settings) {
    const std::filesystem::path output = settings.output.empty() ? "grades" : settings.output;
    const grading::Class handed_in = grading::list_class(settings.submissions, output);
    const std::vector<grading::Submission>& submissions = handed_in.submissions;
    const std::vector<course::Lab> labs = settings.course.read();
    const sandbox::Isolation isolation = choose_isolation(settings, output);

    std::vector<grading::Grade> grades;
    create_directories(output / "reports");
    console::OutputFiles files(files_of(labs));
    files.add_text(output / "grades.csv", [&] { return grades_csv(grades); });
    for (std::size_t position = 0; position < submissions.size(); ++position) {
        files.add_text(output / "reports" / (submissions[position].student + ".txt"),
                       [&grades, position] { return grade_report(grades[position]); });
    }
    grades = grading::grade(submissions, labs, isolation, settings.jobs);
    files.commit();

    constexpr std::size_t name_columns = 32;
    std::string text;
    for (const grading::Grade& grade : grades) {
        text += fmt::format("{} {:g} of {:g}\n", sim::report::fitted(grade.student, name_columns),
                            grade.marks(), grade.most());
    }
    for (const std::filesystem::path& file : handed_in.other_files) {
        text += fmt::format("{} was left out: it is neither a folder nor a source file.\n", file.string());
    }
    console::print(sim::report::printable(
        fmt::format("{}\nGraded {}: see {} and {}.\n", text, sim::report::counted(grades.size(), "student"),
                    (output / "grades.csv").string(), (output / "reports").string())));
    return flags::status_clean;
}

} // namespace

flags::Command grade_command() {
    const auto settings = std::make_shared<GradeSettings>();
    return {.name = "grade",
            .summary = "Grade a class's answers to labs, each in a sandbox",
            .examples = R"(Examples:
  stagesim grade submissions
  stagesim grade submissions --lab 4 --output week4
  stagesim grade submissions/ada --gradescope results.json)",
            .groups = {{"Options",
                        {required(flags::text_flag("DIR", "", "Holds a folder or a file for each student",
                                                   settings->submissions)),
                         flags::text_flag("--output", "DIR", "For the CSV and the reports; default: grades",
                                          settings->output),
                         flags::text_flag("--gradescope", "PATH",
                                          "Take DIR as one student's, and write results.json",
                                          settings->gradescope),
                         jobs_flag(settings->jobs)}},
                       settings->course.flags(),
                       settings->isolation.flags()},
            .run = [settings] {
                return settings->gradescope.empty() ? grade_class(*settings)
                                                    : grade_for_gradescope(*settings);
            }};
}

flags::Command worker_command() {
    struct Settings {
        std::string lab;
        std::string file;
        std::string kernel;
        std::string cuda_target;
        IsolationFlags isolation;
    };
    const auto settings = std::make_shared<Settings>();
    const flags::Flag file = required(flags::text_flag("FILE", "", "An answer", settings->file));
    const flags::Command mark{
        .name = "mark",
        .summary = "Print the verdict on one answer",
        .groups = {{"Options",
                    {required(flags::text_flag("LAB", "", "A lab's folder", settings->lab)), file}},
                   settings->isolation.flags()},
        .run = [settings] {
            grading::mark_in_worker(settings->lab, settings->file, settings->isolation.isolation());
            return flags::status_clean;
        }};
    const flags::Command compile{
        .name = "compile",
        .summary = "Print one answer's program",
        .groups = {{"Options",
                    {file, required(flags::text_flag("KERNEL", "", "Its name", settings->kernel)),
                     required(flags::text_flag("TARGET", "", "What CUDA is compiled for",
                                               settings->cuda_target))}}},
        .run = [settings] {
            return sandbox::hand_over_kernel(settings->file, settings->kernel,
                                             sim::inputs::parse_count(settings->cuda_target));
        }};
    const flags::Command pack{
        .name = "bundle",
        .summary = "Complete a prefix, so that it runs on a machine without stagesim's packages",
        .groups = {{"Options", {required(flags::text_flag("PREFIX", "", "A folder", settings->file))}}},
        .run = [settings] {
            installation::bundle(settings->file);
            return flags::status_clean;
        }};
    return {.name = "worker",
            .summary = "The processes that 'stagesim grade' and CPack start",
            .subcommands = {mark, compile, pack},
            .is_hidden = true};
}

} // namespace stagesim::tools::cli
