#include "tools/lab/sandbox/untrusted.hpp"

#include "isa/serialization/exit_status.hpp"
#include "isa/serialization/serialization.hpp"
#include "sim/inputs/text.hpp"
#include "tools/lab/answers/judge.hpp"
#include "tools/lab/sandbox/caps.hpp"
#include "tools/support/console/console.hpp"
#include "tools/support/dsl_files/compile.hpp"
#include "tools/support/installation/installation.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/error.hpp>
#include <stagesim/import.hpp>

#include <fmt/format.h>

#include <unistd.h>

#include <csignal>
#include <cstring>

namespace stagesim::tools::sandbox {
namespace {

constexpr std::uintmax_t largest_submission = 256 << 10;
constexpr process::ProcessOptions compile_options{std::chrono::minutes(3), 8 * megabyte};

[[noreturn]] void become_recording(const std::filesystem::path& file) {
    impose(compiler_caps);
    const std::string executable =
        dsl_files::compile(file, std::filesystem::temp_directory_path(), {.uses_cache = false}).executable;
    const std::string limit = std::to_string(answers::lab_limits.program_instructions);
    confine_recording();
    execl(executable.c_str(), executable.c_str(), limit.c_str(), nullptr);
    const char* const cause = std::strerror(errno);
    throw Error(fmt::format("its program cannot start: {}", cause));
}

} // namespace

std::string failure_text(const process::ProcessResult& result) {
    // Bubblewrap passes a signal on as a shell does.
    constexpr int signal_base = 128;
    const int signal =
        result.status - (result.ending == process::ProcessResult::Ending::signalled ? 0 : signal_base);
    if (result.ending == process::ProcessResult::Ending::wrote_too_much) {
        return "printed too much";
    }
    if (result.ending == process::ProcessResult::Ending::timed_out || signal == SIGXCPU ||
        signal == SIGALRM) {
        return "ran out of time";
    }
    return signal > 0 && signal < SIGRTMIN ? fmt::format("crashed ({})", strsignal(signal))
                                           : fmt::format("ended early, with status {}", result.status);
}

Kernel load_untrusted_kernel(const std::filesystem::path& file, const std::string& name, unsigned cuda_target,
                             const Isolation& isolation) {
    const std::string copy = fmt::format("{}{}", course::answer_stem, file.extension().string());
    if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(file))) {
        throw Error(fmt::format("{} is a link or a folder: hand in the file itself", copy));
    }
    if (std::filesystem::file_size(file) > largest_submission) {
        throw Error(fmt::format("{} is larger than {} KB: hand in the kernel alone", copy,
                                largest_submission >> 10U));
    }
    const process::TemporaryDirectory folder;
    course::write_file(folder.path() / copy, sim::inputs::read_text(file));
    std::vector<std::string> command = isolated_command(isolation, folder.path());
    command.insert(command.end(), {installation::this_program(), "worker", "compile", copy, name,
                                   std::to_string(cuda_target)});
    const process::ProcessResult result = run_process(command, compile_options);
    if (result.ending == process::ProcessResult::Ending::exited &&
        result.status == isa::serialization::recorder_refused && !result.output.empty()) {
        throw Error(std::string(sim::inputs::trim(dsl_files::excerpt(result.output))));
    }
    if (!result.succeeded() || result.output.empty()) {
        throw Error(
            fmt::format("{} gave no kernel: it {}.{}", copy, failure_text(result),
                        result.errors.empty() ? "" : "\nIt printed:" + dsl_files::excerpt(result.errors)));
    }
    std::vector<Kernel> kernels;
    for (isa::Program& program : isa::serialization::deserialize(result.output)) {
        kernels.emplace_back(std::move(program));
    }
    return answers::kernel_named(kernels, name);
}

int hand_over_kernel(const std::filesystem::path& file, const std::string& name, unsigned cuda_target) {
    try {
        if (file.extension() == ".cpp") {
            become_recording(file);
        }
        impose(importer_caps);
        isa::Program program =
            import_kernel(file, {.kernel = name,
                                 .max_program_size = answers::lab_limits.program_instructions,
                                 .compute_capability = cuda_target})
                .program();
        // The importer may have found it in a namespace.
        program.name = name;
        console::print(isa::serialization::serialize({&program, 1}));
        return 0;
    } catch (const Error& error) {
        console::print(error.what());
        return isa::serialization::recorder_refused;
    }
}

} // namespace stagesim::tools::sandbox
