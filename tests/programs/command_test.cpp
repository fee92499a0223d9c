#include "tests/support/catch.hpp"
#include "tests/tools/cli/workspace.hpp"

namespace stagesim::tests {

TEST_CASE_METHOD(Workspace, "a run is reported however it goes") {
    REQUIRE(shell("cp $ROOT/tests/programs/driver/endings.cu . && stagesim nvcc -O2 -arch=sm_90 -o endings "
                  "endings.cu")
                .succeeded());

    // The program keeps its input, its output and its status, and may be started without the command.
    const auto plain = shell("echo 7 | ./endings status");
    CHECK(plain.status == 7);
    CHECK_THAT(plain.errors, ContainsSubstring("no errors") && ContainsSubstring("fill: 3 launches") &&
                                 ContainsSubstring("mean nothing"));

    const auto timed = shell("stagesim exec endings --profile --json report.json --html page.html");
    const nlohmann::json launches = json("report.json")["launches"];
    CHECK(std::stod(timed.output) / 1000 ==
          Approx(launches[0]["seconds"].get<double>() + launches[1]["seconds"].get<double>()).epsilon(1e-3));
    CHECK_THAT(timed.errors, ContainsSubstring("%") && ContainsSubstring("predictions"));
    CHECK(shell("grep -o '<template class=\"kernel\">' page.html | wc -l").output == "2\n");

    // A finding stands once, with the lines that launched and allocated.
    const auto crashed = shell("stagesim exec endings --json report.json -- crash");
    CHECK(crashed.status == 1);
    CHECK_THAT(crashed.errors, ContainsSubstring("crashed (Aborted)") &&
                                   ContainsSubstring("cudaMalloc(&data") &&
                                   ContainsSubstring("++launch) fill<<<"));
    CHECK(json("report.json")["findings"].size() == 1);
    CHECK(json("report.json")["findings"][0]["count"] == 3);

    const auto stopped =
        shell("mkfifo said; stagesim exec endings -- spin >said & head -1 said; kill -INT $!; wait $!");
    CHECK(stopped.status == 130);
    CHECK_THAT(stopped.errors, ContainsSubstring("out-of-bounds") && ContainsSubstring("interrupted"));

    CHECK(shell("stagesim exec endings -- interleave").status == 0);
    CHECK_THAT(shell("stagesim exec endings -- collide").errors, ContainsSubstring("data-race"));
    CHECK_THAT(shell("stagesim exec endings -- forget").errors,
               ContainsSubstring("error: uninitialized-read"));
    CHECK(shell("stagesim exec endings --max-buffer-bytes 1000000 -- greedy").output ==
          "cudaErrorMemoryAllocation\n");
}

TEST_CASE_METHOD(Workspace, "a project builds file by file, and the cache follows its headers") {
    write("step.h", "#define STEP 2\n");
    write("kernel.cu", R"(#include "step.h"
__global__ void step(int* number) { *number += STEP; }
extern "C" void launch(int* number) { step<<<1, 1>>>(number); })");
    write("main.c", R"(#include <cuda_runtime_api.h>
void launch(int* number);
int main(void) {
    int* number;
    cudaMallocManaged((void**)&number, sizeof *number, cudaMemAttachGlobal);
    *number = FIRST;
    launch(number);
    cudaDeviceSynchronize();
    return *number;
})");
    const std::string build =
        "stagesim nvcc -gencode arch=compute_80,code=sm_80 -Xcompiler -Wall,-fPIC -MMD -c kernel.cu && "
        "stagesim nvcc -DFIRST=10 main.c kernel.o -lcudart -o app && stagesim exec ./app";
    CHECK(shell(build).status == 12);
    CHECK_THAT(read("kernel.d"), StartsWith("kernel.o:") && ContainsSubstring("step.h"));
    write("step.h", "#define STEP 3\n");
    CHECK(shell(build).status == 13);
}

TEST_CASE_METHOD(Workspace, "what cannot be built or started is refused with its cause") {
    write("wrong.cu", "int main() { return nothing; }");
    write("lonely.c", "int other(void); int main(void) { return other(); }");
    const auto [command, cause] = GENERATE(table<std::string, std::string>({
        {"exec wrong.cu", "nothing"},
        {"exec lonely.c", "does not link"},
        {"exec missing.cu", "no file missing.cu"},
        {"exec ./missing", "cannot start"},
        {"exec true 1024", "after --"},
        {"nvcc --frobnicate wrong.cu", "--frobnicate"},
        {"nvcc -ptx wrong.cu", "only objects"},
        {"nvcc lonely.c -o wrong.cu", "write over"},
    }));
    const auto result = shell("stagesim " + command);
    CHECK(result.status == 2);
    CHECK_THAT(result.errors, ContainsSubstring(cause));
}

} // namespace stagesim::tests
