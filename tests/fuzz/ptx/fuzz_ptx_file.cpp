// Any file is either refused with an Error or gives kernels that pass the verifier.
#include "isa/frontends/ptx/file/import.hpp"

#include <stagesim/error.hpp>

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    constexpr std::uint64_t most_instructions = 20'000;
    try {
        stagesim::isa::ptx::import_file(
            "fuzzed.ptx", {.text = std::string(data, size), .max_program_size = most_instructions})
            .kernel("");
    } catch (const stagesim::Error& refusal) {
        // The verifier's complaint means that the translator let bad input through.
        if (std::string_view(refusal.what()).find("is malformed") != std::string_view::npos) {
            std::abort();
        }
    }
    return 0;
}
