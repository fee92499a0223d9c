#include "tools/runtime/compiler/nvcc.hpp"

#include "tools/support/process/process.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <fstream>
#include <regex>

namespace stagesim::tools::program_compiler {
namespace {

namespace fs = std::filesystem;

/// Build scripts read the release from nvcc's own wording. It is that of our headers.
constexpr std::string_view version_text = "stagesim nvcc: builds CUDA programs for the simulator\n"
                                          "Cuda compilation tools, release 12.4, V12.4.0\n";

fs::path object_for(const fs::path& source) {
    return source.filename().replace_extension(".o");
}

std::string rule_for(const std::string& target, const std::vector<fs::path>& inputs) {
    std::string rule = target + ":";
    for (const fs::path& input : inputs) {
        rule += " " + std::regex_replace(input.string(), std::regex("[ #]"), "\\$&");
    }
    return rule + "\n";
}

void write_file(const fs::path& path, const std::string& text) {
    if (!(std::ofstream(path) << text << std::flush)) {
        throw Error("cannot write " + path.string());
    }
}

void make_objects(const NvccCommand& command) {
    if (command.inputs.size() > 1 && !command.output.empty()) {
        throw Error("-o names one object, but there are several sources: compile them one by one");
    }
    for (const fs::path& source : command.inputs) {
        const fs::path object = command.output.empty() ? object_for(source) : command.output;
        const std::vector<fs::path> inputs = compile_object(source, object, command.options);
        if (command.writes_rule) {
            write_file(command.rule_file.empty() ? fs::path(object).replace_extension(".d")
                                                 : command.rule_file,
                       rule_for(command.rule_target.empty() ? object.string() : command.rule_target, inputs));
        }
    }
}

std::string list_dependencies(const NvccCommand& command) {
    const process::TemporaryDirectory scratch;
    std::string rules;
    for (const fs::path& source : command.inputs) {
        rules += rule_for(command.rule_target.empty() ? object_for(source).string() : command.rule_target,
                          compile_object(source, scratch.path() / "object", command.options));
    }
    const fs::path& file = command.rule_file.empty() ? command.output : command.rule_file;
    if (file.empty()) {
        return rules;
    }
    write_file(file, rules);
    return {};
}

void make_archive(const NvccCommand& command) {
    const process::TemporaryDirectory scratch;
    std::vector<std::string> archiver{"ar", "rcs", command.output.empty() ? "a.a" : command.output};
    for (const fs::path& input : command.inputs) {
        archiver.push_back(is_source(input) ? scratch.path() / object_for(input) : input);
        if (is_source(input)) {
            compile_object(input, archiver.back(), command.options);
        }
    }
    if (const process::ProcessResult result = process::run_process(archiver); !result.succeeded()) {
        throw Error("ar failed: " + result.errors);
    }
}

/// Each object already holds its kernels whole, so the object of a device link is empty.
void make_empty_object(const NvccCommand& command) {
    const process::TemporaryDirectory scratch;
    write_file(scratch.path() / "empty.c", "");
    compile_object(scratch.path() / "empty.c", command.output.empty() ? "a_dlink.o" : command.output, {});
}

} // namespace

std::string perform(const NvccCommand& command) {
    using Goal = NvccCommand::Goal;
    if (command.goal != Goal::version && command.inputs.empty()) {
        throw Error("nvcc needs a file to compile or link");
    }
    if (is_source(command.output)) {
        throw Error(fmt::format("-o would write over the source file {}: choose another name",
                                command.output.string()));
    }
    switch (command.goal) {
    case Goal::version:
        return std::string(version_text);
    case Goal::dependencies:
        return list_dependencies(command);
    case Goal::objects:
        make_objects(command);
        break;
    case Goal::archive:
        make_archive(command);
        break;
    case Goal::device_link:
        make_empty_object(command);
        break;
    case Goal::program:
        build_program(command.inputs, command.output.empty() ? "a.out" : command.output, command.options);
        break;
    }
    return {};
}

} // namespace stagesim::tools::program_compiler
