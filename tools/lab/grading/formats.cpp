#include "tools/lab/grading/formats.hpp"

#include "sim/report/escaping.hpp"
#include "sim/report/json.hpp"
#include "sim/report/terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::tools::grading {

std::string grades_csv(const std::vector<Grade>& grades) {
    std::vector<std::string> heading{"student", "marks", "out_of"};
    for (const answers::Verdict& verdict : grades.front().verdicts) {
        heading.push_back(verdict.lab);
    }
    heading.emplace_back("reasons");
    std::string text = sim::report::csv_line(heading);
    for (const Grade& grade : grades) {
        std::vector<std::string> cells{grade.student, fmt::format("{:g}", grade.marks()),
                                       fmt::format("{:g}", grade.most())};
        std::vector<std::string> reasons;
        for (const answers::Verdict& verdict : grade.verdicts) {
            cells.push_back(fmt::format("{:g}", verdict.marks()));
            if (!verdict.passes()) {
                reasons.push_back(fmt::format("{}: {}", verdict.lab, verdict.first_reason()));
            }
        }
        cells.push_back(fmt::format("{}", fmt::join(reasons, " | ")));
        text += sim::report::csv_line(cells);
    }
    return text;
}

std::string grade_report(const Grade& grade) {
    std::string text = fmt::format("{}: {:g} of {:g} marks\n", sim::report::printable(grade.student),
                                   grade.marks(), grade.most());
    for (const answers::Verdict& verdict : grade.verdicts) {
        text += fmt::format("\n{}\n{}", std::string(sim::report::terminal_columns, '-'),
                            verdict_text(verdict, false));
    }
    return text;
}

std::string gradescope_json(const Grade& grade) {
    sim::report::Json tests = sim::report::Json::array();
    for (const answers::Verdict& verdict : grade.verdicts) {
        tests.push_back({{"name", verdict.lab},
                         {"score", verdict.marks()},
                         {"max_score", verdict.most},
                         {"status", verdict.passes() ? "passed" : "failed"},
                         {"output", verdict_text(verdict, false)},
                         {"output_format", "text"},
                         {"visibility", "visible"}});
    }
    return sim::report::json_text({{"score", grade.marks()},
                                   {"stdout_visibility", "hidden"},
                                   {"extra_data", {{"schema_version", 1}}},
                                   {"tests", tests}});
}

std::string verdict_json(const answers::Verdict& verdict) {
    sim::report::Json criteria = sim::report::Json::array();
    for (const auto& [name, is_met, marks, most, reason, detail] : verdict.criteria) {
        criteria.push_back({name, is_met, marks, most, reason, detail});
    }
    return sim::report::json_text({verdict.lab, verdict.refusal, criteria, verdict.most});
}

answers::Verdict parse_verdict(std::string_view json) {
    const sim::report::Json fields = sim::report::Json::parse(json);
    std::vector<answers::Criterion> criteria;
    for (const sim::report::Json& row : fields.at(2)) {
        criteria.push_back({row.at(0), row.at(1), row.at(2), row.at(3), row.at(4), row.at(5)});
    }
    return {fields.at(0), fields.at(1), std::move(criteria), fields.at(3)};
}

} // namespace stagesim::tools::grading
