#include "tests/sim/timing/lowering/fixture.hpp"
#include "tests/sim/timing/lowering/random_program.hpp"

#include <stagesim/error.hpp>

#include <cstdlib>

namespace stagesim::lowering_test {
namespace {

/// STAGESIM_LOWERING_SEEDS asks for a longer search.
unsigned seed_count() {
    const char* asked = std::getenv("STAGESIM_LOWERING_SEEDS");
    return asked == nullptr ? 120 : std::stoul(asked);
}

void require_same_kernel(unsigned seed, const sim::lowering::LoweringOptions& options) {
    CAPTURE(seed, options.passes);
    const isa::Program written = random_program(seed);
    isa::verify(written);
    const sim::lowering::Lowered lowered = sim::lowering::lower(written, options);
    isa::verify(lowered.program);
    REQUIRE(lowered.issue.size() == isa::flatten(lowered.program).size());
    const bool keeps_declarations = lowered.program.parameters == written.parameters &&
                                    lowered.program.arrays == written.arrays &&
                                    lowered.program.locations == written.locations;
    REQUIRE(keeps_declarations);
    for (const std::uint64_t scalar : {2, 13}) {
        const bool keeps_results = results_of(lowered.program, scalar) == results_of(written, scalar);
        REQUIRE(keeps_results);
    }
}

} // namespace

TEST_CASE("each device's lowering keeps the results of random programs") {
    const std::vector<std::string> devices = sim::devices::builtin_device_names();
    for (unsigned seed = 0; seed < seed_count(); ++seed) {
        require_same_kernel(seed, options_of(seed % 2 == 0 ? "h100" : devices[seed / 2 % devices.size()]));
    }
}

TEST_CASE("passes keep results in whatever order a device file lists them") {
    const std::vector<std::string_view> names = sim::lowering::lowering_passes();
    for (unsigned seed = 0; seed < seed_count(); ++seed) {
        std::mt19937 random(seed);
        sim::lowering::LoweringOptions options = options_of("h100");
        options.passes.resize(random() % 12);
        std::ranges::generate(options.passes, [&] { return names[random() % names.size()]; });
        require_same_kernel(seed, options);
    }
}

TEST_CASE("an unknown pass is refused by name") {
    CHECK_THROWS_WITH(sim::lowering::lower(random_program(0), {.passes = {"unrol"}}),
                      ContainsSubstring("'unrol'"));
}

} // namespace stagesim::lowering_test
