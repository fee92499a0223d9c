#include "tests/support/catch.hpp"
#include "tests/tools/cli/workspace.hpp"

#include <cmath>
#include <map>
#include <set>

// What the command's outputs may replace, and what other programs make of them.
namespace stagesim::tests {
namespace {

TEST_CASE_METHOD(Workspace, "no output replaces an input or a source") {
    write("macros.txt", "#define STRIDE 2\n");
    write("late.txt", "");
    write("k.cl", "#include \"macros.txt\"\n#if LATE\n#include \"late.txt\"\n#endif\n" + read("mirror.cl"));
    write("base.card", "format = 1\nextends = \"fermi\"\n");
    write("mine.card", "format = 1\nextends = \"base.card\"\n");
    write("by_hand.cu", "__global__ void k() {}\n");
    REQUIRE(
        shell("stagesim check" + mirror + "--save in=in64.npy && ln -s k.cl soft && ln k.cl hard").status ==
        0);

    const std::string launch = " --global 128 --local 64 --arg bias=0 ";
    const std::string sweep = "sweep k.cl" + launch + "--vary-define LATE=0,1 ";
    const std::vector<std::pair<std::string, std::string>> attempts{
        {"compare" + launch + "--json spin.cl k.cl mirror.cl", "spin.cl"},
        {"compare k.cl mirror.cl" + launch + "--json macros.txt", "macros.txt"},
        {"check" + launch + "--sarif spin.cl k.cl", "spin.cl"},
        {"check k.cl" + launch + "--html macros.txt", "macros.txt"},
        {"check k.cl" + launch + "--json soft", "k.cl"},
        {"check k.cl" + launch + "--json hard", "hard"},
        {"check k.cl" + launch + "--arg in=in64.npy --save out=./in64.npy", "in64.npy"},
        {"check mirror.sim --save out=mirror.cl", "mirror.cl"},
        {"profile k.cl" + launch + "--device mine.card --trace base.card", "base.card"},
        {sweep + "--csv late.txt", "late.txt"},
        {sweep + "--device mine.card --plot mine.card", "mine.card"},
        {sweep + "-DLATE=1 --vary-arg in=in64.npy,iota:128 --csv in64.npy", "in64.npy"},
        {"sweep k.cl -DLATE" + launch + "--vary-local 32,64 --results late.txt", "late.txt"},
        {"merge version_1.jsonl --csv version_1.jsonl", "version_1.jsonl"},
        {"export mirror.cl --to cuda --output by_hand.cu", "by_hand.cu"},
        {"lab autograder --lab 1 spin.cl", "spin.cl"},
        {"grade . --lab 1 --gradescope spin.cl", "spin.cl"},
    };
    for (const auto& [words, victim] : attempts) {
        const std::string before = read(victim);
        const auto result = shell("stagesim " + words);
        CHECK(result.status == 2);
        CHECK_THAT(result.errors, ContainsSubstring("cannot write"));
        CHECK(read(victim) == before);
    }
}

TEST_CASE_METHOD(Workspace, "a sweep replaces no header of a point that it has not compiled") {
    const std::string header = "#error this point does not compile\n";
    write("second.def", header);
    write("table.csv", "#define STRIDE 2\n");
    write("k.cl",
          "#include \"table.csv\"\n#if X == 2\n#include \"second.def\"\n#endif\n" + read("mirror.cl"));
    const std::string sweep = "sweep k.cl --global 128 --local 64 --arg bias=0 --vary-define X=1,2 ";
    REQUIRE(shell("stagesim " + sweep + "--results all.jsonl --csv points.txt --plot plot.txt").status == 0);
    for (const std::string& words :
         {sweep + "--csv second.def", sweep + "--shard 1/2 --results part.jsonl --plot second.def",
          std::string("merge all.jsonl --csv second.def"), std::string("merge all.jsonl --csv table.csv")}) {
        CAPTURE(words);
        CHECK_THAT(shell("stagesim " + words).errors, ContainsSubstring("cannot write"));
    }
    CHECK(read("second.def") == header);
    CHECK(shell("stagesim merge all.jsonl --csv points.txt --plot plot.txt").status == 0);
}

TEST_CASE_METHOD(Workspace, "an export replaces an earlier export") {
    const std::string to_opencl =
        "stagesim export \"$ROOT/examples/wait_ack.cpp\" --kernel batched --to opencl ";
    CHECK(shell(to_opencl + "-o k.cl && " + to_opencl + "-o k.cl").status == 0);
    CHECK(shell(to_opencl + "--host -o k.cpp && " + to_opencl + "--host -o k.cpp").status == 0);
}

TEST_CASE_METHOD(Workspace, "the members of a struct are matched with an array's fields by name") {
    write("k.cl", "typedef struct { int low, high; } Range;\nkernel void k(global Range* ranges) {}");
    const auto status_with = [&](const std::string& first, const std::string& second) {
        const std::string header = "{'descr': [('" + first + "', '<i4'), ('" + second +
                                   "', '<i4')], 'fortran_order': False, 'shape': (1,)}";
        write("r.npy", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
                           "12345678");
        return shell("stagesim check k.cl --global 1 --local 1 --arg ranges=r.npy").status;
    };
    CHECK(status_with("low", "high") == 0);
    CHECK(status_with("high", "low") == 2);
    CHECK(status_with("LOW", "High") == 0);
    CHECK(status_with("HIGH", "Low") == 2);
}

TEST_CASE_METHOD(Workspace, "only the same check of the same launch has the same SARIF category") {
    const auto sarif_run = [&](const std::string& words) {
        return nlohmann::json::parse(shell("stagesim " + words + " mirror.cl --sarif -").output)["runs"][0];
    };
    const auto category = [&](const std::string& words) {
        const std::string id = sarif_run(words)["automationDetails"]["id"];
        return id.substr(0, id.rfind('/'));
    };
    const std::string launch = " --global 128 --local 64 --arg bias=0";
    std::set<std::string> categories;
    for (const std::string& words :
         {"check" + launch, "check --device h100" + launch, "profile" + launch, "check -DRACY" + launch,
          "check --arg in=iota:128" + launch, std::string("check --global 128 --local 32 --arg bias=0")}) {
        CHECK(categories.insert(category(words)).second);
    }
    CHECK(categories.contains(category("check --threads 1 --werror" + launch)));

    const nlohmann::json profiled = sarif_run("profile -DRACY" + launch);
    CHECK(profiled["properties"]["checked"] == false);
    CHECK_THAT(profiled["invocations"][0]["toolExecutionNotifications"].dump(),
               ContainsSubstring("not checked"));
}

TEST_CASE_METHOD(Workspace, "the trace's slices do not overlap once they are rounded to nanoseconds") {
    REQUIRE(shell("stagesim profile" + mirror + "--trace trace.json").status == 0);
    const nlohmann::json events = json("trace.json")["traceEvents"];
    std::map<std::pair<int, int>, long> ends;
    for (const nlohmann::json& event : events) {
        if (event["ph"] == "X") {
            const long start = std::lround(1000 * event["ts"].get<double>());
            long& end = ends[{event["pid"], event["tid"]}];
            CHECK(start >= end);
            end = start + std::lround(1000 * event["dur"].get<double>());
        }
    }
    CHECK_FALSE(ends.empty());
}

} // namespace
} // namespace stagesim::tests
