#include "tests/tools/lab/classroom.hpp"

#include <fmt/format.h>

namespace stagesim::tests {
namespace {

/// A lab in the folder "own" that reverses each group's elements through dynamic local memory.
void write_reversing_lab(const Classroom& room, const std::string& type, const std::string& contents) {
    room.run("mkdir -p own && echo '# Reverse' >own/README.md && echo '#define ITEMS 16' >own/items.h");
    room.write("own/rubric.toml", fmt::format(R"(format = 1
        title = "Reverse"
        kernel = "reverse"
        languages = ["opencl"]
        device = "h100"
        files = ["items.h"]
        launch = {{ global = ["n"], local = [16], shared = 2048 }}
        buffers.in = {{ type = "{0}", size = "n", {1} }}
        buffers.out = {{ type = "{0}", size = "n", expected = "solution" }}
        case = [{{ numbers = {{ n = 32 }} }}, {{ numbers = {{ n = 32 }}, hidden = true }}]
        marks = {{ output = 4, no_errors = 3, hidden = 3 }})",
                                              type, contents));
    const auto kernel = [&](const std::string& index) {
        return fmt::format(R"(#include "items.h"
            #pragma OPENCL EXTENSION cl_khr_fp16 : enable
            kernel void reverse(global const {0}* in, global {0}* out, local {0}* tile) {{
                tile[get_local_id(0)] = in[get_global_id(0)];
                barrier(CLK_LOCAL_MEM_FENCE);
                out[get_global_id(0)] = tile[{1}];
            }})",
                           type, index);
    };
    room.write("own/starter.cl", kernel("get_local_id(0)"));
    room.write("own/solution.cl", kernel("ITEMS - 1 - get_local_id(0)"));
}

TEST_CASE("a buffer may have any element type") {
    const std::string type = GENERATE("char", "uchar", "short", "ushort", "uint", "long", "ulong", "half",
                                      "double", "float4", "uchar3");
    const Classroom room;
    write_reversing_lab(room, type, "random = [0, 100]");
    CHECK_THAT(room.run("stagesim lab verify own"), ContainsSubstring("Sound: 1 of 1"));
}

TEST_CASE("a buffer of the wrong type is an error") {
    const Classroom room;
    write_reversing_lab(room, "float", "random = [0, 100]");
    CHECK_THAT(room.run("sed -i 's/\"float\"/\"int\"/' own/rubric.toml && stagesim lab verify own", 2),
               ContainsSubstring("give both the same type"));
}

TEST_CASE("a lab's data, headers and expected outputs reach students and graders, and its solution does not",
          "[needs_confinement]") {
    const Classroom room;
    write_reversing_lab(room, "int", "file = \"data/in.npy\"");
    room.run(
        R"(mkdir own/data class && stagesim check own/starter.cl --global 32 --local 16 --arg in=random:32 --arg out=zeros:32 \
                    --arg tile=local:16 --save out=own/data/in.npy
                stagesim lab init mine --course own && cp own/solution.cl class/right.cl && cp own/starter.cl class/wrong.cl)");
    room.run("grep -rF 'ITEMS - 1' mine", 1);
    CHECK_THAT(room.run("cd mine && stagesim lab check", 1),
               ContainsSubstring("expected") && ContainsSubstring("wrong"));
    room.run("cp own/solution.cl mine/own/kernel.cl && cd mine && stagesim lab check");
    room.grade("class --course own");
    CHECK_THAT(room.read("grades/grades.csv"),
               ContainsSubstring("right,10,10") && ContainsSubstring("wrong,0,10"));
}

TEST_CASE("right answers in other styles get full marks", "[needs_confinement]") {
    const Classroom room;
    room.run(R"sh(mkdir -p class/ada
        (printf '/*\n#define ITEMS 32\n*/\n#if 0\n#define ITEMS 64\n#endif\n'; sed 's/ITEMS 128/ITEMS (128)/' $LABS/19*/solution.cl) >class/ada/lab19.cl
        sed 's/event_t arriving =/event_t events[2]; events[0] =/; s/&arriving/\&events[current]/; s/ arriving =/ events[1 - current] =/' \
            $LABS/13*/solution.cl >class/ada/lab13.cl
        grep -q 'events.1 - current' class/ada/lab13.cl)sh");
    CHECK_THAT(room.grade("class --lab 13 --lab 19"), ContainsSubstring("20 of 20"));
}

TEST_CASE("a hidden range finds the one size that fails", "[needs_confinement]") {
    const Classroom room;
    room.run(
        R"(mkdir class && sed 's/if (i < n) {/if (i < n + (n == 187)) {/' $LABS/18*/solution.cl >class/ada.cl)");
    room.grade("class --lab 18");
    CHECK_THAT(room.read("grades/grades.csv"), ContainsSubstring("ada,3,10") &&
                                                   ContainsSubstring("out-of-bounds") &&
                                                   !ContainsSubstring("187"));
}

TEST_CASE("an answer may be a whole program, which is confined like any other", "[needs_landlock]") {
    const Classroom room;
    room.run("cp -r $ROOT/tests/tools/lab/program own && stagesim lab init mine --course own");
    CHECK_THAT(room.run("stagesim lab verify own"), ContainsSubstring("Sound: 1 of 1"));
    CHECK_THAT(room.run("cd mine && stagesim lab check", 1),
               ContainsSubstring("It printed:\ntotal") && ContainsSubstring("data-race"));

    room.run(R"sh(mkdir class && cp own/solution.cu class/right.cu
        start() { printf '#include <cstdio>\n#include <cstdlib>\n#include <unistd.h>\nint start = [] { %s; return 0; }();\n' "$1"; cat own/solution.cu; }
        start 'std::abort()' >class/crashes.cu
        start "if (fork() >= 0 || std::fopen(\"$PWD/own/solution.cu\", \"r\")) std::abort()" >class/confined.cu)sh");
    const std::string flags = GENERATE("", " --no-sandbox");
    room.run("stagesim grade class --course own" + (room.has_sandbox() ? flags : " --no-sandbox"));
    CHECK_THAT(room.read("grades/grades.csv"),
               ContainsSubstring("right,10,10") && ContainsSubstring("confined,10,10") &&
                   ContainsSubstring("crashes,0,10") && ContainsSubstring("crashed (Aborted)"));
}

TEST_CASE("a course and a student's folder from the release still work") {
    const Classroom room;
    room.run("cp -r $ROOT/tests/tools/lab/released/{course,student} .");
    CHECK_THAT(room.run("stagesim lab verify course"), ContainsSubstring("Sound: 1 of 1"));
    CHECK_THAT(room.run("cd student && stagesim lab list"), ContainsSubstring("3 of 9 marks"));
    CHECK_THAT(room.run("cd student && stagesim lab hint"), ContainsSubstring("Hint 2 of"));
    CHECK_THAT(
        room.run(
            "cd student/05-coalescing && cp ../../course/05*/solution.cl kernel.cl && stagesim lab check"),
        ContainsSubstring("passed, 9 of 9"));
}

} // namespace
} // namespace stagesim::tests
