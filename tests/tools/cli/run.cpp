#include "tests/support/catch.hpp"
#include "tests/tools/cli/workspace.hpp"

namespace stagesim::tests {
namespace {

TEST_CASE_METHOD(Workspace, "the exit status and the reports tell a clean kernel from a racy one") {
    const auto clean = shell("stagesim run --json clean.json" + mirror);
    CHECK(clean.status == 0);
    CHECK_THAT(clean.output, StartsWith("mirror on h100: no errors") && ContainsSubstring("Main cause") &&
                                 !ContainsSubstring("\x1b"));
    CHECK(json("clean.json")["profile"]["cycles"] > 0);

    const auto racy = shell("stagesim check" + mirror + "-DRACY --json racy.json --sarif racy.sarif");
    CHECK(racy.status == 1);
    CHECK_THAT(racy.output, ContainsSubstring("8 | tile[i * STRIDE] = in[get_global_id(0)];"));
    CHECK(json("racy.json")["findings"][0]["kind"] == "data-race");
    CHECK(json("racy.sarif")["runs"][0]["results"][0]["ruleId"] == "data-race");
    CHECK_THAT(shell("stagesim check" + mirror + "-DRACY --suppress data-race:mirror.cl:8").output,
               ContainsSubstring("1 suppressed"));
    CHECK(shell("stagesim profile" + mirror + "--budget conflicts=0").status == 0);
    CHECK(shell("stagesim profile" + mirror + "--budget conflicts=0 -D STRIDE=2").status == 1);
}

TEST_CASE_METHOD(Workspace, "neither the thread count nor the launch's spelling changes the report") {
    const std::string run = "stagesim run mirror.cl -DRACY --arg bias=0 --json - ";
    const std::string report = shell(run + "--global 1024 --local 64 --threads 1").output;
    CHECK(nlohmann::json::accept(report));
    CHECK(shell(run + "--grid 16 --block 64 --threads 2").output == report);
    CHECK(shell(run + "--grid 16 --local 64 --threads 7").output == report);
}

TEST_CASE_METHOD(Workspace, "a saved buffer is the next run's input") {
    REQUIRE(shell("stagesim check" + mirror + "--save out=once.npy --save in=in.bin").status == 0);
    REQUIRE(shell("stagesim profile mirror.cl --global 128 --local 64 --arg in=once.npy --arg out=zeros:128 "
                  "--arg bias=0 --save out=twice.bin")
                .status == 0);
    CHECK(read("twice.bin").size() == 512);
    CHECK(read("twice.bin") == read("in.bin"));
    CHECK(read("once.npy").substr(128) != read("in.bin"));
}

TEST_CASE_METHOD(Workspace, "a launch file runs from any folder, and its buffers are dumped") {
    const auto result = shell("mkdir elsewhere && cd elsewhere && stagesim check ../mirror.sim");
    CHECK(result.status == 0);
    CHECK_THAT(result.output, ContainsSubstring("Argument 'out': 16 bytes\n  out[0] = 41\n  out[1] = 31\n"));
    CHECK_THAT(
        shell("mkdir sims && mv mirror.sim 'sims/A B.SIM' && stagesim profile sims/A* --arg bias=2").output,
        ContainsSubstring("out[0] = 42"));
}

TEST_CASE_METHOD(Workspace, "a launch file's noinit, ro and wo are enforced") {
    write("add.cl", "__kernel void k(__global int* total) { *total += 1; }");
    const auto with = [&](const std::string& words) {
        write("add.sim", "add.cl k 1 1 1 1 1 1 <size=4 " + words + ">");
        return shell("stagesim check add.sim").output;
    };
    CHECK_THAT(with("fill=0"), ContainsSubstring("no errors"));
    CHECK_THAT(with("noinit"), ContainsSubstring("error: uninitialized-read"));
    CHECK_THAT(with("fill=0 ro"), ContainsSubstring("error: constant-write"));
    CHECK_THAT(with("fill=0 wo"), ContainsSubstring("error: write-only-read"));
}

TEST_CASE_METHOD(Workspace, "--save writes the results for values that count up, and variables too") {
    write("far.cu", "__device__ int last;\n"
                    "__global__ void k(const int* at, int* out) { last = out[300000 + at[0]] = at[1]; }");
    CHECK(shell("stagesim run far.cu --grid 1 --block 1 --save out=out.bin --save last=last.bin").status ==
          0);
    const std::string two("\2\0\0\0", sizeof(int));
    CHECK(read("last.bin") == two);
    CHECK(read("out.bin").substr(300'001 * sizeof(int), sizeof(int)) == two);
}

TEST_CASE_METHOD(Workspace, "an input that had to grow is no output in a comparison") {
    write("two.cl", "kernel void near(global int* in, global int* out) { *out = in[1] - in[0]; }\n"
                    "kernel void far(global int* in, global int* out) { *out = in[900001] - in[900000]; }");
    CHECK_THAT(
        shell("stagesim compare two.cl --kernel near,far --global 1 --local 1 --arg out=zeros:1").output,
        ContainsSubstring("All outputs are equal"));
}

TEST_CASE_METHOD(Workspace, "an array from a file takes a mark and an offset, and is not overwritten") {
    write("back.cl", "kernel void k(global int* in, global int* out) { *out = in[-1]; }");
    const std::string check = "stagesim check back.cl --global 1 --local 1 --arg out=zeros:1 ";
    REQUIRE(shell(check + "--arg in=5,6,7@1 --save in=a@b.npy").status == 0);
    CHECK(shell(check + "--arg in=a@b.npy").status == 1);
    CHECK(shell(check + "--arg in=ro:a@b.npy@2 --save out=out.bin").status == 0);
    CHECK(read("out.bin").front() == 6);
    CHECK(shell(check + "--arg in=ro:a@b.npy@2 --json a@b.npy").status == 2);
}

TEST_CASE_METHOD(Workspace, "a buffer that is given as null is a null pointer") {
    write("bias.cl", "__kernel void k(__global int* out, __global int* bias) { *out = bias ? *bias : -1; }");
    write("bias.sim", "bias.cl k 1 1 1 1 1 1 <size=4 fill=0 dump> <null>");
    const auto without = shell("stagesim run bias.sim");
    CHECK(without.status == 0);
    CHECK_THAT(without.output, ContainsSubstring("out[0] = -1"));
    CHECK_THAT(shell("stagesim run bias.sim --arg bias=fill:1:7").output, ContainsSubstring("out[0] = 7"));
    CHECK_THAT(shell("stagesim check bias.sim --arg out=null").output,
               ContainsSubstring("The pointer is null"));
}

TEST_CASE_METHOD(Workspace, "a million racing accesses give one screen") {
    const auto result = shell("stagesim run mirror.cl -DRACY --global 1048576 --local 128 --arg bias=0 "
                              "--arg in=zeros:1048576 --arg out=zeros:1048576");
    CHECK(result.status == 1);
    CHECK(std::ranges::count(result.output, '\n') <= 30);
}

TEST_CASE_METHOD(Workspace, "bad input ends with status 2, its cause and its remedy") {
    write("broken.cl", "__kernel void k() {\n  missing = 1;\n}\n");
    write("broken.toml", "extends = \n");
    write("notes.txt", "");
    const std::string check = "check" + mirror;
    const auto [words, message] = GENERATE_COPY(table<std::string, std::string>({
        {"", "Examples:"},
        {"chekc mirror.cl", "unknown command 'chekc'"},
        {"check", "FILE is required"},
        {"check absent.cl", "cannot read absent.cl: No such file"},
        {"check .", "not a regular file"},
        {"check notes.txt", "must end in .cpp"},
        {"check broken.cl --global 1 --local 1", "broken.cl:2"},
        {"check mirror.cl", "--global 1024 --local 64"},
        {"check mirror.cl --global 64 --local 64", "--arg bias=<int>"},
        {"check mirror.cl --global 100 --local 64 --arg bias=0", "100"},
        {"check mirror.cl --global 0 --local 64", "--global: '0' is not a size"},
        {"check mirror.cl --global 1,1,1,1 --local 1", "is not a size"},
        {"check mirror.cl --grid 9999999999999999999 --block 64", "smaller launch"},
        {"check mirror.cl --grid 99999999999 --block 64", "--max-items"},
        {check + "--golbal 4", "unknown flag '--golbal'; see 'stagesim check --help'"},
        {"--device g80 " + check, "the command comes first"},
        {check + "--device", "--device needs a value"},
        {check + "--json --full", "--json needs its PATH before --full"},
        {check + "--local 32", "--local is given twice"},
        {check + "spin.cl", "unexpected argument 'spin.cl'"},
        {check + "--grid 2", "--global and --grid"},
        {check + "--kernel mirrro", "mirror"},
        {check + "--device h900", "h100"},
        {check + "--device broken.toml", "broken.toml"},
        {check + "--device g80 -DSTRIDE=64", "local memory"},
        {check + "--set chip.speed=1", "chip.speed"},
        {check + "--arg bias=1", "bias is given twice"},
        {check + "--arg bais=1", "it takes (in, out, bias)"},
        {check + "--arg 5", "NAME=VALUE"},
        {check + "--save bias=b.bin", "not a buffer"},
        {check + "--threads 0", "from 1 to"},
        {check + "--schedule sideways", "random:SEED"},
        {check + "--acks never", "manual"},
        {check + "--suppress data-race:twelve", "not a count"},
        {check + "--budget cycles=1", "needs a profile"},
        {check + "--budget barrier=0.2", "like 20%"},
        {check + "--budget speed=1", "choose from cycles"},
        {check + "--max-buffer-bytes 1000", "--max-buffer-bytes"},
        {check + "--json absent/report.json", "its folder does not exist"},
        {check + "--json .", "it is a folder"},
        {check + "--json mirror.cl", "already uses it"},
        {check + "--json same --sarif ./same", "already uses it"},
        {check + "> /dev/full", "standard output"},
        {"devices h900", "rv730"},
    }));
    const auto result = shell("stagesim " + words);
    CHECK(result.status == 2);
    CHECK_THAT(result.errors, ContainsSubstring(message));
}

TEST_CASE_METHOD(Workspace, "run prints the findings even if the device cannot take the kernel") {
    const auto racy = shell("stagesim run" + mirror + "--device g80 -DSTRIDE=64 -DRACY");
    CHECK(racy.status == 1);
    CHECK_THAT(racy.output, ContainsSubstring("data-race") && ContainsSubstring("No profile"));
    CHECK(shell("stagesim run" + mirror + "--device g80 -DSTRIDE=64").status == 2);
}

TEST_CASE_METHOD(Workspace, "older outputs survive a failed run") {
    write("report.json", "older");
    CHECK(shell("stagesim check" + mirror + "--json report.json -DSTRIDE=oops").status == 2);
    CHECK(shell("stagesim check" + mirror + "--json report.json --save out=/dev/full").status == 2);
    CHECK_THAT(shell("ulimit -f 1; stagesim run" + mirror + "--json report.json").errors,
               ContainsSubstring("File too large"));
    CHECK(read("report.json") == "older");
    CHECK(shell("ls report*").output == "report.json\n");

    CHECK(shell("ln -s report.json link && stagesim check" + mirror + "--json link && test -L link").status ==
          0);
    CHECK(json("report.json")["kernel"] == "mirror");
}

TEST_CASE_METHOD(Workspace, "Ctrl-C on a terminal ends the progress line with a partial report") {
    write("report.json", "older");
    // `script` supplies the terminal; Ctrl-C is typed once the progress line shows.
    const auto result = shell(R"(touch screen; {
        until grep -q 'Ctrl-C stops' screen; do sleep 0.1; done; printf '\3'
        until grep -q partial screen; do sleep 0.1; done
    } | TERM=xterm NO_COLOR= SHELL=/bin/sh script -qefc 'exec stagesim check spin.cl --global 65536 --local 32 \
            --arg rounds=2000000 --json report.json' screen)");
    CHECK(result.status == 130);
    CHECK_THAT(result.output, ContainsSubstring("of 2,048 work-groups") &&
                                  ContainsSubstring("\x1b[1;31merror: out-of-bounds"));
    CHECK(read("report.json") == "older");
}

TEST_CASE_METHOD(Workspace, "the help has examples and fits 80 columns") {
    const std::string command =
        GENERATE("", "run", "check", "profile", "compare", "sweep", "merge", "export", "devices");
    CHECK_THAT(shell("stagesim " + command + " --help").output, ContainsSubstring("Examples:"));
    CHECK(shell("stagesim " + command + " --help | grep -E '.{81}'").output.empty());
}

TEST_CASE_METHOD(Workspace, "devices lists the devices, and one's parameters") {
    CHECK_THAT(shell("stagesim devices").output,
               ContainsSubstring("rv730") && ContainsSubstring("(the default)"));
    CHECK_THAT(shell("stagesim devices h100 --set chip.compute_units=4").output,
               ContainsSubstring("chip.compute_units = 4\n") && ContainsSubstring("source: "));
    CHECK(shell("stagesim help devices").output == shell("stagesim devices --help").output);
    CHECK_THAT(shell("stagesim --version").output, StartsWith("stagesim 0."));
}

TEST_CASE_METHOD(Workspace, "a DSL file's kernels are chosen by name, or compared all at once") {
    REQUIRE(shell("cp $ROOT/examples/wait_ack.cpp .").status == 0);
    CHECK_THAT(shell("stagesim run wait_ack.cpp").errors,
               ContainsSubstring("interleaved, batched, scalar, vectorized, wide"));
    CHECK_THAT(shell("stagesim run wait_ack.cpp --kernel fast").errors,
               ContainsSubstring("no kernel named 'fast'"));
    CHECK_THAT(shell("stagesim profile wait_ack.cpp --kernel batched --grid 8 --json fast.json").output,
               StartsWith("batched on rv730"));
    shell("stagesim run wait_ack.cpp --kernel interleaved --grid 8 --json slow.json");
    const nlohmann::json advice = json("slow.json")["advice"][0];
    CHECK(advice["kind"] == "batch-reads");
    CHECK(advice["cycles"].get<double>() ==
          Approx(json("fast.json")["profile"]["cycles"].get<double>()).epsilon(0.1));
    CHECK(shell("stagesim export wait_ack.cpp --kernel wide --to opencl -o wide.cl && "
                "stagesim check wide.cl --global 64 --local 64")
              .status == 0);
    CHECK_THAT(shell("stagesim export wait_ack.cpp --kernel wide --to cuda --host").output,
               ContainsSubstring("int main("));
    CHECK_THAT(shell("stagesim compare wait_ack.cpp --grid 8").output,
               ContainsSubstring("All outputs are equal") && ContainsSubstring("wide") &&
                   ContainsSubstring("wait_ack") && ContainsSubstring("Acks: rv730 keeps"));
}

TEST_CASE_METHOD(Workspace, "each device of a command gets its own build of a CUDA file") {
    write("builds.cu", R"(__global__ void builds(int* out) {
        #if __CUDA_ARCH__ == 800
            out[32] = 1;
        #elif __CUDA_ARCH__ == 890
            asm volatile("fence.proxy.async;");
        #endif
            out[threadIdx.x] = 1;
        })");
    const std::string launch = " builds.cu --grid 1 --block 32 --arg out=zeros:32 ";
    CHECK(shell("stagesim check" + launch).status == 0);
    CHECK(shell("stagesim check" + launch + "--device a100").status == 1);
    CHECK(shell("stagesim check" + launch + "--set chip.compute_capability=80").status == 1);
    CHECK_THAT(shell("stagesim run" + launch + "--device t4").output,
               ContainsSubstring("Model       fitted."));
    const auto refused = shell("stagesim profile" + launch + "--device rtx4090");
    CHECK(refused.status == 2);
    CHECK_THAT(refused.errors,
               ContainsSubstring("builds.cu:5: fence.proxy.async needs compute capability 9.0") &&
                   ContainsSubstring("--device, such as h100"));

    shell("stagesim compare" + launch + "--device t4,a100,rtx4090,h100 --json cards.json");
    const nlohmann::json compared = json("cards.json");
    std::vector<std::string> statuses;
    for (const nlohmann::json& variant : compared["variants"]) {
        statuses.push_back(variant["status"]);
    }
    CHECK(statuses == std::vector<std::string>{"clean", "has_errors", "cannot_run", "clean"});
    CHECK_THAT(shell("stagesim sweep" + launch + "--vary-device t4,a100,rtx4090 --csv -").output,
               ContainsSubstring("t4,true,clean") && ContainsSubstring("a100,false,has_errors") &&
                   ContainsSubstring("rtx4090,false,cannot_run"));
}

} // namespace
} // namespace stagesim::tests
