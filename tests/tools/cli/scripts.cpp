#include "tests/support/catch.hpp"
#include "tests/tools/cli/workspace.hpp"

namespace stagesim::tests {
namespace {

/// A copy of the set-up scripts, on a machine whose package tools and CMake only note how they were called.
/// The user may use sudo, and lacks two packages.
class MockMachine : public Workspace {
public:
    MockMachine() {
        shell("mkdir -p mocks checkout/{tools,build} && cp -r $ROOT/tools/{run,test,setup} checkout/tools");
        // The scripts see no other program, so never a real package manager.
        shell("for program in bash cat cp dirname env grep ls mkdir nproc readlink rm sed tail touch xargs "
              "echo; "
              "do ln -s $(type -P $program) mocks; done");
        mock("mocks/dpkg-query", R"(printf '%s installed\n' "$@" | grep -v -e libtbb-dev -e catch2)");
        mock("mocks/id", R"(test "$1" = -u && echo 1000 || echo student sudo)");
        mock("mocks/sudo", R"(exec "$@")");
        mock("mocks/sleep", "");
        mock("mocks/apt-get", R"(echo "$*" >>apt-calls)");
        mock("mocks/cmake", R"(echo "cmake $*")");
        mock("mocks/ctest", R"(echo "ctest $* with $PATH")");
        mock("checkout/build/stagesim", R"(printf '[%s]' "$@"; ls mirror.cl; exit 1)");
        write("os-release", "ID=debian\n");
    }

    void mock(const std::string& path, const std::string& script) const {
        write(path, "#!/bin/sh\n" + script + "\n");
        shell("chmod +x '" + path + "'");
    }

    void add_conda(const std::string& program) const {
        mock("mocks/" + program, R"(echo "$*" >>conda-calls; mkdir -p "$4")");
    }

    void forbid_sudo() const {
        mock("mocks/id", R"(test "$1" = -u && echo 1000 || echo student)");
        mock("mocks/sudo", "exit 1");
    }

    tools::process::ProcessResult script(const std::string& words,
                                         const std::string& checkout = "checkout") const {
        return shell("PATH=$PWD/mocks STAGESIM_OS_RELEASE=os-release '" + checkout + "'/tools/" + words);
    }
};

TEST_CASE_METHOD(MockMachine, "tools/run installs what the command lacks, and runs it where the user is") {
    shell("mv checkout 'a checkout'");
    const auto result = script("run check 'my kernel.cl'", "a checkout");
    CHECK_THAT(result.errors,
               ContainsSubstring("Installing libtbb-dev\n") && ContainsSubstring("--target stagesim"));
    CHECK(result.output == "[check][my kernel.cl]mirror.cl\n");
    CHECK(result.status == 1);
}

TEST_CASE_METHOD(MockMachine, "tools/test also installs what the tests lack") {
    const auto result = script("test -R inputs");
    CHECK_THAT(result.errors, ContainsSubstring("Installing libtbb-dev catch2\n") &&
                                  ContainsSubstring("-DSTAGESIM_TESTS=ON"));
    CHECK_THAT(result.output, ContainsSubstring("ctest") && ContainsSubstring("-R inputs"));
}

TEST_CASE_METHOD(MockMachine, "Debian's kin use apt, even where there is a conda") {
    write("os-release", GENERATE("ID=ubuntu\nID_LIKE=debian\n", "ID=linuxmint\nID_LIKE=\"ubuntu debian\"\n",
                                 "ID=elementary\nID_LIKE=ubuntu\n", "ID='debian'\n"));
    add_conda("conda");
    script("run --version");
    CHECK_THAT(read("apt-calls"), ContainsSubstring("install --yes --no-install-recommends libtbb-dev"));
    CHECK(!has("conda-calls"));
}

TEST_CASE_METHOD(MockMachine, "the scripts wait while another program holds a lock of apt's") {
    mock("mocks/apt-get", R"(echo "$2" >>apt-calls; test $(grep -c "$2" apt-calls) = 3 ||
                             { echo 'E: Could not get lock /var/lib/apt/lists/lock' >&2; exit 100; })");
    const auto result = script("run --version");
    CHECK(read("apt-calls") == "update\nupdate\nupdate\ninstall\ninstall\ninstall\n");
    CHECK_THAT(result.errors, ContainsSubstring("Waiting") && ContainsSubstring("--target stagesim"));
}

TEST_CASE_METHOD(MockMachine, "where apt cannot be used, an environment is made from conda-forge") {
    add_conda(GENERATE("micromamba", "mamba", "conda"));
    SECTION("without root") {
        forbid_sudo();
    }
    SECTION("on another Linux") {
        write("os-release", "ID=rocky\nID_LIKE=\"rhel centos fedora\"\n");
    }
    SECTION("on a release that lacks a package") {
        mock("mocks/apt-get", "echo 'E: Unable to locate package llvm-19-dev' >&2; exit 100");
    }
    const auto result = script("test");
    CHECK(!has("apt-calls"));
    CHECK_THAT(result.errors, ContainsSubstring("/checkout/build/environment/bin/g++"));
    CHECK_THAT(result.output, ContainsSubstring("/checkout/build/environment/bin:"));
    const std::string first_call = read("conda-calls");
    CHECK_THAT(first_call, StartsWith("env create") && ContainsSubstring("tools/setup/environment.yml"));

    script("run --version");
    CHECK(read("conda-calls") == first_call);
    shell("echo '  - more' >>checkout/tools/setup/environment.yml");
    script("run --version");
    CHECK(read("conda-calls") == first_call + first_call);
}

TEST_CASE_METHOD(MockMachine, "a failed build does not run an older program") {
    mock("mocks/cmake", R"(test "$1" != --build)");
    const auto result = script("run --version");
    CHECK(result.status == 2);
    CHECK(result.output.empty());
}

TEST_CASE_METHOD(MockMachine, "with neither apt nor a conda, the scripts say what to install") {
    mock("mocks/cmake", "exit 1");
    forbid_sudo();
    CHECK_THAT(script("run").errors,
               ContainsSubstring("apt-get install libtbb-dev\n") && ContainsSubstring("micromamba"));

    write("os-release", "ID=fedora\n");
    const auto result = script("run");
    CHECK(result.status == 2);
    CHECK_THAT(result.errors, ContainsSubstring("    libtbb-dev\n") && ContainsSubstring("micromamba") &&
                                  !ContainsSubstring("apt-get"));
}

TEST_CASE_METHOD(MockMachine, "a test that needs what the system lacks is skipped, unless skips fail") {
    const std::string test = " bash $ROOT/tests/support/needs.sh sandbox echo ran";
    mock("mocks/bwrap", "exit 1");
    CHECK(shell("PATH=$PWD/mocks STAGESIM_SKIPS_FAIL=" + test).status == 77);
    CHECK(shell("PATH=$PWD/mocks STAGESIM_SKIPS_FAIL=ON" + test).status == 1);
    mock("mocks/bwrap", "exit 0");
    CHECK(shell("PATH=$PWD/mocks" + test).output == "ran\n");
}

} // namespace
} // namespace stagesim::tests
