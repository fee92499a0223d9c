#include "tests/fuzz/inputs/harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace stagesim;
    return tests::fuzz(data, size, [](const isa::Program& program, const std::string& text) {
        const sim::inputs::LaunchFile file = sim::inputs::parse_launch_file(text, "fuzz.sim");
        const sim::inputs::Inputs inputs(program, file.launch, {}, tests::fuzzing_limits, &file);
        if (file.arguments[0].is_dumped) {
            sim::inputs::dump_text(file.arguments[0], program.parameters[0], inputs.bytes(0));
        }
    });
}
