#include "isa/importer/clang_headers.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdint>
#include <random>

/// LLVM names temporary files with arc4random, the one function that Debian 12's C library has and Ubuntu
/// 22.04's lacks. The linker sends those calls here, so that a bundle starts on Colab and Gradescope.
extern "C" std::uint32_t __wrap_arc4random() {
    return std::random_device()();
}

namespace stagesim::isa {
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

} // namespace stagesim::isa
