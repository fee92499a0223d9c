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

/// The outcome is one of those that the case allows, and a counterexample's command shows the same fault.
void check_verification(const Workspace& workspace, const KernelCase& sample) {
    const nlohmann::json verification = workspace.json("report.json")["verification"];
    CHECK_THAT(sample.values("outcome").at(0), ContainsSubstring(verification["outcome"]));
    REQUIRE(verification.contains("counterexample") != sample.is_clean());
    if (!sample.is_clean()) {
        const std::string command = verification["counterexample"]["command"];
        CHECK(workspace.shell(command + " --json again.json").status == 1);
        CHECK(workspace.json("again.json")["findings"] == workspace.json("report.json")["findings"]);
    }
}

void check_case(const Workspace& workspace, const KernelCase& sample) {
    const std::string launch = sample.launch();
    std::string command = fmt::format("stagesim {} \"$ROOT/{}\" '{}' --json report.json",
                                      sample.is_range() ? "verify" : "check", sample.path.string(),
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
        if (sample.is_range()) {
            check_verification(workspace, sample);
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
