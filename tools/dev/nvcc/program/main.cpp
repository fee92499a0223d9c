#include "tools/cli/flags/command.hpp"
#include "tools/dev/nvcc/code_size.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <cmath>

namespace stagesim::tools::nvcc {
namespace {

constexpr double near_instructions = 0.1;
constexpr double near_registers = 8;

struct Settings {
    std::vector<std::string> files;
    std::string device{sim::devices::default_device};
    std::string work = "build/cubins";
};

struct Pair {
    CodeSize ours;
    CodeSize theirs;

    double instruction_error() const {
        return static_cast<double>(ours.instructions) / static_cast<double>(theirs.instructions) - 1;
    }
};

void print_summary(const std::vector<Pair>& pairs) {
    const auto share = [&](auto holds) {
        return 100.0 * static_cast<double>(std::ranges::count_if(pairs, holds)) /
               static_cast<double>(pairs.size());
    };
    std::vector<double> errors(pairs.size());
    std::ranges::transform(pairs, errors.begin(),
                           [](const Pair& pair) { return std::abs(pair.instruction_error()); });
    std::ranges::sort(errors);
    fmt::print(
        "{} kernels\ninstructions: {:.1f}% off at the median, and within {:.0f}% in {:.0f}% of them\n",
        pairs.size(), 100 * errors[errors.size() / 2], 100 * near_instructions,
        share([](const Pair& pair) { return std::abs(pair.instruction_error()) <= near_instructions; }));
    fmt::print("registers: within {} in {:.0f}%\n", near_registers, share([](const Pair& pair) {
                   return std::abs(static_cast<double>(pair.ours.registers) - pair.theirs.registers) <=
                          near_registers;
               }));
    fmt::print("whether there is private memory: the same in {:.0f}%\n", share([](const Pair& pair) {
                   return (pair.ours.private_bytes == 0) == (pair.theirs.private_bytes == 0);
               }));
}

int compare(const Settings& settings) {
    const sim::devices::Device device = sim::devices::load_device(settings.device);
    std::filesystem::create_directories(settings.work);
    std::vector<Pair> pairs;
    fmt::print("{:32}{:>21}{:>12}{:>16}\n", "stagesim, then nvcc", "instructions", "registers",
               "private bytes");
    for (const std::filesystem::path file : settings.files) {
        try {
            const auto& [ours, theirs] = pairs.emplace_back(
                Pair{size_by_stagesim(file, device), size_by_nvcc(file, device, settings.work)});
            fmt::print("{:32}{:7}{:7}{:+6.0f}%{:6}{:6}{:8}{:8}\n", file.stem().string(), ours.instructions,
                       theirs.instructions, 100 * pairs.back().instruction_error(), ours.registers,
                       theirs.registers, ours.private_bytes, theirs.private_bytes);
        } catch (const Error& problem) {
            fmt::print("left out {}: {}\n", file.string(), problem.what());
        }
    }
    if (!pairs.empty()) {
        print_summary(pairs);
    }
    return pairs.size() == settings.files.size() ? flags::status_clean : flags::status_cannot_run;
}

} // namespace
} // namespace stagesim::tools::nvcc

int main(int count, char** words) {
    using namespace stagesim::tools;
    try {
        nvcc::Settings settings;
        const flags::Command command{
            .name = "stagesim-against-nvcc",
            .summary =
                "Holds the lowering's instructions and registers against those of nvcc, which needs no card.",
            .groups = {{"Options",
                        {flags::required(
                             flags::list_flag("FILE", "", "CUDA files with one kernel each", settings.files)),
                         flags::text_flag("--device", "NAME", "The device to compile for", settings.device),
                         flags::text_flag("--work", "FOLDER", "Where the cubins are kept", settings.work)}}},
            .run = [&] {
                return nvcc::compare(settings);
            }};
        return dispatch(command, "", std::vector<std::string>(words + 1, words + count));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "stagesim-against-nvcc: %s\n", error.what());
        return flags::status_cannot_run;
    }
}
