#include "tests/isa/export/random_kernel.hpp"
#include "tests/isa/export/random_launch.hpp"
#include "tests/isa/export/support.hpp"
#include "tests/isa/frontends/dsl/spellings.hpp"
#include "tests/support/catch.hpp"
#include "tools/support/process/process.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/stagesim.hpp>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <random>

namespace {

using Buffers = std::map<std::string, std::vector<std::uint32_t>>;

Buffers initial_buffers(unsigned seed) {
    std::mt19937 random(seed);
    Buffers buffers;
    for (const char* name : random_buffers) {
        buffers[name].resize(std::size_t{random_items} * random_words_per_item);
    }
    std::ranges::generate(buffers["in"], std::ref(random));
    return buffers;
}

Buffers on_stagesim(const stagesim::Kernel& kernel, Buffers buffers) {
    stagesim::Arguments arguments;
    for (auto& [name, words] : buffers) {
        arguments.emplace(name, std::as_writable_bytes(std::span(words)));
    }
    const stagesim::Launch launch{{random_items}, {random_group_items}};
    const stagesim::Report report = stagesim::check(kernel, arguments, {.launch = launch, .advises = false});
    INFO(to_text(report));
    REQUIRE(report.is_clean());
    return buffers;
}

Buffers on_pocl(const std::string& source, Buffers buffers) {
    const stagesim::tools::process::TemporaryDirectory folder;
    for (const auto& [name, words] : buffers) {
        std::ofstream(folder.path() / (name + ".bin"), std::ios::binary)
            .write(reinterpret_cast<const char*>(words.data()), std::span(words).size_bytes());
    }
    const auto result = stagesim::tools::process::run_process(
        {"env", "POCL_CACHE_DIR=" + folder.path().string(), OPENCL_RUNNER, source, folder.path()});
    INFO(result.errors);
    REQUIRE(result.succeeded());
    for (auto& [name, words] : buffers) {
        std::ifstream(folder.path() / (name + ".bin"), std::ios::binary)
            .read(reinterpret_cast<char*>(words.data()), std::span(words).size_bytes());
    }
    return buffers;
}

/// STAGESIM_SEEDS asks for a longer run.
unsigned seeds(unsigned usually) {
    const char* const wanted = std::getenv("STAGESIM_SEEDS");
    return wanted != nullptr ? std::stoul(wanted) : usually;
}

} // namespace

TEST_CASE("random kernels give the same bytes on PoCL") {
    const unsigned seed = GENERATE(range(0U, seeds(2)));
    const stagesim::Kernel kernel = random_kernel(seed);
    const std::string source = export_kernel(kernel.program(), stagesim::isa::exporting::Language::opencl);
    INFO("seed " << seed << "\n" << source);
    const Buffers inputs = initial_buffers(seed);
    const Buffers results = on_stagesim(kernel, inputs);
    CHECK((results != inputs));
    CHECK((on_pocl(source, inputs) == results));
}

TEST_CASE("exported packed and rounded functions agree with their definitions") {
    using namespace stagesim::test::spellings;
    const Reach reach = GENERATE(Reach::cuda, Reach::imported_opencl, Reach::any_opencl);
    const std::vector<Spelling> all = spellings(reach);
    // The runner for PoCL knows this name and these buffers.
    const stagesim::Kernel kernel = record(
        "random_kernel", "in, out, real_out, counters",
        [&](Global<ulong> in, Global<ulong> out, Global<int>, Global<int>) { compute_all(all, in, out); });
    using stagesim::isa::exporting::Language;
    const Language language = reach == Reach::cuda ? Language::cuda : Language::opencl;

    const std::vector<Bits> operands = all_operands();
    std::vector<Bits> results(all.size() * sample_count);
    Buffers buffers = initial_buffers(0);
    buffers["in"].resize(2 * operands.size());
    buffers["out"].resize(2 * results.size());
    std::memcpy(buffers["in"].data(), operands.data(), std::span(operands).size_bytes());
    buffers = reach == Reach::any_opencl ? on_pocl(export_kernel(kernel.program(), language), buffers)
                                         : on_stagesim(imported_back(kernel, language), buffers);
    std::memcpy(results.data(), buffers["out"].data(), std::span(results).size_bytes());
    CAPTURE(reach);
    check_all(all, results);
}

TEST_CASE("random kernels give the same bytes when imported back") {
    const unsigned seed = GENERATE(range(0U, seeds(6)));
    const stagesim::Kernel kernel = random_kernel(seed);
    const Buffers inputs = initial_buffers(seed);
    const Buffers results = on_stagesim(kernel, inputs);
    for (const auto language :
         {stagesim::isa::exporting::Language::opencl, stagesim::isa::exporting::Language::cuda}) {
        const std::string source = export_kernel(kernel.program(), language);
        INFO("seed " << seed << "\n" << source);
        CHECK(source.find("goto") == std::string::npos);
        CHECK((on_stagesim(imported_back(kernel, language), inputs) == results));
    }
}
