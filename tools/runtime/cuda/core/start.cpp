// Lets a program that `stagesim nvcc` built be started like any other.
#include "tools/runtime/client/client.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>

namespace stagesim::tools::cudart {
namespace {

/// Replaces the process by `stagesim exec`, which starts the program anew. If that command cannot be found,
/// the first call of the API says what to do. The C library passes a constructor the program's arguments.
[[gnu::constructor]] void start_under_simulator(int count, char** words) {
    Dl_info library;
    if (client::Client::has_simulator() ||
        dladdr(reinterpret_cast<void*>(&start_under_simulator), &library) == 0) {
        return;
    }
    std::error_code ignored;
    const auto prefix =
        std::filesystem::canonical(library.dli_fname, ignored).parent_path().parent_path().parent_path();
    const auto program = std::filesystem::canonical("/proc/self/exe", ignored);
    // Where the command lies once installed, and in a build folder.
    for (const auto& command : {prefix / "bin" / "stagesim", prefix / "stagesim"}) {
        std::vector<const char*> arguments{command.c_str(), "exec", program.c_str(), "--"};
        arguments.insert(arguments.end(), words + std::min(count, 1), words + count);
        arguments.push_back(nullptr);
        execv(command.c_str(), const_cast<char**>(arguments.data()));
    }
}

} // namespace
} // namespace stagesim::tools::cudart
