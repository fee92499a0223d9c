#include "tools/support/installation/bundle.hpp"

#include "isa/frontends/clang/resources/clang_headers.hpp"
#include "tools/support/installation/installation.hpp"

#include <link.h>

#include <algorithm>
#include <array>

namespace stagesim::tools::installation {
namespace {

namespace fs = std::filesystem;

/// Every Linux has these, and its compiler needs its own versions of them.
constexpr std::array system_libraries{"ld-linux",   "libc.", "libm.",   "libgcc_s.",
                                      "libstdc++.", "libz.", "libzstd."};

std::vector<fs::path> libraries_to_bundle() {
    std::vector<fs::path> paths;
    const auto collect = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<decltype(paths)*>(list)->emplace_back(library->dlpi_name);
        return 0;
    };
    dl_iterate_phdr(collect, &paths);
    std::erase_if(paths, [&](const fs::path& path) {
        const std::string name = path.filename();
        return !path.is_absolute() || std::ranges::any_of(system_libraries, [&](const char* start) {
            return name.starts_with(start);
        });
    });
    return paths;
}

void copy_if_absent(const fs::path& source, const fs::path& destination) {
    fs::create_directories(destination.parent_path());
    fs::copy(source, destination, fs::copy_options::recursive | fs::copy_options::skip_existing);
}

} // namespace

void bundle(const fs::path& prefix) {
    copy_if_absent(this_program(), prefix / "bin/stagesim");
    const DslToolkit toolkit = dsl_toolkit();
    std::vector<fs::path> libraries = libraries_to_bundle();
    libraries.push_back(toolkit.recorder);
    if (!isa::resources::clang_headers().empty()) {
        libraries.insert(libraries.end(), {runtime_library(cuda_runtime), runtime_library(opencl_platform)});
    }
    for (const fs::path& library : libraries) {
        copy_if_absent(library, prefix / private_libraries / library.filename());
    }
    for (const fs::path& folder : toolkit.headers) {
        copy_if_absent(folder / "stagesim", prefix / "include/stagesim");
    }
    if (!isa::resources::clang_headers().empty()) {
        copy_if_absent(isa::resources::clang_headers(), prefix / isa::resources::bundled_clang_headers);
    }
}

} // namespace stagesim::tools::installation
