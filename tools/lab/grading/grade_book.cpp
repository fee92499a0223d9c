#include "tools/lab/grading/grade_book.hpp"

#include "sim/inputs/text.hpp"
#include "sim/report/json.hpp"
#include "tools/lab/grading/formats.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::grading {
namespace {

using sim::report::Json;

constexpr int grade_book_format = 1;

std::vector<Grade> parse_grade_book(const std::filesystem::path& path) try {
    const Json book = Json::parse(sim::inputs::read_text(path));
    if (book.at("format") != grade_book_format) {
        throw Error(fmt::format(
            "{} was written by a newer stagesim: use that, or give --output another folder", path.string()));
    }
    std::vector<Grade> grades;
    for (const Json& row : book.at("students")) {
        grades.push_back({.student = row.at("student"), .participants = row.at("participants")});
        std::ranges::transform(row.at("verdicts"), std::back_inserter(grades.back().verdicts), parse_verdict);
    }
    return grades;
} catch (const Json::exception&) {
    throw Error(fmt::format("{} is damaged: move it away, or give --output another folder", path.string()));
}

bool has_other_labs(std::string_view table, const std::vector<course::Lab>& labs) {
    std::set<std::string, std::less<>> known{"student", "marks", "out_of", "reasons", ""};
    std::ranges::transform(labs, std::inserter(known, known.end()), &course::Lab::name);
    return std::ranges::any_of(sim::inputs::split(table.substr(0, table.find('\n')), ','),
                               [&](std::string_view column) { return !known.contains(column); });
}

/// Within one assignment, another number is another student of the same name.
std::string row_for(const Grade& grade, const std::vector<Grade>& earlier) {
    const auto same_name = std::ranges::find(earlier, grade.student, &Grade::student);
    for (const auto& [lab, number] : grade.participants) {
        const std::string known = same_name != earlier.end() && same_name->participants.contains(lab)
                                      ? same_name->participants.at(lab)
                                      : "";
        if (!number.empty() && !known.empty() && number != known) {
            return grade.student + "_" + number;
        }
    }
    return grade.student;
}

} // namespace

std::vector<Grade> read_grade_book(const std::filesystem::path& folder,
                                   const std::vector<course::Lab>& labs) {
    std::vector<Grade> grades =
        exists(folder / grade_book_name) ? parse_grade_book(folder / grade_book_name) : std::vector<Grade>();
    const std::string table = exists(folder / table_name) ? sim::inputs::read_text(folder / table_name) : "";
    const bool is_edited = !grades.empty() && !table.empty() &&
                           sim::inputs::split(table, '\n') != sim::inputs::split(grades_csv(grades), '\n');
    if (is_edited || (grades.empty() && has_other_labs(table, labs))) {
        throw Error(fmt::format("{} holds edits or marks that would be lost, since {} lacks them: rename the "
                                "table, or give --output another folder",
                                (folder / table_name).string(), grade_book_name));
    }
    return grades;
}

std::string grade_book_json(const std::vector<Grade>& grades) {
    const auto row = [](const Grade& grade) {
        return Json{{"student", grade.student},
                    {"participants", grade.participants},
                    {"verdicts", sim::report::json_array(grade.verdicts, verdict_json)}};
    };
    return sim::report::json_text(
        {{"format", grade_book_format}, {"students", sim::report::json_array(grades, row)}});
}

std::vector<Grade> merged(const std::vector<Grade>& earlier, const std::vector<Grade>& later) {
    struct Row {
        std::map<std::string, answers::Verdict> verdicts;
        std::map<std::string, std::string> participants;
    };
    std::map<std::string, Row> rows;
    std::map<std::string, answers::Verdict> unanswered;
    for (const std::vector<Grade>* const grades : {&earlier, &later}) {
        for (const Grade& grade : *grades) {
            Row& row = rows[row_for(grade, earlier)];
            row.participants.insert(grade.participants.begin(), grade.participants.end());
            for (const answers::Verdict& verdict : grade.verdicts) {
                unanswered[verdict.lab] = {
                    .lab = verdict.lab, .refusal = "no answer was handed in", .most = verdict.most};
                if (!row.verdicts.contains(verdict.lab) || !grade.unanswered.contains(verdict.lab)) {
                    row.verdicts[verdict.lab] = verdict;
                }
            }
        }
    }
    std::vector<Grade> grades;
    for (auto& [student, row] : rows) {
        row.verdicts.insert(unanswered.begin(), unanswered.end());
        grades.push_back({.student = student, .participants = row.participants});
        for (const auto& [lab, verdict] : row.verdicts) {
            grades.back().verdicts.push_back(verdict);
        }
    }
    return grades;
}

} // namespace stagesim::tools::grading
