#include "tests/support/catch.hpp"
#include "tests/tools/cli/workspace.hpp"

namespace stagesim::tests {
namespace {

const std::string strides =
    "stagesim sweep" + mirror + "--vary-define STRIDE=32,1,oops --vary-device g80,fermi ";

TEST_CASE_METHOD(Workspace, "compare shows changes, errors and whether outputs are equal") {
    write("strided.cl", "#define STRIDE 32\n" + read("mirror.cl"));
    write("other.cl", "__kernel void other(__global int* out) { out[get_global_id(0)] = 1; }");
    const auto result = shell("stagesim compare strided.cl other.cl" + mirror + "--json table.json");
    CHECK(result.status == 0);
    CHECK_THAT(result.output,
               ContainsSubstring("differs") && ContainsSubstring("equal") && ContainsSubstring("-97%"));
    const nlohmann::json variants = json("table.json")["variants"];
    CHECK(variants[1]["same_output"] == false);
    CHECK(variants[2]["same_output"] == true);
    CHECK(variants[2]["cycles"] < variants[0]["cycles"]);

    const auto racy = shell("stagesim compare" + mirror + "-DRACY --device g80,fermi");
    CHECK(racy.status == 1);
    CHECK_THAT(racy.output, ContainsSubstring("mirror on fermi: data-race at line"));
    CHECK_THAT(shell("stagesim compare" + mirror).errors, ContainsSubstring("only one kernel"));
}

TEST_CASE_METHOD(Workspace, "a sweep marks its best point, and gives a failing one a row") {
    const auto result = shell(strides + "--csv points.csv --plot points.svg");
    CHECK(result.status == 0);
    CHECK_THAT(result.output, StartsWith("Best: STRIDE=1 ") && ContainsSubstring("\n* 1 ") &&
                                  ContainsSubstring("undeclared"));
    const std::string csv = read("points.csv");
    CHECK_THAT(csv, StartsWith("STRIDE,device,best,status,reason,") &&
                        ContainsSubstring("\noops,g80,false,cannot_run,"));
    CHECK(shell("grep -c '^1,[a-z0-9]*,true,clean' points.csv").output == "1\n");
    CHECK_THAT(read("points.svg"), StartsWith("<svg") && ContainsSubstring("(best)"));
    CHECK_FALSE(has("points.csv.partial"));
}

TEST_CASE_METHOD(Workspace, "a racy point is never the best") {
    CHECK_THAT(shell("stagesim sweep" + mirror + "--vary-define RACY=1,0").output,
               StartsWith("Best: RACY=0") && ContainsSubstring("failed: data-race at line"));
    CHECK(shell("stagesim sweep" + mirror + "--vary-define RACY=1,2").status == 1);
}

TEST_CASE_METHOD(Workspace, "group sizes keep the amount of work, and a launch can follow a macro") {
    const std::string sweep = "stagesim sweep mirror.cl --arg bias=0 --csv - ";
    const std::string transactions = " | cut -d, -f1,15";
    const std::string expected = "global_transactions\n32,64\n128,64\n";
    CHECK(shell(sweep + "--grid 4 --block 64 --vary-local 32,128" + transactions).output ==
          "local," + expected);
    CHECK(shell(sweep + "--global 256 --local {N} --vary-define N=32,128" + transactions).output ==
          "N," + expected);
    CHECK_THAT(shell(sweep + "--grid 4 --block 64 --vary-set chip.clock_mhz=500,1000").output,
               ContainsSubstring("\n1000,true,"));
}

TEST_CASE_METHOD(Workspace, "values stay text in a sweep's files") {
    shell("stagesim sweep" + mirror +
          R"(--vary-define 'NOTE==1+1,"</script>"' --csv points.csv --plot points.svg)");
    CHECK_THAT(read("points.csv"), ContainsSubstring("\n'=1+1,") && ContainsSubstring(R"("""</script>""",)"));
    CHECK_THAT(read("points.svg"),
               ContainsSubstring("&quot;&lt;/script&gt;") && !ContainsSubstring("</script>"));
}

TEST_CASE_METHOD(Workspace, "shards run by GNU Parallel merge into the plain sweep") {
    const auto plain = shell(strides + "--csv plain.csv --plot plain.svg");
    REQUIRE(
        shell("HOME=$PWD parallel " + strides + "--shard {}/4 --results part{}.jsonl ::: 1 2 3 4").status ==
        0);
    CHECK(shell("stagesim merge part*.jsonl --csv merged.csv --plot merged.svg").output == plain.output);
    CHECK(read("merged.csv") == read("plain.csv"));
    CHECK(read("merged.svg") == read("plain.svg"));

    CHECK_THAT(shell("stagesim merge part[123].jsonl").errors,
               ContainsSubstring("1 of 6 points are missing"));
    shell(strides + "--all-groups --shard 4/4 --results other.jsonl");
    CHECK_THAT(shell("stagesim merge part[123].jsonl other.jsonl").errors,
               ContainsSubstring("different sweeps"));
    CHECK_THAT(shell(strides + "--shard 0/4").errors, ContainsSubstring("from 1 to N"));
}

TEST_CASE_METHOD(Workspace, "a sweep that was killed resumes, and equals the plain one") {
    const std::string sweep = "stagesim sweep spin.cl --global 256 --local 64 --arg out=zeros:256 "
                              "--vary-arg rounds=1,3000,3001,3002,3003 ";
    const auto plain = shell(sweep + "--csv plain.csv");
    // It is killed when it reports its first point, and its file is left with half a line.
    shell("mkfifo progress; " + sweep +
          "--csv resumed.csv 2>progress & { read -r; kill -9 $!; wait; } <progress");
    REQUIRE_FALSE(has("resumed.csv"));
    shell(R"(printf '{"point":4,"sta' >>resumed.csv.partial)");

    const auto resumed = shell(sweep + "--csv resumed.csv");
    CHECK_THAT(resumed.errors,
               StartsWith("Resuming") && !ContainsSubstring("[1/5]") && ContainsSubstring("[5/5]"));
    CHECK(resumed.output == plain.output);
    CHECK(read("resumed.csv") == read("plain.csv"));
}

TEST_CASE_METHOD(Workspace, "a sweep leaves alone a results file that is not its own") {
    const std::string sweep = "stagesim sweep mirror.sim --vary-local 2,4 --results ";
    write("notes.txt", "my notes");
    CHECK_THAT(shell(sweep + "notes.txt").errors, ContainsSubstring("is not a file that"));
    CHECK(read("notes.txt") == "my notes");

    CHECK(shell(sweep + "points.jsonl").status == 0);
    CHECK_THAT(shell("flock points.jsonl " + sweep + "points.jsonl").errors,
               ContainsSubstring("another sweep is writing"));
    write("mirror.cl", "#define STRIDE 2\n" + read("mirror.cl"));
    CHECK_THAT(shell(sweep + "points.jsonl").errors, ContainsSubstring("another version of the kernel"));
}

} // namespace
} // namespace stagesim::tests
