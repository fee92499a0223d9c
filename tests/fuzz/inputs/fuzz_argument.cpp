#include "sim/inputs/text.hpp"
#include "tests/fuzz/inputs/harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace stagesim;
    return tests::fuzz(data, size, [](const isa::Program& program, const std::string& text) {
        // That would open a file; fuzz_npy covers what is in one.
        if (sim::inputs::extension_of(sim::inputs::trim(text)) != ".npy") {
            const sim::inputs::Inputs inputs(program, tests::small_launch, {{"a", text}},
                                             tests::fuzzing_limits);
        }
    });
}
