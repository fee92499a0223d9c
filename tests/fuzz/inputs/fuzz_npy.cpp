#include "sim/inputs/npy.hpp"
#include "tests/fuzz/inputs/harness.hpp"

#include <sstream>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace stagesim;
    return tests::fuzz(data, size, [](const isa::Program& program, const std::string& bytes) {
        const isa::ElementType& element = program.parameters[0].element;
        const sim::inputs::Recipe recipe =
            sim::inputs::read_npy(std::make_shared<std::istringstream>(bytes), element);
        std::vector<std::byte> memory(recipe.bytes);
        recipe.fill(memory);
        std::ostringstream saved;
        sim::inputs::write_npy(saved, memory, element);
    });
}
