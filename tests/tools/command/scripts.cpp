#include "tests/tools/command/workspace.hpp"

#include <catch2/catch.hpp>

namespace stagesim::tests {
namespace {

using Catch::Contains;

/// A copy of the set-up scripts, on a machine whose package tools and CMake only note how they were called.
class MockMachine : public Workspace {
public:
    MockMachine() {
        shell("mkdir -p mocks 'a checkout'/{tools,build} && cp $ROOT/tools/{run,test,setup.sh} 'a "
              "checkout/tools'");
        mock("mocks/dpkg-query", R"(printf '%s installed\n' "$@" | grep -v -e libtbb-dev -e catch2)");
        mock("mocks/sudo", R"(exec "$@")");
        mock("mocks/apt-get", R"(echo "apt-get $*")");
        mock("mocks/cmake", R"(echo "cmake $*")");
        mock("mocks/ctest", R"(echo "ctest $*")");
        mock("a checkout/build/stagesim", R"(printf '[%s]' "$@"; ls mirror.cl; exit 1)");
        write("os-release", "ID=debian\n");
    }

    void mock(const std::string& path, const std::string& script) const {
        write(path, "#!/bin/sh\n" + script + "\n");
        shell("chmod +x '" + path + "'");
    }

    tools::ProcessResult script(const std::string& words) const {
        return shell("PATH=$PWD/mocks:$PATH STAGESIM_OS_RELEASE=os-release 'a checkout'/tools/" + words);
    }
};

TEST_CASE_METHOD(MockMachine, "tools/run installs what the command lacks, and runs it where the user is") {
    const auto result = script("run check 'my kernel.cl'");
    CHECK_THAT(result.errors, Contains("Installing libtbb-dev\n") && Contains("--target stagesim"));
    CHECK(result.output == "[check][my kernel.cl]mirror.cl\n");
    CHECK(result.status == 1);
}

TEST_CASE_METHOD(MockMachine, "tools/test also installs what the tests lack") {
    const auto result = script("test -R inputs");
    CHECK_THAT(result.errors, Contains("Installing libtbb-dev catch2\n") && Contains("-DSTAGESIM_TESTS=ON"));
    CHECK_THAT(result.output, Contains("ctest") && Contains("-R inputs"));
}

TEST_CASE_METHOD(MockMachine, "a failed build does not run an older program") {
    mock("mocks/cmake", R"(test "$1" != --build)");
    const auto result = script("run --version");
    CHECK(result.status == 2);
    CHECK(result.output.empty());
}

TEST_CASE_METHOD(MockMachine, "on another system the scripts list what to install") {
    write("os-release", "ID=fedora\n");
    mock("mocks/cmake", "exit 1");
    const auto result = script("run");
    CHECK(result.status == 2);
    CHECK_THAT(result.errors, Contains("    libtbb-dev\n") && !Contains("apt-get"));
}

} // namespace
} // namespace stagesim::tests
