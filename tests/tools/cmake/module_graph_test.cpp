#include "tests/support/catch.hpp"
#include "tools/support/process/process.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <fmt/format.h>

#include <fstream>
#include <regex>

namespace stagesim::module_graph_test {
namespace {

/// Three modules of one file each. `top` uses `middle`, which uses `bottom`.
struct Project {
    std::string top = "#include \"sim/bottom.hpp\"\nnamespace stagesim::sim::top {\n";
    std::string bottom = "namespace stagesim::sim::bottom {\n";
    std::string uses_of_bottom;

    /// What the build's check says, on one line. It is empty if the check passes.
    std::string complaints() const {
        const tools::process::TemporaryDirectory root;
        std::filesystem::create_directory(root.path() / "sim");
        std::ofstream graph(root.path() / "graph.cmake");
        const auto add_module = [&](std::string_view name, std::string_view uses, std::string_view text) {
            const std::filesystem::path file = root.path() / fmt::format("sim/{}.hpp", name);
            std::ofstream(file) << text;
            graph << fmt::format("check_later({0} sim/{0} stagesim::sim::{0} \"{1}\" \"{2}\")\n", name, uses,
                                 file.string());
        };
        add_module("top", "middle", top);
        add_module("middle", "bottom", "");
        add_module("bottom", uses_of_bottom, bottom);
        graph.close();

        const auto result = tools::process::run_process({CMAKE_PROGRAM, "-DROOT=" + root.path().string(),
                                                         "-DGRAPH=" + (root.path() / "graph.cmake").string(),
                                                         "-P", "tools/cmake/module_graph.cmake"});
        CHECK(result.succeeded() == result.errors.empty());
        return std::regex_replace(result.errors, std::regex("\\s+"), " ");
    }
};

TEST_CASE("a module may include what it uses through another") {
    CHECK(Project{}.complaints().empty());
}

TEST_CASE("an include against the graph fails the build") {
    CHECK_THAT(Project{.bottom = "#include \"sim/top.hpp\"\n"}.complaints(),
               ContainsSubstring("does not say that it USES top"));
}

TEST_CASE("another module's namespace fails the build") {
    CHECK_THAT(Project{.bottom = "namespace stagesim::sim::top {\n"}.complaints(),
               ContainsSubstring("its module's namespace is stagesim::sim::bottom"));
}

TEST_CASE("a cycle of modules fails the build") {
    CHECK_THAT(Project{.uses_of_bottom = "top"}.complaints(), ContainsSubstring("uses itself"));
}

} // namespace
} // namespace stagesim::module_graph_test
