#include "sim/inputs/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/tools/cli/workspace.hpp"

#include <regex>

namespace stagesim::tests {
namespace {

std::string output_of(const Workspace& workspace, const std::string& line) {
    const tools::process::ProcessResult result = workspace.shell(line);
    REQUIRE(result.succeeded());
    return result.output;
}

constexpr const char* configure_consumer =
    "cmake -S $ROOT/tests/install/consumer -B consumer -G Ninja "
    "'-DCMAKE_CXX_COMPILER=" CONSUMER_COMPILER "' '-DCMAKE_CXX_FLAGS=" CONSUMER_FLAGS "' ";

TEST_CASE("an installed prefix works after it is moved") {
    const Workspace workspace;
    output_of(workspace, "cmake --install '" BUILD_FOLDER "' --prefix first && mv first 'new place'");
    CHECK(workspace.has("new place/share/doc/stagesim/LICENSE"));
    CHECK(workspace.has("new place/share/stagesim/devices/rv730.toml"));
    CHECK(output_of(workspace, R"(! grep -rF -e "$ROOT" -e "$PWD" 'new place/lib/cmake')").empty());

    // Marks that the checkout lacks show whose headers and labs are used.
    output_of(workspace, R"(cd 'new place' && echo '#define INSTALLED' >>include/stagesim/dsl.hpp &&
                            printf '#ifndef INSTALLED\n#error\n#endif\n' >>share/stagesim/examples/wait_ack.cpp &&
                            mv share/stagesim/labs/{01-indexing,01-installed})");
    CHECK_THAT(output_of(workspace, "cd 'new place' && bin/stagesim run share/stagesim/examples/wait_ack.cpp "
                                    "--kernel interleaved --no-advice"),
               ContainsSubstring("interleaved on rv730") && ContainsSubstring("wait_ack"));
    CHECK_THAT(output_of(workspace,
                         "cd 'new place' && bin/stagesim exec $ROOT/tests/programs/cuda/saxpy_basic.cu 2>&1"),
               ContainsSubstring("no errors"));
    CHECK_THAT(output_of(workspace, "'new place/bin/stagesim' lab init mine"),
               ContainsSubstring("01-installed"));

    output_of(workspace, configure_consumer +
                             std::string(R"("-DCMAKE_PREFIX_PATH=$PWD/new place" && ninja -C consumer)"));
    CHECK_THAT(output_of(workspace, "consumer/consumer mirror.cl"),
               ContainsSubstring("interleaved on rv730") && ContainsSubstring("Imported mirror"));
}

TEST_CASE("the archive holds all that its programs load, but for the C and C++ libraries") {
    const Workspace workspace;
    output_of(workspace, "cpack --config '" BUILD_FOLDER "/CPackConfig.cmake' -G TGZ -B packed && "
                         "mkdir 'new place' && tar -xf packed/*.tar.gz -C 'new place' --strip-components 1");
    const std::string binaries = "'new place'/{bin/stagesim,lib/libstagesim.so,lib/stagesim/*.so*}";
    const std::string needed =
        output_of(workspace, "objdump -p " + binaries + " | awk '/NEEDED/ { print $2 }'");
    CHECK_THAT(needed, ContainsSubstring("libtbb") && !ContainsSubstring("LLVM"));
    for (const std::string_view library : sim::inputs::split(sim::inputs::trim(needed), '\n')) {
        INFO(library);
        const std::regex of_every_system(R"((ld-linux|lib(c|m|z|zstd|gcc_s|stdc\+\+|[a-z]+san)\.).*)");
        CHECK((std::regex_match(library.begin(), library.end(), of_every_system) ||
               workspace.has("new place/lib/stagesim/" + std::string(library))));
    }

    // A mark in the archive's copy shows whose headers of Clang's are used.
    workspace.write("marked.cu", "__global__ void mark(int* out) { *out = BUNDLED; }");
    output_of(workspace, "echo '#define BUNDLED 1' >>'new place/lib/stagesim/clang/include/stddef.h'");
    output_of(workspace, "'new place/bin/stagesim' check marked.cu --grid 1 --block 1");
    output_of(workspace, "'new place/bin/stagesim' exec $ROOT/tests/programs/cuda/saxpy_basic.cu");

#if __GLIBC_MINOR__ <= 36
    // Colab and Gradescope run Ubuntu 22.04, which has version 2.35 of the C library.
    CHECK_THAT(output_of(workspace, "objdump -T " + binaries + " | grep -o 'GLIBC_[0-9.]*' | sort -u"),
               ContainsSubstring("GLIBC_2.34") && !ContainsSubstring("GLIBC_2.36"));
#endif
}

// The build itself would take as long as our own, so only its plan is looked at.
TEST_CASE("a project that fetches stagesim without LLVM builds only the library") {
    const Workspace workspace;
    output_of(
        workspace,
        configure_consumer +
            std::string(
                "-DSTAGESIM_URL=unused -DFETCHCONTENT_SOURCE_DIR_STAGESIM=$ROOT -DSTAGESIM_IMPORTER=OFF"));
    const std::string plan = output_of(workspace, "ninja -C consumer -t commands all");
    CHECK(plan.find("libstagesim_timing.a") != std::string::npos);
    for (const char* unwanted : {"libclang", "isa/frontends/clang/compiler", "tools/cli", "test_"}) {
        INFO(unwanted);
        CHECK(plan.find(unwanted) == std::string::npos);
    }
}

} // namespace
} // namespace stagesim::tests
