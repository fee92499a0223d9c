// The measured kernels of tensor cores, copies and clusters, with the launch of their `// small:` line.
#include "sim/memory/snapshot.hpp"
#include "sim/trials/check.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/launch_line.hpp"
#include "tests/support/mutants.hpp"

namespace stagesim::tensor_test {
namespace {

struct SmallKernel {
    explicit SmallKernel(const test_support::KernelCase& text)
        : request(test_support::request_for(text.path, text.values("small").at(0))),
          loaded(tools::request::load_kernel(request)),
          inputs(
              tools::request::make_inputs(request, loaded, tools::request::choose_launch(request, loaded))) {}

    bool has_errors(const isa::Program& program) const {
        const auto outcome = sim::trials::check_launch(program, inputs.invocation(), {{.threads = 1}, false});
        return std::ranges::count(outcome.findings, Severity::error, &Finding::severity) != 0;
    }

    std::vector<std::byte> output() const {
        const sim::memory::Rollback rollback(*inputs.invocation().memory);
        CHECK_FALSE(has_errors(loaded.kernel.program()));
        const auto slot = std::ranges::find_if(inputs.slots(), [](const isa::Parameter& each) {
            return each.name == "out" || each.name == "c";
        });
        const std::span<std::byte> bytes = inputs.bytes(slot - inputs.slots().begin());
        return {bytes.begin(), bytes.end()};
    }

    tools::request::Request request;
    tools::request::LoadedKernel loaded;
    sim::inputs::Inputs inputs;
};

const std::map<std::string, SmallKernel>& small_kernels() {
    static const std::map<std::string, SmallKernel> kernels = [] {
        std::map<std::string, SmallKernel> found;
        for (const auto& entry : std::filesystem::directory_iterator("tests/h100/tensor/kernels")) {
            const test_support::KernelCase text{entry.path(), sim::inputs::read_text(entry.path())};
            if (!text.values("small").empty()) {
                found.try_emplace(entry.path().stem(), text);
            }
        }
        return found;
    }();
    REQUIRE(kernels.size() == 23);
    return kernels;
}

} // namespace

TEST_CASE("each measured kernel is clean, and gives the bytes of its family's plain kernel") {
    for (const auto& [name, kernel] : small_kernels()) {
        INFO(name);
        if (!name.ends_with("__reference")) {
            const std::vector<std::byte> expected =
                small_kernels().at(name.substr(0, name.find("__")) + "__reference").output();
            CHECK(expected != std::vector<std::byte>(expected.size()));
            CHECK((kernel.output() == expected));
        }
    }
}

TEST_CASE("a measured kernel without one of its barriers, waits or fences is reported") {
    std::set<std::string> unreported;
    unsigned mutants = 0;
    for (const auto& [name, kernel] : small_kernels()) {
        const isa::Program& program = kernel.loaded.kernel.program();
        for (const test_support::SourceInstruction& site : test_support::synchronizations_in(program)) {
            const sim::memory::Rollback rollback(*kernel.inputs.invocation().memory);
            ++mutants;
            if (!kernel.has_errors(test_support::without(program, site))) {
                unreported.insert(name + ":" + std::to_string(program.locations[site.second].line));
            }
        }
    }
    WARN(mutants << " mutants");
    // These are proxy fences between an mbarrier's init and a copy that signals it, which CUTLASS omits too.
    CHECK(unreported == std::set<std::string>{"tmaturn__swizzled:37", "tmaturn__unswizzled:37"});
}

} // namespace stagesim::tensor_test
