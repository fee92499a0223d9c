#include "isa/frontends/clang/resources/clang_headers.hpp"

#include <dlfcn.h>
#include <link.h>

namespace stagesim::isa::resources {
namespace {

/// The command or the shared library that holds this code.
std::filesystem::path this_binary() {
    Dl_info symbol;
    link_map* binary = nullptr;
    dladdr1(reinterpret_cast<void*>(&this_binary), &symbol, reinterpret_cast<void**>(&binary),
            RTLD_DL_LINKMAP);
    const bool is_main_program = *binary->l_name == '\0';
    return is_main_program ? std::filesystem::read_symlink("/proc/self/exe") : binary->l_name;
}

} // namespace

std::filesystem::path clang_headers() {
    const std::filesystem::path bundled = this_binary().parent_path().parent_path() / bundled_clang_headers;
    return is_directory(bundled) ? bundled : STAGESIM_CLANG_HEADERS;
}

} // namespace stagesim::isa::resources
