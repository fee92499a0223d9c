#include "sim/inputs/text.hpp"
#include "tests/tools/lab/classroom.hpp"
#include "tools/lab/course/course.hpp"

namespace stagesim::tests {
namespace {

using namespace tools::course;

TEST_CASE("a faulty rubric is refused with its cause") {
    const auto [edit, complaint] = GENERATE(table<std::string, std::string>({
        {"s/format = 1/format = 2/", "`format = 1`"},
        {"s/^hidden = true/hiden = true/", "'hiden' is not a key"},
        {"s/\"cuda\"/\"metal\"/", "rubric.toml:4: 'languages'"},
        {"s/^at_most.*/at_most = 64/; s/^part.*/part = 32/", "'part' must be easier"},
        {"s/^part.*/part = 32/", "'part' must be a formula"},
        {"s/n = 100/n = \"1..9\"/", "only a hidden case"},
        {"s/\"int\"/\"real\"/", "no type 'real'"},
        {"1a files = [\"../secret\"]", "within the lab's folder"},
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
    CHECK(labs.size() == 21);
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
