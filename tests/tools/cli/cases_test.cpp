#include "tests/support/catch.hpp"
#include "tests/support/kernel_cases.hpp"
#include "tests/tools/cli/workspace.hpp"

#include <boost/crc.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

// Every kernel under tests/cases is checked as a user would check it.
namespace stagesim::tests {
namespace {

using test_support::KernelCase;

/// The CRC-32 that the case gives for each of its buffers.
std::map<std::string, std::string> expected_checksums(const KernelCase& sample) {
    std::map<std::string, std::string> checksums;
    for (const std::string& output : sample.values("output")) {
        checksums[output.substr(0, output.find(' '))] = output.substr(output.find('=') + 1);
    }
    return checksums;
}

std::string checksum_of(const std::string& bytes) {
    boost::crc_32_type checksum;
    checksum.process_bytes(bytes.data(), bytes.size());
    return fmt::format("{:08x}", checksum.checksum());
}

std::set<std::string> kinds_with(const nlohmann::json& findings, std::string_view severity) {
    std::set<std::string> kinds;
    for (const nlohmann::json& finding : findings) {
        if (finding["severity"] == severity) {
            kinds.insert(finding["kind"].get<std::string>());
        }
    }
    return kinds;
}

bool names_line(const nlohmann::json& findings, std::string_view kind, unsigned line) {
    const auto is_on_line = [&](const nlohmann::json& location) {
        return location["line"] == line;
    };
    return std::ranges::any_of(findings, [&](const nlohmann::json& finding) {
        return finding["kind"] == kind && std::ranges::any_of(finding["locations"], is_on_line);
    });
}

void check_findings(const KernelCase& sample, const nlohmann::json& findings) {
    std::set<std::string> errors = kinds_with(findings, "error");
    CHECK(errors.erase(sample.expected()) == (sample.is_clean() ? 0 : 1));
    for (const std::string& allowed : sample.values("allow")) {
        for (const std::string_view kind : sim::inputs::split(allowed, ',')) {
            errors.erase(std::string(sim::inputs::trim(kind)));
        }
    }
    CHECK(errors.empty());
    for (const std::string& kind : sample.values("warns")) {
        CHECK(kinds_with(findings, "warning").contains(kind));
    }
    for (const auto& [line, mark] : test_support::texts_after(sample.source, "// <-")) {
        INFO("line " << line);
        CHECK(names_line(findings, sim::inputs::split(mark, ' ').front(), line));
    }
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
