#include "tests/tools/command/workspace.hpp"

#include <catch2/catch.hpp>

namespace stagesim::tests {
namespace {

using Catch::Contains;

std::string output_of(const Workspace& workspace, const std::string& line) {
    const tools::ProcessResult result = workspace.shell(line);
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
               Contains("interleaved on rv730") && Contains("wait_ack"));
    CHECK_THAT(output_of(workspace, "'new place/bin/stagesim' lab init mine"), Contains("01-installed"));

    output_of(workspace, configure_consumer +
                             std::string(R"("-DCMAKE_PREFIX_PATH=$PWD/new place" && ninja -C consumer)"));
    CHECK_THAT(output_of(workspace, "consumer/consumer mirror.cl"),
               Contains("interleaved on rv730") && Contains("Imported mirror"));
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
    for (const char* unwanted : {"llvm", "tools/command", "test_"}) {
        INFO(unwanted);
        CHECK(plan.find(unwanted) == std::string::npos);
    }
}

} // namespace
} // namespace stagesim::tests
