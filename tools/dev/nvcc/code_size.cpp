#include "tools/dev/nvcc/code_size.hpp"

#include "sim/timing/lowered_kernel.hpp"
#include "sim/timing/summary.hpp"
#include "tools/support/process/process.hpp"

#include <stagesim/error.hpp>
#include <stagesim/import.hpp>

#include <fmt/format.h>

#include <regex>
#include <sstream>

namespace stagesim::tools::nvcc {
namespace {

namespace fs = std::filesystem;

constexpr int hexadecimal = 16;

std::string output_of(const std::vector<std::string>& command) {
    const process::ProcessResult result = process::run_process(command);
    if (!result.succeeded()) {
        throw Error(fmt::format("{} failed: {}", command.front(), result.errors));
    }
    return result.output;
}

} // namespace

CodeSize parse_listing(const std::string& listing) {
    static const std::regex usage(R"(REG:(\d+) STACK:(\d+))");
    static const std::regex instruction(
        R"(^\s+/\*([0-9a-f]+)\*/\s+(?:@\S+\s+)?([A-Z0-9]+)\S*\s*(0x[0-9a-f]+)?)");
    CodeSize size;
    std::uint64_t first_function = ~std::uint64_t{0};
    std::istringstream lines(listing);
    std::smatch match;
    for (std::string line; std::getline(lines, line);) {
        if (std::regex_search(line, match, usage)) {
            size.registers = std::stoul(match[1]);
            size.private_bytes = std::stoul(match[2]);
        } else if (std::regex_search(line, match, instruction)) {
            const std::uint64_t address = std::stoull(match[1], nullptr, hexadecimal);
            const std::uint64_t target = match[3].matched ? std::stoull(match[3], nullptr, hexadecimal) : 0;
            if (match[2] == "CALL" && target != 0) {
                first_function = std::min(first_function, target);
            }
            const bool is_padding = match[2] == "NOP" || (match[2] == "BRA" && target == address);
            size.instructions += address < first_function && !is_padding ? 1 : 0;
        }
    }
    if (size.registers == 0 || size.instructions == 0) {
        throw Error("cuobjdump listed no kernel");
    }
    return size;
}

CodeSize size_by_nvcc(const fs::path& source, const sim::devices::Device& device, const fs::path& work) {
    const fs::path cubin =
        work / fmt::format("{}.sm_{}.cubin", source.stem().string(), device.chip_compute_capability);
    if (!fs::exists(cubin) || fs::last_write_time(cubin) < fs::last_write_time(source)) {
        output_of({"nvcc", "-O3", fmt::format("-arch=sm_{}", device.chip_compute_capability), "-cubin", "-o",
                   cubin, source});
    }
    return parse_listing(output_of({"cuobjdump", "-sass", "-res-usage", cubin}));
}

CodeSize size_by_stagesim(const fs::path& source, const sim::devices::Device& device) {
    const Kernel kernel = import_kernel(source, {.compute_capability = device.chip_compute_capability});
    const sim::timing::LoweredKernel lowered(kernel.program(), device, Acks::automatic);
    CodeSize size{lowered.timed.machine_instructions, lowered.lowered.registers};
    for (const PrivateMemory& part : sim::timing::private_memory_of(lowered.lowered)) {
        size.private_bytes += part.bytes;
    }
    return size;
}

} // namespace stagesim::tools::nvcc
