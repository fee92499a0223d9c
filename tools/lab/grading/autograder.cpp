#include "tools/lab/grading/autograder.hpp"

#include "sim/inputs/text.hpp"
#include "tools/console/output_files.hpp"
#include "tools/lab/sandbox/sandbox.hpp"
#include "tools/process/process.hpp"
#include "tools/process/temporary_directory.hpp"
#include "tools/recording/record_file.hpp"

#include <stagesim/error.hpp>

#include <fmt/core.h>

#include <link.h>

#include <algorithm>
#include <cstdint>
#include <random>

/// LLVM names temporary files with this, the one function that Debian 12's C library has and Ubuntu 22.04's
/// lacks. With it here, the program that we pack starts on Gradescope's default image.
extern "C" std::uint32_t arc4random() noexcept {
    return std::random_device()();
}

namespace stagesim::tools::lab {
namespace {

constexpr std::pair<std::string_view, std::string_view> autograder_scripts[] = {
#include "autograder_scripts.inc"
};

/// The shared libraries of this process, but for those that must be the system's own.
std::vector<std::filesystem::path> libraries_to_bundle() {
    std::vector<std::filesystem::path> paths;
    const auto collect = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<decltype(paths)*>(list)->emplace_back(library->dlpi_name);
        return 0;
    };
    dl_iterate_phdr(collect, &paths);
    constexpr std::array system_libraries{"ld-linux",   "libc.", "libm.",   "libgcc_s.",
                                          "libstdc++.", "libz.", "libzstd."};
    std::erase_if(paths, [&](const std::filesystem::path& path) {
        const std::string name = path.filename();
        return !path.is_absolute() || std::ranges::any_of(system_libraries, [&](const char* start) {
            return name.starts_with(start);
        });
    });
    return paths;
}

/// A link suffices, since zip follows it.
void link(const std::filesystem::path& file, const std::filesystem::path& place) {
    create_directories(place.parent_path());
    create_symlink(file, place);
}

/// Lays stagesim out as an installation does.
void link_installation(const std::filesystem::path& prefix) {
    link(this_program(), prefix / "bin/stagesim");
    for (const std::filesystem::path& library : libraries_to_bundle()) {
        link(library, prefix / "lib" / library.filename());
    }
    for (const std::filesystem::path& folder : recording_paths()) {
        const bool has_headers = is_directory(folder / "stagesim");
        for (const auto& entry :
             std::filesystem::directory_iterator(has_headers ? folder / "stagesim" : folder)) {
            if (has_headers || entry.path().extension() == ".so") {
                link(entry,
                     prefix / (has_headers ? "include" : "lib") / "stagesim" / entry.path().filename());
            }
        }
    }
}

} // namespace

void write_autograder(const std::filesystem::path& zip, const std::vector<Lab>& labs) {
    const TemporaryDirectory work;
    const std::filesystem::path contents = work.path() / "contents";
    const std::filesystem::path draft = work.path() / "autograder.zip";
    OutputFiles output;
    output.add(zip, [&](std::ostream& stream) { stream << sim::open_file(draft).rdbuf(); });

    for (const auto& [path, text] : autograder_scripts) {
        const std::filesystem::path script = contents / std::filesystem::path(path).filename();
        write_file(script, std::string(text));
        permissions(script, std::filesystem::perms::owner_exec, std::filesystem::perm_options::add);
    }
    for (const Lab& lab : labs) {
        write_file(contents / "course" / lab.name / rubric_name, sim::read_text(lab.folder / rubric_name));
        lab.copy_marking_files(contents / "course" / lab.name);
    }
    link_installation(contents / "files/usr/local");
    if (!clang_headers().empty()) {
        link(clang_headers(), contents / "files" / clang_headers().relative_path());
    }

    const ProcessResult result = run_process(
        {"env", "--chdir=" + contents.string(), "zip", "-1", "--quiet", "--recurse-paths", draft, "."});
    if (!result.succeeded()) {
        throw Error(
            fmt::format("the program zip, from the package of that name, did not pack the autograder: {}{}",
                        result.output, result.errors));
    }
    output.commit();
}

} // namespace stagesim::tools::lab
