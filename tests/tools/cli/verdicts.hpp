#pragma once

#include "tests/support/catch.hpp"
#include "tests/support/kernel_cases.hpp"

#include <boost/crc.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

// Holds a JSON report to the header lines and the marks of a kernel or a program.
namespace stagesim::tests {

using test_support::KernelCase;

inline std::string checksum_of(const std::string& bytes) {
    boost::crc_32_type checksum;
    checksum.process_bytes(bytes.data(), bytes.size());
    return fmt::format("{:08x}", checksum.checksum());
}

inline std::set<std::string> kinds_with(const nlohmann::json& findings, std::string_view severity) {
    std::set<std::string> kinds;
    for (const nlohmann::json& finding : findings) {
        if (finding["severity"] == severity) {
            kinds.insert(finding["kind"].get<std::string>());
        }
    }
    return kinds;
}

inline bool names_line(const nlohmann::json& findings, std::string_view kind, unsigned line) {
    const auto is_on_line = [&](const nlohmann::json& location) {
        return location["line"] == line;
    };
    return std::ranges::any_of(findings, [&](const nlohmann::json& finding) {
        return finding["kind"] == kind && std::ranges::any_of(finding["locations"], is_on_line);
    });
}

inline void check_findings(const KernelCase& sample, const nlohmann::json& findings) {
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

} // namespace stagesim::tests
