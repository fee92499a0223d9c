#include "tools/support/dsl_files/record_file.hpp"

#include "isa/serialization/exit_status.hpp"
#include "isa/serialization/serialization.hpp"
#include "tools/support/dsl_files/cache.hpp"
#include "tools/support/installation/installation.hpp"
#include "tools/support/process/process.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <cstring>
#include <fmt/format.h>

namespace stagesim::tools::dsl_files {
namespace {

namespace fs = std::filesystem;

std::string failure_of(const process::ProcessResult& result, const RecordOptions& options) {
    switch (result.ending) {
    case process::ProcessResult::Ending::timed_out:
        return fmt::format("was still running after {} s. Look for a C++ loop that never ends",
                           options.record_timeout.count());
    case process::ProcessResult::Ending::wrote_too_much:
        return "printed without end. Look for a C++ loop that never ends";
    case process::ProcessResult::Ending::signalled:
        return fmt::format("crashed ({}). Look for a bad host pointer or index, or endless recursion",
                           strsignal(result.status));
    default:
        return fmt::format("ended with status {} before its kernels were recorded. Look for a call of exit()",
                           result.status);
    }
}

/// The compiler's inputs, less stagesim's own headers.
std::vector<std::string> users_files(const Compiled& compiled) {
    const std::vector<fs::path> own_folders = installation::dsl_toolkit().headers;
    std::vector<std::string> files;
    for (const fs::path& input : compiled.inputs) {
        const auto holds_it = [&](const fs::path& folder) {
            return input.native().starts_with((folder / "stagesim/").native());
        };
        if (std::ranges::none_of(own_folders, holds_it)) {
            files.push_back(input);
        }
    }
    return files;
}

std::vector<Kernel> run_recording(const fs::path& source, const Compiled& compiled,
                                  const RecordOptions& options) {
    // Room for the source text and constant data, and for each instruction that the limit allows.
    constexpr std::uint64_t base_bytes = std::uint64_t{32} << 20U;
    constexpr std::uint64_t bytes_per_instruction = 64;
    const std::uint64_t limit = options.limits.program_instructions;
    const std::uint64_t most_bytes =
        base_bytes + bytes_per_instruction * std::min(limit, std::uint64_t{1} << 32U);

    std::vector<std::string> command = options.command_prefix;
    command.insert(command.end(), {compiled.executable, std::to_string(limit)});
    const process::ProcessResult result = process::run_process(command, {options.record_timeout, most_bytes});
    if (result.ending == process::ProcessResult::Ending::exited &&
        result.status == isa::serialization::recorder_refused) {
        throw Error(excerpt(result.output).erase(0, 1));
    }
    if (!result.succeeded() || result.output.empty()) {
        throw Error(fmt::format("{}: its C++ code, which runs once on the host to record the kernels, {}.{}",
                                source.string(), failure_of(result, options), excerpt(result.errors)));
    }
    std::vector<Kernel> kernels;
    for (isa::Program& program : isa::serialization::deserialize(result.output)) {
        program.files_read = users_files(compiled);
        kernels.emplace_back(std::move(program));
    }
    if (kernels.empty()) {
        throw Error(fmt::format(
            "{} defines no kernel. Write one as STAGESIM_KERNEL(name, Global<float> data) {{ ... }}.",
            source.string()));
    }
    return kernels;
}

std::optional<std::vector<Kernel>> from_cache(const CompileCache& cache, const fs::path& source,
                                              const RecordOptions& options) {
    const std::optional<Compiled> compiled = cache.find();
    try {
        return compiled ? std::optional(run_recording(source, *compiled, options)) : std::nullopt;
    } catch (const Error&) {
        // It ran when it was stored, so it may be damaged. A fresh one will tell.
        return std::nullopt;
    }
}

} // namespace

Module record_file(const fs::path& path, const RecordOptions& options) {
    if (std::error_code unreadable; !fs::is_regular_file(path, unreadable)) {
        throw Error(fmt::format("cannot read '{}': {}", path.string(),
                                unreadable ? unreadable.message() : "it is not a file"));
    }
    const CompileCache cache(compile_command(path, options));
    if (auto kernels = options.uses_cache ? from_cache(cache, path, options) : std::nullopt) {
        return Module(std::move(*kernels), path);
    }
    std::optional<process::TemporaryDirectory> temporary;
    const fs::path directory =
        options.work_directory.empty() ? temporary.emplace().path() : options.work_directory;
    const Compiled compiled = compile(path, directory, options);
    std::vector<Kernel> kernels = run_recording(path, compiled, options);
    if (options.uses_cache) {
        cache.store(compiled);
    }
    return Module(std::move(kernels), path);
}

} // namespace stagesim::tools::dsl_files
