#include "sim/report/terminal.hpp"
#include "sim/report/wording.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/cli/teaching.hpp"
#include "tools/lab/grading/formats.hpp"
#include "tools/lab/grading/grade_book.hpp"
#include "tools/support/console/console.hpp"
#include "tools/support/console/output_files.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::cli {
namespace {

constexpr std::string_view passed_over_name = "passed-over.csv";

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
                                "machine, or add --no-sandbox for a weaker confinement.",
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
    submissions::Unpacker unpacker;
    submissions::Submission submission{"submission"};
    unpacker.gather(std::filesystem::canonical(settings.submissions), "", submission.files);
    grade = grading::grade({submission}, course::read_course(settings.course.path()), labs,
                           choose_isolation(settings, settings.submissions), settings.jobs)
                .front();
    files.commit();
    return flags::status_clean;
}

/// The files that a teacher may want to look at, a few for each student.
std::string passed_over_text(const std::string& student, const std::vector<submissions::PassedOver>& files) {
    constexpr std::size_t most_listed = 10;
    std::string text;
    std::size_t listed = 0;
    for (const submissions::PassedOver& file : files) {
        if (!file.is_expected && listed++ < most_listed) {
            text += fmt::format("{}{} was passed over: {}.\n", student.empty() ? "" : student + ": ",
                                file.name, file.reason);
        }
    }
    return listed > most_listed ? text + fmt::format("So were {} more.\n", listed - most_listed) : text;
}

int grade_class(const GradeSettings& settings) {
    const std::filesystem::path output = settings.output.empty() ? "grades" : settings.output;
    submissions::Unpacker unpacker;
    const submissions::Class handed_in = submissions::list_class(settings.submissions, output, unpacker);
    const std::vector<course::Lab> labs = settings.course.read();
    const sandbox::Isolation isolation = choose_isolation(settings, output);
    const std::vector<grading::Grade> earlier = grading::read_grade_book(output, labs);

    std::vector<grading::Grade> grades;
    std::vector<grading::Grade> book;
    create_directories(output / "reports");
    console::OutputFiles files(files_of(labs));
    files.add_text(output / grading::table_name, [&] { return grades_csv(book); });
    files.add_text(output / grading::grade_book_name, [&] { return grade_book_json(book); });
    files.add_text(output / passed_over_name, [&] { return passed_over_csv(grades, handed_in.other_files); });
    grades = grading::grade(handed_in.submissions, course::read_course(settings.course.path()), labs,
                            isolation, settings.jobs);
    book = merged(earlier, grades);
    for (const grading::Grade& grade : book) {
        files.add_text(output / "reports" / (grade.student + ".txt"),
                       [&grade] { return grade_report(grade); });
    }
    files.commit();

    constexpr std::size_t name_columns = 32;
    std::string marks;
    std::string passed_over = passed_over_text("", handed_in.other_files);
    for (const grading::Grade& grade : grades) {
        marks += fmt::format("{} {:g} of {:g}\n", sim::report::fitted(grade.student, name_columns),
                             grade.marks(), grade.most());
        passed_over += passed_over_text(grade.student, grade.passed_over);
    }
    console::print(sim::report::printable(fmt::format(
        "{}\n{}Graded {}: see {}, {} and {}.\n{}", marks, passed_over,
        sim::report::counted(grades.size(), "student"), (output / grading::table_name).string(),
        (output / passed_over_name).string(), (output / "reports").string(),
        earlier.empty() ? "" : "Earlier marks there are kept, unless an answer was handed in again.\n")));
    return flags::status_clean;
}

} // namespace

flags::Command grade_command() {
    const auto settings = std::make_shared<GradeSettings>();
    return {.name = "grade",
            .summary = "Grade a class's answers to labs, each in a sandbox",
            .examples = R"(Examples:
  stagesim grade submissions
  stagesim grade submissions.zip --lab 4 --output week4
  stagesim grade submissions/ada --gradescope results.json)",
            .groups = {{"Options",
                        {required(flags::text_flag("DIR", "", "A folder or a zip with the students' work",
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

} // namespace stagesim::tools::cli
