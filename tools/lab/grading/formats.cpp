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

std::string passed_over_csv(const std::vector<Grade>& grades,
                            const std::vector<submissions::PassedOver>& of_nobody) {
    std::string text = sim::report::csv_line({"student", "file", "reason"});
    for (const submissions::PassedOver& file : of_nobody) {
        text += sim::report::csv_line({"", file.name, file.reason});
    }
    for (const Grade& grade : grades) {
        for (const submissions::PassedOver& file : grade.passed_over) {
            text += sim::report::csv_line({grade.student, file.name, file.reason});
        }
    }
    return text;
}

sim::report::Json verdict_json(const answers::Verdict& verdict) {
    sim::report::Json criteria = sim::report::Json::array();
    for (const auto& [name, is_met, marks, most, reason, detail] : verdict.criteria) {
        criteria.push_back({{"name", name},
                            {"met", is_met},
                            {"marks", marks},
                            {"most", most},
                            {"reason", reason},
                            {"detail", detail}});
    }
    return {
        {"lab", verdict.lab}, {"refusal", verdict.refusal}, {"criteria", criteria}, {"most", verdict.most}};
}

answers::Verdict parse_verdict(const sim::report::Json& json) {
    std::vector<answers::Criterion> criteria;
    for (const sim::report::Json& row : json.at("criteria")) {
        criteria.push_back({row.at("name"), row.at("met"), row.at("marks"), row.at("most"), row.at("reason"),
                            row.at("detail")});
    }
    return {json.at("lab"), json.at("refusal"), std::move(criteria), json.at("most")};
}

} // namespace stagesim::tools::grading
