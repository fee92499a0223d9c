#include "sim/inputs/formula.hpp"
#include "sim/inputs/text.hpp"
#include "tests/tools/lab/classroom.hpp"
#include "tools/lab/course/course.hpp"

namespace stagesim::tests {
namespace {

using namespace tools::course;

const tools::sim::inputs::FormulaScope& scope() {
    static const tools::sim::inputs::FormulaScope names{{{"n", 3}}, {{"a", {5, 7, 11}}}};
    return names;
}

TEST_CASE("formulas have the values worked out by hand") {
    const auto [formula, values] = GENERATE(table<std::string, std::vector<double>>({
        {"1 + 2 * i - 4 / 8", {0.5, 2.5, 4.5}},
        {"10 - 3 - i", {7, 6, 5}},
        {"(i - 1) // 2 * 10 + (i - 1) % 2", {-9, 0, 1}},
        {"i > 0 && i != 2 || n < 3", {0, 1, 0}},
        {"i == 0 ? -1 : i == 1 ? a[i - 1] : abs(-a[i])", {-1, 5, 11}},
        {"sum(k, 0, i + 1, sum(j, 0, k, a[j]))", {0, 5, 17}},
        {"round_up(a[i], 4) + ceil_div(i, 2)", {8, 9, 13}},
        {"min(i, 1) + max(i, 1) + pow(2, i)", {2, 4, 7}},
    }));
    CHECK(sim::inputs::evaluate_each(formula, scope(), 3) == values);
}

TEST_CASE("a faulty formula is refused with its fault") {
    const auto [formula, complaint] = GENERATE(table<std::string, std::string>({
        {"a[i + 1]", "reads a[3], of 3 elements"},
        {"a[1 / 2]", "reads a[0.5]"},
        {"b[i]", "no buffer named 'b'"},
        {"sum(k, 0, 2, k) + k", "no number named 'k'"},
        {"1 / i", "no finite value for i = 0"},
        {"(1 + 2", "')' is missing at its end"},
        {"2 n", "an operator is missing before 'n'"},
        {"root(2, 3)", "no function named 'root'"},
        {std::string(5000, '('), "over 1000 characters"},
    }));
    CHECK_THROWS_WITH(sim::inputs::evaluate_each(formula, scope(), 3), ContainsSubstring(complaint));
}

TEST_CASE("a faulty rubric is refused with its cause") {
    const auto [edit, complaint] = GENERATE(table<std::string, std::string>({
        {"s/format = 1/format = 2/", "`format = 1`"},
        {"s/^hidden = true/hiden = true/", "'hiden' is not a key"},
        {"s/\"cuda\"/\"metal\"/", "rubric.toml:4: 'languages'"},
        {"s/part = 128/part = 32/", "'part' must be easier"},
        {"s/output = 4/output = -4/", "'output' must lie between"},
        {"s/\"transactions\"/\"watts\"/", "cannot count 'watts'"},
        {"s/\"h100\"/\"h1000\"/", "h1000"},
        {"s/2 \\* in/0.5 * in/", "cannot hold"},
        {"s/n = 100/n = 0/", "must be a whole number from 1"},
    }));
    const Classroom room;
    CHECK_THAT(
        room.run("stagesim lab new own && sed -i '" + edit + "' own/rubric.toml && stagesim lab verify own",
                 2),
        ContainsSubstring(complaint));
}

TEST_CASE("each lab of the course has all its parts") {
    const std::vector<tools::course::Lab> labs = tools::course::read_course("examples/labs");
    CHECK(labs.size() >= 13);
    for (const tools::course::Lab& lab : labs) {
        INFO(lab.name);
        CHECK(lab.starters().size() == lab.rubric.extensions.size());
        CHECK(lab.solutions().size() == lab.rubric.extensions.size());
        CHECK(lab.hints().size() >= 3);
        CHECK(!lab.rubric.mistakes.empty());
        CHECK(lab.rubric.hidden_marks > 0);
        CHECK(lab.rubric.most_marks() == 10);
        CHECK_THAT(sim::inputs::read_text(lab.folder / tools::course::handout_name),
                   ContainsSubstring("## The idea") && ContainsSubstring("```text") &&
                       ContainsSubstring("## The task") && ContainsSubstring("## Predict"));
    }
}

TEST_CASE("verify passes a new lab, and names each way in which it is then spoilt") {
    const Classroom room;
    CHECK_THAT(room.run("stagesim lab new own && stagesim lab verify own"),
               ContainsSubstring("Sound: 1 of 1"));
    CHECK_THAT(room.run("stagesim lab new own", 2), ContainsSubstring("exists already"));

    room.run(
        R"(cd own && rm README.md && mv starter.cpp swap && mv solution.cpp starter.cpp && mv swap solution.cpp
                printf '[[mistake]]\nfile = "solution.cpp"\nmarks = 0\nsays = "data-race"\n' >>rubric.toml)");
    CHECK_THAT(room.run("stagesim lab verify own", 1), ContainsSubstring("no handout") &&
                                                           ContainsSubstring("starter.cpp passes already") &&
                                                           ContainsSubstring("solution.cpp does not pass") &&
                                                           ContainsSubstring("should fail with 0 marks"));
}

} // namespace
} // namespace stagesim::tests
