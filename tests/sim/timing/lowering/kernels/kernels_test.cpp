#include "isa/program/verifier.hpp"
#include "sim/checks/outcome.hpp"
#include "sim/memory/snapshot.hpp"
#include "sim/timing/devices/device.hpp"
#include "sim/timing/lowering/lower.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/launch_line.hpp"

#include <cstdlib>
#include <numeric>

namespace stagesim::lowered_kernels_test {
namespace {

/// Of a larger launch, only the first groups run.
constexpr std::uint64_t most_groups = 4;

struct Results {
    bool finished = false;
    std::string printed;
    /// A hash of each allocation.
    std::vector<std::size_t> buffers;

    bool operator==(const Results&) const = default;
};

Results results_of(const isa::Program& program, const sim::launch::Invocation& invocation,
                   const sim::devices::Device& device) {
    struct : sim::machine::Observer {
        void on_step(const sim::machine::Step& /*step*/) override {}
    } nobody;
    const sim::memory::Rollback rollback(*invocation.memory);
    std::vector<std::uint64_t> groups(std::min(invocation.launch.groups().count(), most_groups));
    std::iota(groups.begin(), groups.end(), 0);
    const sim::checks::Outcome outcome = sim::checks::observe_launch(
        program, invocation, {.wavefront_width = device.chip_wavefront_width}, groups, nobody);
    Results results{outcome.finished, outcome.printed};
    for (const auto& [number, allocation] : invocation.memory->allocations()) {
        const std::string_view bytes(reinterpret_cast<const char*>(allocation.bytes.data()),
                                     allocation.bytes.size());
        results.buffers.push_back(std::hash<std::string_view>{}(bytes));
    }
    return results;
}

/// Returns how many devices could run it.
unsigned check_kernel(const std::filesystem::path& path, const std::vector<sim::devices::Device>& devices) {
    const std::string source = sim::inputs::read_text(path);
    const tools::request::Request request =
        test_support::request_for(path, test_support::texts_after(source, "// launch:").begin()->second);
    const auto verdicts = test_support::texts_after(source, "// expect:");
    const bool is_correct = verdicts.empty() || verdicts.begin()->second == "clean";
    const tools::request::LoadedKernel loaded = tools::request::load_kernel(request);
    const sim::inputs::Inputs inputs =
        tools::request::make_inputs(request, loaded, tools::request::choose_launch(request, loaded));
    const isa::Program& written = loaded.kernel.program();
    unsigned able = 0;
    for (const sim::devices::Device& device : devices) {
        INFO(path.string() << " on " << device.name);
        const sim::lowering::Lowered lowered = sim::lowering::lower(written, device.lowering);
        CHECK_NOTHROW(isa::verify(lowered.program));
        if (is_correct && !sim::devices::why_unsupported(device, written, inputs.invocation())) {
            CHECK((results_of(lowered.program, inputs.invocation(), device) ==
                   results_of(written, inputs.invocation(), device)));
            ++able;
        }
    }
    return able;
}

} // namespace

// STAGESIM_LOWERING_KERNELS names another folder, such as tests/h100.
TEST_CASE("every kernel is lowered for every device, and a correct one keeps its results") {
    const char* const asked = std::getenv("STAGESIM_LOWERING_KERNELS");
    std::vector<sim::devices::Device> devices;
    for (const std::string& name : sim::devices::builtin_device_names()) {
        devices.push_back(sim::devices::load_device(name));
    }
    const std::vector<const char*> folders =
        asked == nullptr ? std::vector{"tests/cases/opencl", "tests/cases/cuda"} : std::vector{asked};
    unsigned compared = 0;
    for (const char* folder : folders) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
            if (entry.path().extension() == ".cl" || entry.path().extension() == ".cu") {
                compared += check_kernel(entry.path(), devices);
            }
        }
    }
    INFO(compared << " pairs of a kernel and a device were compared");
    CHECK(compared > 0);
}

} // namespace stagesim::lowered_kernels_test
