#include "tools/cli/flags/command.hpp"
#include "tools/dev/piglit/run_tests.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::piglit {
namespace {

namespace fs = std::filesystem;

struct Settings {
    std::string root = STAGESIM_PIGLIT_FOLDER;
    std::string filter;
    bool shows_findings = false;
};

std::set<fs::path> find_test_files(const Settings& settings) {
    if (!fs::is_directory(settings.root)) {
        throw Error(fmt::format("{} is not a folder: install Debian's package piglit, or give --root",
                                settings.root));
    }
    std::set<fs::path> paths;
    for (const char* folder : {"tests/cl/program/execute", "generated_tests/cl"}) {
        for (const fs::path& path : fs::recursive_directory_iterator(fs::path(settings.root) / folder)) {
            const bool is_test = path.extension() == ".cl" || path.extension() == ".program_test";
            if (is_test && path.string().find(settings.filter) != std::string::npos) {
                paths.insert(path);
            }
        }
    }
    return paths;
}

int run_suite(const Settings& settings) {
    unsigned run = 0;
    unsigned passed = 0;
    for (const fs::path& path : find_test_files(settings)) {
        const std::string name = path.filename().string();
        Verdict verdict;
        try {
            const TestFile file = read_test_file(path);
            if (!file.exclusion.empty()) {
                fmt::print("left out {}: {}\n", name, file.exclusion);
                continue;
            }
            verdict = run_tests(file);
        } catch (const std::exception& problem) {
            verdict.failures = {problem.what()};
        }
        ++run;
        passed += verdict.failures.empty() ? 1 : 0;
        for (const std::string& failure : verdict.failures) {
            fmt::print("FAILED {}: {}\n", name, failure);
        }
        for (const std::string& finding :
             settings.shows_findings ? verdict.findings : std::set<std::string>()) {
            fmt::print("finding in {}: {}\n", name, finding);
        }
    }
    fmt::print("{} of {} files pass\n", passed, run);
    return passed == run ? flags::status_clean : flags::status_errors_found;
}

} // namespace
} // namespace stagesim::tools::piglit

int main(int count, char** words) {
    using namespace stagesim::tools;
    try {
        piglit::Settings settings;
        const flags::Command command{
            .name = "stagesim-piglit",
            .summary = "Runs piglit's OpenCL program tests, and judges them by their output values.",
            .groups = {{"Options",
                        {flags::text_flag("--root", "FOLDER", "Where piglit is installed", settings.root),
                         flags::text_flag("--only", "TEXT", "Runs the files whose path contains this",
                                          settings.filter),
                         flags::switch_flag("--findings", "Also lists the errors that the checker reports",
                                            settings.shows_findings)}}},
            .run = [&] {
                return piglit::run_suite(settings);
            }};
        return dispatch(command, "", std::vector<std::string>(words + 1, words + count));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "stagesim-piglit: %s\n", error.what());
        return flags::status_cannot_run;
    }
}
