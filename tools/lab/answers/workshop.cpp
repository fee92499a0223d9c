#include "tools/lab/answers/workshop.hpp"

#include "isa/serialization/exit_status.hpp"
#include "sim/inputs/text.hpp"
#include "tools/support/dsl_files/compile.hpp"
#include "tools/support/installation/installation.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/error.hpp>
#include <stagesim/import.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>

namespace stagesim::tools::answers {

std::vector<Kernel> Workshop::compile(const course::Lab& lab, const std::filesystem::path& answer,
                                      unsigned cuda_target) const {
    const std::vector<std::filesystem::path> headers(lab.rubric.files.empty() ? 0 : 1, lab.folder);
    if (answer.extension() == ".cpp") {
        return kernels_named(dsl_files::record_file(answer, {.include_directories = headers}),
                             lab.rubric.kernels());
    }
    return kernels_named(
        import_module(answer, {.include_directories = headers, .compute_capability = cuda_target}),
        lab.rubric.kernels());
}

std::vector<std::string> Workshop::command_prefix(const std::filesystem::path& folder) const {
    return {"env", "--chdir=" + folder.string()};
}

std::string Workshop::run_worker(const course::Lab& lab, const std::filesystem::path& answer,
                                 const std::vector<std::string>& words) const {
    constexpr process::ProcessOptions options{std::chrono::minutes(3), 8 << 20};
    const process::TemporaryDirectory folder;
    const std::string copy = name_of_copy(answer);
    course::write_file(folder.path() / copy, sim::inputs::read_text(answer));
    for (const std::string& name : lab.rubric.files) {
        course::copy_bytes(lab.folder / name, folder.path() / name);
    }
    std::vector<std::string> command = command_prefix(folder.path());
    command.insert(command.end(), {installation::this_program(), "worker"});
    command.insert(command.end(), words.begin(), words.end());
    const process::ProcessResult result = run_process(command, options);
    if (result.ending == process::ProcessResult::Ending::exited &&
        result.status == isa::serialization::recorder_refused && !result.output.empty()) {
        throw Error(std::string(sim::inputs::trim(dsl_files::excerpt(result.output))));
    }
    if (!result.succeeded() || result.output.empty()) {
        throw Error(
            fmt::format("{} gave no kernel: it {}.{}", copy, failure_text(result),
                        result.errors.empty() ? "" : "\nIt printed:" + dsl_files::excerpt(result.errors)));
    }
    return result.output;
}

std::string name_of_copy(const std::filesystem::path& answer) {
    return fmt::format("{}{}", course::answer_stem, sim::inputs::extension_of(answer));
}

std::vector<Kernel> kernels_named(const Module& module, const std::vector<std::string>& names) {
    std::vector<Kernel> chosen;
    for (const std::string& name : names) {
        // It may lie in a namespace.
        const auto holds_name = [&](const std::string& whole) {
            return whole.find(name) != std::string::npos;
        };
        if (std::ranges::none_of(module.kernel_names(), holds_name)) {
            throw Error(fmt::format("the file has no kernel named '{}': keep the starter's name", name));
        }
        chosen.push_back(module.kernel(name));
    }
    return chosen;
}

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

} // namespace stagesim::tools::answers
