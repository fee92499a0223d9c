#include "sim/inputs/text.hpp"
#include "tests/sim/report/samples.hpp"
#include "tests/support/catch.hpp"

#include <stagesim/stagesim.hpp>

namespace stagesim::tests {
namespace {

void check_golden(const std::string& name, const std::string& actual) {
    const std::string path = "tests/sim/report/golden/" + name;
    if (std::getenv("STAGESIM_REFRESH") != nullptr) {
        std::ofstream(path) << actual;
    }
    INFO("If the change is meant, run: STAGESIM_REFRESH=1 build/test_report");
    CHECK(actual == sim::inputs::read_text(path));
}

TEST_CASE("whole reports match their golden files") {
    check_golden("findings.txt", to_text(sample_findings()));
    check_golden("findings.json", to_json(sample_findings()));
    check_golden("profile.txt", to_text(sample_profile()));
    check_golden("profile.json", to_json(sample_profile()));
    std::string sarif = to_sarif(sample_findings());
    check_golden("findings.sarif", sarif.replace(sarif.find(version()), version().size(), "0.0.0"));
}

} // namespace
} // namespace stagesim::tests
