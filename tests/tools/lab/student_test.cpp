#include "tests/tools/lab/classroom.hpp"

namespace stagesim::tests {
namespace {

TEST_CASE("init hands out no solution, mistake or hidden input") {
    const Classroom room;
    room.run("stagesim lab init mine");
    CHECK(room.has("mine/README.md"));
    CHECK(room.has("mine/15-pipeline/kernel.cpp"));
    CHECK(room.run("find mine | grep -i -e solution -e mistake", 1).empty());
    CHECK(room.run("grep -r -i -e 'solution[.]' -e mistake -e 'hidden =' -e 'group = 50' mine", 1).empty());
    CHECK(room.run("grep -rF 'side, side + 1' $LABS -l | grep -c solution") != "0\n");
    CHECK(room.run("grep -rF 'side, side + 1' mine", 1).empty());
}

TEST_CASE("init never overwrites, and brings back what is missing") {
    const Classroom room;
    room.run("stagesim lab init mine --lab 1 --lab bounds --language cuda && rm mine/02-bounds/kernel.cu");
    room.write("mine/01-indexing/kernel.cu", "my work");
    room.write("mine/01-indexing/README.md", "my notes");
    CHECK_THAT(room.run("stagesim lab init mine --lab 1 --lab 2"), ContainsSubstring("1 file added"));
    CHECK(room.read("mine/01-indexing/kernel.cu") == "my work");
    CHECK(room.read("mine/01-indexing/README.md") == "my notes");
    CHECK(room.has("mine/02-bounds/kernel.cpp"));
}

TEST_CASE("a student goes from a wrong output to the next lab") {
    const Classroom room;
    room.run("stagesim lab init mine --lab 2 --lab 3 --language opencl");
    CHECK_THAT(room.run("cd mine && stagesim lab check | tr '\\n' ' ' | tr -s ' '"),
               ContainsSubstring("out[0] is 500, and should be 530") &&
                   ContainsSubstring("written by work-item (0,0) of group 0, on line 5"));
    CHECK_THAT(room.run("cd mine && stagesim lab list"),
               ContainsSubstring("0 of 7 marks") && ContainsSubstring("not checked"));

    // Another language, saved on Windows, beside the untouched starter.
    room.run(R"((printf '\xef\xbb\xbf'; sed 's/$/\r/' $LABS/02*/solution.cu) >mine/02-bounds/kernel.cu)");
    CHECK_THAT(room.run("cd mine && stagesim lab list"), ContainsSubstring("edited"));
    CHECK_THAT(room.run("cd mine && stagesim lab check"),
               ContainsSubstring("passed, 7 of 7") && ContainsSubstring("Next: 03-"));
    CHECK_THAT(room.run("cd mine && stagesim lab list"), ContainsSubstring("Passed: 1 of 2"));
    CHECK_THAT(room.run("cd mine && stagesim lab check --report", 1),
               ContainsSubstring("data-race") && ContainsSubstring("Main cause"));
    CHECK_THAT(room.run("cd mine && stagesim lab check --full", 1), ContainsSubstring("ld.local"));
}

TEST_CASE("a student who is stuck can look inside") {
    const Classroom room;
    room.run(R"(stagesim lab init mine --lab 1 --language opencl && cd mine/01*
                sed -i 's/^}/    printf("i = %d\\n", i);\n}/' kernel.cl)");
    CHECK_THAT(room.run("cd mine && stagesim lab check | tr -s ' '"),
               ContainsSubstring("It printed:\ni = 0\ni = 1\n") &&
                   ContainsSubstring("index a b got expected") &&
                   ContainsSubstring("64 200 115 -1 315 wrong") && !ContainsSubstring("Predict"));
    CHECK_THAT(room.run("cd mine && cp $LABS/01*/solution.cl 01*/kernel.cl && stagesim lab check"),
               ContainsSubstring("out[64] is the first, and 192"));
}

TEST_CASE("run and check take the launch of the lab whose folder holds the file") {
    const Classroom room;
    room.run(
        "stagesim lab init mine --lab 4 --lab 10 --lab 17 && cp $LABS/17*/solution.cpp mine/17*/kernel.cpp");
    CHECK_THAT(room.run("cd mine/04* && stagesim run"), ContainsSubstring("256 work-items in groups of 64"));
    CHECK_THAT(room.run("stagesim check mine/04*/kernel.cpp --arg n=100", 1),
               ContainsSubstring("barrier-divergence"));
    CHECK_THAT(room.run("cd mine/04* && stagesim check --global 64 --local 64 --arg n=64"),
               !ContainsSubstring("those of lab"));
    CHECK_THAT(room.run("cd mine/10* && stagesim check", 1),
               ContainsSubstring("on rv730") && ContainsSubstring("ack-hazard"));
    room.run("cd mine/17* && stagesim check --kernel add_carries --save out=out.bin && od -An -td4 -w4 -v "
             "out.bin | sort -nc");
    CHECK_THAT(room.run("cd mine && stagesim run", 2), ContainsSubstring("FILE is required"));
}

TEST_CASE("the folder tells clangd where the headers are, on whichever machine it is used") {
    const Classroom room;
    const std::string compile = "c++ -fsyntax-only $(cat compile_flags.txt) 01*/kernel.cpp";
    room.run("stagesim lab init mine --lab 1 && cd mine && " + compile);
    room.run("cd mine && sed -i 's|-I/|-I/elsewhere/|' compile_flags.txt && ! stagesim lab check && " +
             compile);
}

TEST_CASE("an answer that cannot be marked is told why") {
    const auto [change, reason] = GENERATE(table<std::string, std::string>({
        {"echo '}' >>kernel.cl", "kernel.cl:"},
        {"sed -i 's/void reduce/void mine/' kernel.cl", "reduce"},
        {"sed -i 's/int n)/int n, int m)/' kernel.cl", "no argument named 'm'"},
        {"sed -i 's/out.*= partial.0./atomic_add(out, 1)/' kernel.cl", "uses atomic"},
        {"echo >>kernel.cl && echo >kernel.cu", "several answers"},
        {"rm kernel.cl", "stagesim lab reset"},
    }));
    const Classroom room;
    room.run("stagesim lab init mine --lab reduction --language opencl");
    CHECK_THAT(room.run("cd mine/14-reduction && " + change + " && stagesim lab check", 2),
               ContainsSubstring(reason));
}

TEST_CASE("hints come one at a time") {
    const Classroom room;
    CHECK_THAT(room.run("stagesim lab hint", 2), ContainsSubstring("stagesim lab init"));
    room.run("stagesim lab init mine --lab 3");
    CHECK_THAT(room.run("cd mine && stagesim lab hint"),
               ContainsSubstring("Hint 1 of 3") && !ContainsSubstring("Hint 2"));
    CHECK_THAT(room.run("cd mine && stagesim lab hint 3"),
               ContainsSubstring("Hint 2 of 3") && !ContainsSubstring("Hint 3"));
    CHECK_THAT(room.run("cd mine && stagesim lab hint && stagesim lab hint"),
               ContainsSubstring("no more hints"));
    CHECK_THAT(room.run("cd mine && stagesim lab hint 9", 2),
               ContainsSubstring("choose one of 03-missing-barrier"));
}

TEST_CASE("reset keeps every earlier attempt, and the language") {
    const Classroom room;
    room.run("stagesim lab init mine --lab 4 --language opencl");
    for (const std::string attempt : {"first", "second"}) {
        room.write("mine/04-divergent-barrier/kernel.cl", attempt);
        room.run("cd mine && stagesim lab reset && cmp 04*/kernel.cl $LABS/04*/starter.cl");
    }
    CHECK(room.read("mine/04-divergent-barrier/kernel.1.cl") == "first");
    CHECK(room.read("mine/04-divergent-barrier/kernel.2.cl") == "second");

    CHECK_THAT(room.run("cd mine && stagesim lab reset --language cuda", 2),
               ContainsSubstring("no .cu starter"));
    CHECK(room.run("cd mine/04* && stagesim lab reset --language dsl >/dev/null && echo kernel*") ==
          "kernel.1.cl kernel.2.cl kernel.cpp\n");
}

TEST_CASE("watch marks an answer that is saved by renaming") {
    const Classroom room;
    room.run(R"(stagesim lab init mine --lab 1 --language opencl
                env --chdir=mine timeout 100 stagesim lab watch >log &
                trap "kill $!" EXIT
                await() { timeout 50 sh -c "until grep -qs '$1' log; do sleep 0.1; done"; }
                await Watching && cp $LABS/01*/solution.cl new && mv new mine/01-indexing/kernel.cl &&
                await 'passed, 7 of 7')");
    CHECK_THAT(room.read("log"),
               ContainsSubstring("not passed") && ContainsSubstring("every lab has passed"));
}

} // namespace
} // namespace stagesim::tests
