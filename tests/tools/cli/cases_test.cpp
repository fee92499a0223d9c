#include "tests/tools/cli/verdicts.hpp"
#include "tests/tools/cli/workspace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

// Every kernel under tests/cases is checked as a user would check it.
namespace stagesim::tests {
namespace {

/// The CRC-32 that the case gives for each of its buffers.
std::map<std::string, std::string> expected_checksums(const KernelCase& sample) {
    std::map<std::string, std::string> checksums;
    for (const std::string& output : sample.values("output")) {
        checksums[output.substr(0, output.find(' '))] = output.substr(output.find('=') + 1);
    }
    return checksums;
}

void check_case(const Workspace& workspace, const KernelCase& sample) {
    const std::string launch = sample.launch();
    std::string command =
        fmt::format("stagesim check \"$ROOT/{}\" '{}' --json report.json", sample.path.string(),
                    fmt::join(sim::inputs::split(launch, ' '), "' '"));
    const std::map<std::string, std::string> checksums = expected_checksums(sample);
    for (const auto& [name, checksum] : checksums) {
        command += fmt::format(" --save {0}={0}.bin", name);
    }
    const tools::process::ProcessResult result =
        workspace.shell("rm -f report.json *.bin; " + command + " 2>&1");
    INFO(command << "\n" << result.output);
    for (const std::string& text : sample.values("says")) {
        CHECK_THAT(result.output, ContainsSubstring(text));
    }
    if (sample.is_refused()) {
        CHECK(result.status == 2);
        return;
    }
    CHECK(result.status == (sample.is_clean() ? 0 : 1));
    if (result.status != 2) {
        check_findings(sample, workspace.json("report.json")["findings"]);
        for (const auto& [name, checksum] : checksums) {
            CHECK(checksum_of(workspace.read(name + ".bin")) == checksum);
        }
    }
}

} // namespace

TEST_CASE("each case gets its verdict, on its lines, with its outputs") {
    const Workspace workspace;
    // STAGESIM_CASES picks the cases whose paths hold a text.
    const char* const wanted = std::getenv("STAGESIM_CASES");
    unsigned checked = 0;
    for (const KernelCase& sample : test_support::kernel_cases()) {
        if (wanted == nullptr || sample.path.string().find(wanted) != std::string::npos) {
            check_case(workspace, sample);
            ++checked;
        }
    }
    CHECK(checked > 0);
}

} // namespace stagesim::tests
