#include "tests/tools/lab/classroom.hpp"

#include <fmt/format.h>

#include <arpa/inet.h>
#include <unistd.h>

namespace stagesim::tests {
namespace {

/// A port on the loopback interface that takes connections.
class Listener {
public:
    Listener() {
        auto* const generic = reinterpret_cast<sockaddr*>(&address_);
        socklen_t size = sizeof(address_);
        REQUIRE(bind(socket_, generic, size) == 0);
        REQUIRE(listen(socket_, SOMAXCONN) == 0);
        REQUIRE(getsockname(socket_, generic, &size) == 0);
    }
    ~Listener() { close(socket_); }
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    unsigned port() const { return ntohs(address_.sin_port); }

private:
    int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    sockaddr_in address_{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
};

TEST_CASE("a class gets a CSV and reports, the same on a second run", "[needs_landlock]") {
    const Classroom room;
    room.run(
        R"(mkdir -p class/{empty,=sum,nested/labs/05-coalescing} && stagesim lab init class/whole --language cuda
                cp $LABS/01*/solution.cu class/whole/01-indexing/kernel.cu
                cp $LABS/01*/solution.cl class/=sum/01-indexing.cl
                sed 's/get_global_size(0)/512/' $LABS/05*/solution.cl >class/nested/labs/05-coalescing/kernel.cl)");
    room.run("touch class/packed.zip");
    CHECK_THAT(room.grade("class --lab 1 --lab 5"), ContainsSubstring("packed.zip was passed over"));
    CHECK_THAT(room.read("grades/grades.csv"),
               StartsWith("student,marks,out_of,01-indexing,05-coalescing,reasons") &&
                   ContainsSubstring("'=sum,10,20,10,0,") &&
                   ContainsSubstring("empty,0,20,0,0,01-indexing: no answer") &&
                   ContainsSubstring("nested,3,20,0,3,") && ContainsSubstring("whole,14,20,10,4,"));
    // 5003 is the hidden size on which it fails.
    CHECK_THAT(room.read("grades/reports/nested.txt"),
               ContainsSubstring("With other sizes") && !ContainsSubstring("5003"));

    room.grade("class --lab 1 --lab 5 --jobs 1 --output again");
    room.run("diff -r grades again");
    room.run("! stagesim grade class --lab 1 --no-sandbox --output class/nested 2> refusal.txt");
    CHECK_THAT(room.read("refusal.txt"), ContainsSubstring("holds a submission"));
}

TEST_CASE("a submission that misbehaves gets a reason, and harms no other", "[needs_confinement]") {
    const auto on_start = [](const std::string& statements) {
        return "#include <cstdio>\n#include <cstdlib>\n#include <unistd.h>\nint start = [] { " + statements +
               " return 0; }();\n";
    };
    const std::string kernel = "__kernel void add(__global int* a, __global int* b, __global int* out) ";
    const std::vector<std::array<std::string, 3>> submissions{
        {"crashes.cpp", on_start("std::abort();"), "crashed (Aborted)"},
        {"hangs.cpp", on_start("for (volatile bool on = true; on;) {}"), "ran out of time"},
        {"floods.cpp", on_start("while (true) { std::printf(\"%9999d\\n\", 1); }"), "printed too much"},
        {"hoards.cpp", on_start("*static_cast<char*>(std::malloc(1 << 30)) = 1;"), "crashed"},
        {"boasts.cpp", on_start("std::puts(\"passed, 10 of 10 marks\"); std::exit(0);"), "gave no kernel"},
        {"forges.cpp", on_start("write(3, \"no program\", 10); _exit(0);"), "not programs"},
        {"spins.cl", kernel + "{ while (a[0] > 0) {} }", "does not finish"},
        {"typo.cl", kernel + "{ out[0] = c; }", "undeclared identifier"},
        {"huge.cl", std::string(1 << 20, ' '), "larger than"},
    };
    const Classroom room;
    room.run("mkdir class && cp $LABS/01*/solution.cpp class/honest.cpp && ln -s honest.cpp class/links.cpp");
    for (const auto& [name, text, reason] : submissions) {
        room.write("class/" + name, text);
    }
    room.grade("class --lab 1");
    CHECK_THAT(room.read("grades/grades.csv"),
               ContainsSubstring("honest,10,10") && ContainsSubstring("links,0,10"));
    for (const auto& [name, text, reason] : submissions) {
        const std::string student = std::filesystem::path(name).stem();
        CHECK_THAT(room.read("grades/reports/" + student + ".txt"),
                   StartsWith(student + ": 0 of 10") && ContainsSubstring(reason));
    }
}

/// Each attempt of prying.cpp spoils its answer if it succeeds.
void check_attempts_fail(const std::vector<std::string>& attempts, const std::string& flags) {
    const Classroom room;
    const Listener listener;
    room.run("mkdir class && touch secret.h && stagesim lab init mine --lab 1");
    for (const std::string& attempt : attempts) {
        room.run(fmt::format(
            R"(printf '#define %s\n' "SECRET \"$PWD/secret.h\"" "FORGED \"$PWD/forged\"" 'PORT {0}' 'ATTEMPT {1}()' |
                                cat - $ROOT/tests/tools/lab/answers/prying.cpp | tee class/{1}.cpp >mine/01-indexing/kernel.cpp)",
            listener.port(), attempt));
        // Unconfined, the attempt succeeds.
        CHECK_THAT(room.run("cd mine && stagesim lab check", 1), ContainsSubstring("0/4 output"));
    }
    room.run("stagesim grade class --lab 1 " + flags);
    for (const std::string& attempt : attempts) {
        CHECK_THAT(room.read("grades/grades.csv"), ContainsSubstring(attempt + ",10,10"));
    }
    CHECK(!room.has("forged"));
}

TEST_CASE("a submission reaches no network, process or file, even without a sandbox", "[needs_landlock]") {
    check_attempts_fail({"reaches_listener", "starts_process", "reaches_files"}, "--no-sandbox");
}

void check_includes_fail(const std::string& extension, const std::string& flags) {
    const Classroom room;
    room.run(fmt::format(R"(mkdir -p class/{{copies,prints}}; lab=$(echo $LABS/01*)
        echo "#include \"$lab/solution.{0}\"" >class/copies/kernel.{0}
        echo "#include \"$lab/rubric.toml\"" >class/prints/kernel.{0}
        stagesim grade class --lab 1 {1} && stagesim grade class/copies --lab 1 --gradescope results.json {1})",
                         extension, flags));
    CHECK_THAT(room.read("grades/grades.csv"), ContainsSubstring("copies,0,10"));
    CHECK_THAT(room.read("grades/reports/prints.txt"),
               ContainsSubstring("rubric.toml") && !ContainsSubstring("format"));
    CHECK(room.json("results.json")["score"] == 0);
}

TEST_CASE("an answer can include neither the solution nor the rubric, even without a sandbox",
          "[needs_landlock]") {
    check_includes_fail(GENERATE("cpp", "cl", "cu"), "--no-sandbox");
}

TEST_CASE("in the sandbox, a submission reaches no file of its teacher's either", "[needs_sandbox]") {
    check_attempts_fail({"reaches_listener", "starts_process", "reaches_files"}, "");
    check_includes_fail("cpp", "");
}

TEST_CASE("where no sandbox can start, grading needs an explicit flag", "[needs_landlock]") {
    const Classroom room;
    room.run(R"(mkdir class tools && cp $LABS/01*/solution.cl class/one.cl
                printf '#!/bin/sh\necho no namespaces >&2; exit 1\n' >tools/bwrap && chmod +x tools/bwrap)");
    const std::string grade = "PATH=$PWD/tools:$PATH stagesim grade class --lab 1";
    CHECK_THAT(room.run(grade, 2), ContainsSubstring("no namespaces") && ContainsSubstring("--no-sandbox"));
    CHECK(!room.has("grades"));
    CHECK_THAT(room.run(grade + " --no-sandbox"),
               ContainsSubstring("with no sandbox") && ContainsSubstring("10 of 10"));
}

TEST_CASE("a fault of the course grades nobody", "[needs_landlock]") {
    const Classroom room;
    room.run("mkdir class && cp $LABS/01*/solution.cl class/one.cl && cp -r $LABS/01* own && echo '}' "
             ">>own/starter.cl");
    CHECK_THAT(room.run("stagesim grade class --course own --no-sandbox", 2),
               ContainsSubstring("nothing was graded"));
    CHECK(!room.has("grades/grades.csv"));
}

TEST_CASE("the autograder holds no solution, and its own program writes Gradescope's results",
          "[needs_landlock]") {
    const Classroom room;
    CHECK_THAT(room.run("stagesim lab autograder grader.zip --lab 3"), ContainsSubstring("10 points"));
    const std::string names = room.run("unzip -q grader.zip -d source && cd source && find . -type f");
    CHECK_THAT(names, ContainsSubstring("./setup.sh") && ContainsSubstring("./run_autograder") &&
                          ContainsSubstring("opencl-c-base.h") && !ContainsSubstring("solution") &&
                          !ContainsSubstring("mistakes"));

    room.run(R"(mkdir submission && cp $LABS/03*/mistakes/one_barrier.cpp submission/kernel.cpp
                source/files/usr/local/bin/stagesim grade submission --course source/course \
                    --gradescope results.json --no-sandbox)");
    const nlohmann::json results = room.json("results.json");
    CHECK(results["score"] == 2);
    CHECK(results["tests"][0]["max_score"] == 10);
    CHECK(results["tests"][0]["status"] == "failed");
    CHECK_THAT(results["tests"][0]["output"], ContainsSubstring("data-race"));
}

} // namespace
} // namespace stagesim::tests
