#include "tools/support/dsl_files/compile.hpp"

#include "tools/support/dsl_files/misuse.hpp"
#include "tools/support/installation/installation.hpp"
#include "tools/support/process/process.hpp"

#include <stagesim/error.hpp>

#include <cstdlib>
#include <fmt/format.h>
#include <fstream>
#include <iterator>
#include <sstream>

namespace stagesim::tools::dsl_files {
namespace {

namespace fs = std::filesystem;

/// The files after the colon of a Makefile rule.
std::vector<fs::path> read_dependencies(const fs::path& rule_file) {
    std::ifstream rule(rule_file);
    std::vector<fs::path> files;
    std::string word;
    rule >> word;
    for (std::string name; rule >> word;) {
        if (word.ends_with('\\')) {
            name += word.size() > 1 ? word.substr(0, word.size() - 1) + ' ' : "";
        } else {
            files.emplace_back(name + word);
            name.clear();
        }
    }
    return files;
}

process::ProcessResult run_compiler(const std::vector<std::string>& command, const RecordOptions& options) {
    try {
        return process::run_process(command, {.timeout = options.compile_timeout});
    } catch (const Error& error) {
        throw Error(fmt::format("{}. A DSL file needs a C++20 compiler: install g++, or name one in CXX.",
                                error.what()));
    }
}

} // namespace

std::string excerpt(const std::string& printed) {
    constexpr std::size_t most_bytes = 3000;
    std::string text = printed.substr(0, most_bytes);
    text.erase(text.find_last_not_of('\n') + 1);
    return text.empty() ? "" : "\n" + text + (printed.size() > most_bytes ? " ..." : "");
}

std::vector<std::string> compile_command(const fs::path& source, const RecordOptions& options) {
    std::vector<std::string> command;
    if (options.compiler.empty()) {
        // It may be several words, as in "ccache g++".
        const char* const chosen = std::getenv("CXX");
        std::istringstream words(chosen != nullptr ? chosen : "");
        command.assign(std::istream_iterator<std::string>(words), {});
    }
    if (command.empty()) {
        command.push_back(options.compiler.empty() ? installation::default_compiler().string()
                                                   : options.compiler);
    }
    // The file's own main() is dropped, and with it whatever only that refers to.
    command.insert(command.end(),
                   {"-std=c++20", "-O0", "-w", "-Wfatal-errors", "-pipe", "-s", "-ffunction-sections",
                    "-fdata-sections", "-Wl,--gc-sections,--wrap=main"});
    // The recorder finds its own libraries when it is loaded. Not every linker looks where it does.
    command.emplace_back("-Wl,--allow-shlib-undefined");
    if (!std::string_view(STAGESIM_SANITIZER).empty()) {
        command.emplace_back(STAGESIM_SANITIZER);
    }
    for (const std::string& define : options.defines) {
        command.insert(command.end(), {"-D", define});
    }
    const installation::DslToolkit toolkit = installation::dsl_toolkit();
    for (const std::vector<fs::path>& directories : {options.include_directories, toolkit.headers}) {
        for (const fs::path& directory : directories) {
            command.insert(command.end(), {"-I", directory});
        }
    }
    const bool looks_like_flag = source.native().starts_with('-') || source.native().starts_with('@');
    command.insert(command.end(),
                   {"-x", "c++", looks_like_flag ? "." / source : source, "-x", "none", toolkit.recorder});
    return command;
}

Compiled compile(const fs::path& source, const fs::path& directory, const RecordOptions& options) {
    const fs::path executable = fs::absolute(directory / "recording");
    const fs::path rule = directory / "recording.d";
    std::vector<std::string> command = compile_command(source, options);
    command.insert(command.begin(), options.command_prefix.begin(), options.command_prefix.end());
    command.insert(command.end(), {"-o", executable, "-MMD", "-MT", "recording", "-MF", rule});

    const process::ProcessResult result = run_compiler(command, options);
    if (result.ending == process::ProcessResult::Ending::timed_out) {
        throw Error(fmt::format("{} was still compiling after {} s. Look for runaway templates or macros.",
                                source.string(), options.compile_timeout.count()));
    }
    if (!result.succeeded()) {
        if (const std::string misuse = misuse_message(result.errors); !misuse.empty()) {
            throw Error(misuse);
        }
        const std::string remedy = remedy_for(result.errors);
        throw Error(fmt::format("{} does not compile:{}{}{}", source.string(), excerpt(result.errors),
                                remedy.empty() ? "" : "\n", remedy));
    }
    return {executable, options.uses_cache ? read_dependencies(rule) : std::vector<fs::path>()};
}

} // namespace stagesim::tools::dsl_files
