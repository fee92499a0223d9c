#include "tests/tools/cli/verdicts.hpp"
#include "tests/tools/cli/workspace.hpp"

// Every program in this folder is run as a user would run it.
namespace stagesim::tests {
namespace {

/// The start of a command line, up to the flags of `exec`.
std::string start_of(const std::filesystem::path& path) {
    if (path.extension() == ".cu") {
        return fmt::format("stagesim exec \"$ROOT/{}\"", path.string());
    }
    return fmt::format("{} -w \"$ROOT/{}\" -o program " OPENCL_FLAGS " -lm && stagesim exec ./program",
                       path.extension() == ".c" ? C_COMPILER " -std=gnu11" : CXX_COMPILER " -std=c++17",
                       path.string());
}

void check_program(const KernelCase& program) {
    const Workspace workspace;
    const std::vector<std::string> arguments = program.values("args");
    const std::string command =
        start_of(program.path) + " --json report.json -- " + (arguments.empty() ? "" : arguments.front());
    const tools::process::ProcessResult result = workspace.shell(command);
    INFO(command << "\n" << result.output << result.errors);
    const std::vector<std::string> status = program.values("exit");
    const int clean_status = status.empty() ? 0 : std::stoi(status.front());
    CHECK(result.status == (program.is_clean() ? clean_status : 1));
    for (const std::string& checksum : program.values("stdout")) {
        CHECK("crc32=" + checksum_of(result.output) == checksum);
    }
    if (workspace.has("report.json")) {
        check_findings(program, workspace.json("report.json")["findings"]);
    } else {
        FAIL_CHECK("there is no report");
    }
}

} // namespace

TEST_CASE("each program gets its verdict, on its lines, with its output") {
    const char* const wanted = std::getenv("STAGESIM_CASES");
    unsigned checked = 0;
    for (const char* const folder : {"tests/programs/cuda", "tests/programs/opencl"}) {
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            const std::filesystem::path& path = entry.path();
            if (wanted == nullptr || path.string().find(wanted) != std::string::npos) {
                check_program({path, sim::inputs::read_text(path)});
                ++checked;
            }
        }
    }
    CHECK(checked > 0);
}

} // namespace stagesim::tests
