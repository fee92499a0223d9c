#include "tests/sim/replay/both_ways.hpp"
#include "tests/support/launch_line.hpp"

#include <stagesim/error.hpp>

namespace stagesim::replay_test {
namespace {

std::uint64_t groups_replayed_in(const test_support::KernelCase& sample) {
    const tools::request::Request request = test_support::request_for(sample.path, sample.launch());
    const tools::request::LoadedKernel loaded = load_kernel(request);
    const sim::inputs::Inputs inputs = make_inputs(request, loaded, choose_launch(request, loaded));
    const isa::Program& program = loaded.kernel.program();
    return require_same_both_ways(program, inputs.invocation(),
                                  {.wavefront_width = program.required_wavefront_width,
                                   .threads = 1,
                                   .accepts_equal_stores = request.options.accepts_equal_stores});
}

} // namespace

TEST_CASE("replayed work-groups of the cases give what interpreted ones give") {
    unsigned replayed_cases = 0;
    for (const test_support::KernelCase& sample : test_support::kernel_cases()) {
        const std::filesystem::path folder = sample.path.parent_path().filename();
        if (sample.is_refused() || folder == "inputs" || folder == "verify") {
            continue;
        }
        INFO(sample.path);
        const std::uint64_t replayed = groups_replayed_in(sample);
        replayed_cases += replayed != 0 ? 1 : 0;
        // These stand for the kinds of kernel that must be quick at large sizes.
        CHECK((folder != "replay" || replayed != 0));
    }
    WARN(replayed_cases << " cases had replayed work-groups");
}

} // namespace stagesim::replay_test
