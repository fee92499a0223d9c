#include "tools/support/installation/installation.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::installation {
namespace {

namespace fs = std::filesystem;

fs::path installed_prefix() {
    return this_program().parent_path().parent_path();
}

} // namespace

fs::path this_program() {
    return fs::read_symlink("/proc/self/exe");
}

DslToolkit dsl_toolkit() {
    const fs::path built = STAGESIM_BUILT_RECORDER;
    const fs::path installed = installed_prefix() / private_libraries / built.filename();
    if (fs::exists(installed)) {
        return {{installed_prefix() / "include"}, installed};
    }
    if (!fs::exists(built)) {
        throw Error(fmt::format("running a DSL file needs {}. Install stagesim with 'cmake --install' "
                                "rather than copying the program alone.",
                                installed.string()));
    }
    const fs::path source = STAGESIM_SOURCE_DIRECTORY;
    return {{source / "isa/include", source / "sim/include"}, built};
}

fs::path runtime_library(std::string_view name) {
    for (const fs::path& prefix : {installed_prefix(), this_program().parent_path()}) {
        if (fs::exists(prefix / private_libraries / name)) {
            return prefix / private_libraries / name;
        }
    }
    throw Error(fmt::format("running a program needs {}. Install stagesim with 'cmake --install' rather than "
                            "copying the program alone.",
                            (installed_prefix() / private_libraries / name).string()));
}

fs::path default_compiler() {
    const fs::path configured = STAGESIM_DSL_COMPILER;
    // A copy on another machine has to do with that machine's compiler.
    std::error_code unreadable;
    return configured.is_absolute() && !fs::exists(configured, unreadable) ? "c++" : configured;
}

fs::path built_in_course() {
    fs::path installed = installed_prefix() / "share/stagesim/labs";
    if (fs::exists(installed)) {
        return installed;
    }
    fs::path built = fs::path(STAGESIM_SOURCE_DIRECTORY) / "examples/labs";
    if (!fs::exists(built)) {
        throw Error(
            fmt::format("the course is not in {}. Install stagesim with 'cmake --install' rather than "
                        "copying the program alone, or name a course with --course.",
                        installed.string()));
    }
    return built;
}

} // namespace stagesim::tools::installation
