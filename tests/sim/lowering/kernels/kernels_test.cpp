#include "isa/program/verifier.hpp"
#include "sim/devices/device.hpp"
#include "sim/execution/execute.hpp"
#include "sim/lowering/lower.hpp"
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
    /// A hash of each argument's memory.
    std::vector<std::size_t> buffers;

    bool operator==(const Results&) const = default;
};

Results results_of(const isa::Program& program, const sim::Invocation& original, const sim::Device& device) {
    struct : sim::Observer {
        void on_step(const sim::Step& /*step*/) override {}
    } nobody;
    const sim::Inputs copy(original);
    std::vector<std::uint64_t> groups(std::min(original.launch.groups().count(), most_groups));
    std::iota(groups.begin(), groups.end(), 0);
    const sim::Outcome outcome = sim::trace(program, copy.invocation(),
                                            {.wavefront_width = device.chip_wavefront_width}, groups, nobody);
    Results results{outcome.finished, outcome.printed};
    for (const sim::Binding& argument : copy.invocation().arguments) {
        const std::string_view bytes(reinterpret_cast<const char*>(argument.memory.data()),
                                     argument.memory.size());
        results.buffers.push_back(std::hash<std::string_view>{}(bytes));
    }
    return results;
}

/// Returns how many devices could run it.
unsigned check_kernel(const std::filesystem::path& path, const std::vector<sim::Device>& devices) {
    const std::string source = sim::read_text(path);
    const tools::Request request =
        test_support::request_for(path, test_support::texts_after(source, "// launch:").begin()->second);
    const auto verdicts = test_support::texts_after(source, "// expect:");
    const bool is_correct = verdicts.empty() || verdicts.begin()->second == "clean";
    const tools::LoadedKernel loaded = tools::load_kernel(request);
    const sim::Inputs inputs = tools::make_inputs(request, loaded, tools::choose_launch(request, loaded));
    const isa::Program& written = loaded.kernel.program();
    unsigned able = 0;
    for (const sim::Device& device : devices) {
        INFO(path.string() << " on " << device.name);
        const sim::Lowered lowered = sim::lower(written, device.lowering);
        CHECK_NOTHROW(isa::verify(lowered.program));
        if (is_correct && !sim::why_unsupported(device, written, inputs.invocation())) {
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
    std::vector<sim::Device> devices;
    for (const std::string& name : sim::builtin_device_names()) {
        devices.push_back(sim::load_device(name));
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
