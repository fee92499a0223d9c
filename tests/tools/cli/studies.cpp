#include "tests/support/catch.hpp"
#include "tests/tools/cli/workspace.hpp"

namespace stagesim::tests {
namespace {

const std::string strides =
    "stagesim sweep" + mirror + "--vary-define STRIDE=32,1,oops --vary-device g80,fermi ";
const std::string rows = " --global 256 --local 64 --arg in=iota:16384 --arg out=zeros:256 ";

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

TEST_CASE_METHOD(Workspace, "only a point whose output is the most common can be best") {
    const std::string sweep = "stagesim sweep row_sums.cl" + rows;
    const auto result = shell(sweep + "--vary-define STEP=8,16,48 --csv points.csv");
    CHECK_THAT(result.output, StartsWith("Best: STEP=") && !ContainsSubstring("Best: STEP=48"));
    CHECK(shell("grep -c '^48,false,clean,.*,true,false,[^,]*,[^,]*$' points.csv").output == "1\n");

    const auto tie = shell(sweep + "--vary-define STEP=16,48");
    CHECK(tie.status == 0);
    CHECK_THAT(tie.output, StartsWith("No point is best"));
    CHECK_THAT(shell(sweep + "--vary-define STEP=16,48 --any-output").output, StartsWith("Best: STEP=48"));
}

TEST_CASE_METHOD(Workspace, "an argument that tunes is voted on, and one that sets the problem is not") {
    write("tuned.cl", "#define row_sums(...) row_sums(__VA_ARGS__, int STEP)\n" + read("row_sums.cl"));
    CHECK_THAT(shell("stagesim sweep tuned.cl" + rows + "--vary-arg STEP=16,32,48").output,
               StartsWith("Best: STEP=") && !ContainsSubstring("Best: STEP=48"));
    CHECK_THAT(shell("stagesim sweep tuned.cl" + rows + "--vary-arg STEP=8,40,48").output,
               StartsWith("No point is best"));
    CHECK_THAT(shell("stagesim sweep tuned.cl --global 64 --local 64 --vary-arg STEP=8,40,48").output,
               StartsWith("No point is best"));

    const std::string sweep = "stagesim sweep mirror.cl --local 64 --arg bias=1 --vary-define STRIDE=32,1 ";
    for (const std::string problems : {"--global {N} --vary-define N=128,256 --results sizes.jsonl",
                                       "--global 128 --arg out=zeros:{N} --vary-define N=128,256",
                                       "--global 128 --vary-arg in=iota:128,zeros:128"}) {
        CAPTURE(problems);
        CHECK_THAT(shell(sweep + problems).output, StartsWith("Best: STRIDE=1 ") && !ContainsSubstring("!"));
    }
    CHECK_THAT(shell("stagesim merge sizes.jsonl").output,
               StartsWith("Best: STRIDE=1 ") && !ContainsSubstring("!"));
}

TEST_CASE_METHOD(Workspace, "compare calls no wrong variant the fastest, and allows for rounding") {
    for (const std::string step : {"8", "16", "48"}) {
        write("step" + step + ".cl", "#define STEP " + step + "\n" + read("row_sums.cl"));
    }
    CHECK_THAT(shell("stagesim compare step48.cl step8.cl step16.cl" + rows + "--json table.json").output,
               StartsWith("Fastest: ") && !StartsWith("Fastest: row_sums of step48"));
    CHECK(json("table.json")["variants"][0]["outvoted"] == true);
    CHECK_THAT(shell("stagesim compare step8.cl step48.cl" + rows).output,
               StartsWith("None is called the fastest"));

    const auto write_sums = [&](const std::string& name, const std::string& loop) {
        write(name, "kernel void k(global const float* in, global float* out) { float sum = 0; " + loop +
                        " sum += in[k * 256 + get_global_id(0)] / 3; out[get_global_id(0)] = sum; }");
    };
    write_sums("up.cl", "for (int k = 0; k < 64; ++k)");
    write_sums("down.cl", "for (int k = 63; k >= 0; --k)");
    write_sums("short.cl", "for (int k = get_global_id(0) == 255; k < 64; ++k)");
    const std::string launch = " --global 256 --local 64 --arg in=random:16384 --arg out=zeros:256";
    CHECK_THAT(shell("stagesim compare up.cl down.cl" + launch).output,
               StartsWith("Fastest: ") && ContainsSubstring("but for rounding"));
    CHECK_THAT(shell("stagesim compare up.cl short.cl" + launch).output, StartsWith("None is called"));
}

TEST_CASE_METHOD(Workspace, "a resumed sweep runs again each point whose inputs have changed") {
    write("k.cl", "#if FAST\n#include \"fast.h\"\n#endif\n" + read("mirror.cl"));
    write("card.toml", "format = 1\nextends = \"base.toml\"\n");
    const std::string base = "format = 1\nextends = \"fermi\"\nchip.clock_mhz = ";
    write("base.toml", base + "1000");
    const std::string save = "stagesim check" + mirror + "--save ";
    shell(save + "in=0.npy; cp 0.npy 1.npy; mkdir old; touch old/fast.h");
    const std::string sweep =
        "stagesim sweep k.cl -I old --global 128 --local 64 --arg bias=0 --arg in={FAST}.npy "
        "--device card.toml --vary-define FAST=0,1 --csv - ";
    const auto check_resumed = [&](const std::string& kept) {
        const auto resumed = shell(sweep + "--results points.jsonl");
        CHECK_THAT(resumed.errors, ContainsSubstring("holds " + kept + " of the points"));
        CHECK(resumed.output == shell(sweep).output);
    };
    shell(sweep + "--results points.jsonl");
    shell(sweep + "--results first.jsonl --shard 1/2");
    check_resumed("2");
    write("old/fast.h", "#define RACY 1\n");
    check_resumed("1");
    write("fast.h", "#error a header in front of the old one\n");
    check_resumed("1");
    write("fast.h", "");
    check_resumed("1");
    shell(save + "out=1.npy");
    check_resumed("1");
    write("base.toml", base + "100");
    check_resumed("0");

    shell(sweep + "--results second.jsonl --shard 2/2");
    CHECK_THAT(shell("stagesim merge first.jsonl second.jsonl").errors,
               ContainsSubstring("base.toml changed"));
}

TEST_CASE_METHOD(Workspace, "results that do not say what each point read still open") {
    CHECK_THAT(shell("stagesim merge version_1.jsonl").output, StartsWith("Best: STEP=8, 3.98 us."));

    write("k.cl", "#if FAST\n#include \"fast.h\"\n#endif\n" + read("mirror.cl"));
    write("fast.h", "");
    const std::string sweep = "stagesim sweep k.cl --global 128 --local 64 --arg bias=0 --vary-define "
                              "FAST=0,1 --results points.jsonl";
    const std::string table = shell(sweep).output;
    shell(R"(sed -i 's/,"sketch":.*/}/' points.jsonl)");
    const auto resumed = shell(sweep);
    CHECK_THAT(resumed.errors, !ContainsSubstring("[1/2]") && ContainsSubstring("[2/2]"));
    // Such a file has no range for the first line to show.
    CHECK(resumed.output.substr(resumed.output.find('\n')) == table.substr(table.find('\n')));
}

TEST_CASE_METHOD(Workspace, "variants that the model cannot tell apart are tied, and the others are not") {
    const std::string launch = " --global 128 --local 64 --arg bias=0 ";
    CHECK_THAT(shell("stagesim sweep mirror.cl" + launch + "--vary-set dram.latency=700,701,7000").output,
               ContainsSubstring("Tied: 1 point") && ContainsSubstring("= 701") &&
                   ContainsSubstring("  7000"));
    write("twin.cl", read("mirror.cl"));
    CHECK_THAT(shell("stagesim compare mirror.cl twin.cl" + launch).output, ContainsSubstring("Tied: "));
    CHECK_THAT(shell("stagesim compare mirror.cl --device h100,g80" + launch).output,
               ContainsSubstring("likely from") && !ContainsSubstring("Tied"));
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
