#include "tools/lab/sandbox/sandbox.hpp"

#include "isa/frontends/clang/resources/clang_headers.hpp"
#include "sim/inputs/text.hpp"
#include "tools/lab/sandbox/landlock.hpp"
#include "tools/support/installation/installation.hpp"
#include "tools/support/process/process.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace stagesim::tools::sandbox {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t scratch_bytes = 64 << 20;
constexpr std::string_view search_path = "/usr/local/bin:/usr/bin:/bin";

/// Not all of /usr: an installed course, with its solutions, is in /usr/share.
constexpr std::array system_paths{"/usr/bin",     "/usr/lib",       "/usr/lib64",        "/usr/libexec",
                                  "/usr/include", "/usr/local/bin", "/usr/local/lib",    "/bin",
                                  "/lib",         "/lib64",         "/etc/alternatives", "/etc/ld.so.cache"};

std::vector<fs::path> real_secrets(const Isolation& isolation) {
    std::vector<fs::path> paths;
    for (const fs::path& secret : isolation.secrets) {
        std::error_code unreachable;
        paths.push_back(fs::weakly_canonical(fs::absolute(secret), unreachable));
    }
    std::erase(paths, fs::path());
    return paths;
}

/// Where the compiler of DSL files is installed, if that is apart from the system's programs.
std::optional<fs::path> compiler_prefix() {
    const fs::path prefix = installation::default_compiler().parent_path().parent_path();
    const bool is_apart = prefix.is_absolute() && prefix != "/" && prefix != "/usr" && prefix != "/usr/local";
    return is_apart ? std::optional(prefix) : std::nullopt;
}

std::vector<fs::path> visible_paths() {
    std::vector<fs::path> paths(system_paths.begin(), system_paths.end());
    const installation::DslToolkit toolkit = installation::dsl_toolkit();
    paths.insert(paths.end(), toolkit.headers.begin(), toolkit.headers.end());
    paths.insert(paths.end(), {toolkit.recorder.parent_path(), installation::this_program(),
                               installation::this_program().parent_path() / installation::private_libraries,
                               isa::resources::clang_headers(), compiler_prefix().value_or("")});
    std::erase(paths, fs::path());
    return paths;
}

std::vector<std::string> bubblewrap_command(const Isolation& isolation, const fs::path& folder) {
    std::vector<std::string> words{"bwrap",         "--unshare-all", "--die-with-parent",
                                   "--new-session", "--cap-drop",    "ALL"};
    const auto add = [&](std::initializer_list<std::string> more) {
        words.insert(words.end(), more);
    };
    add({"--size", std::to_string(scratch_bytes), "--tmpfs", "/scratch"});
    add({"--dev-bind", "/dev/null", "/dev/null", "--ro-bind", folder, "/submission", "--chdir",
         "/submission"});

    const std::vector<fs::path> visible = visible_paths();
    for (const fs::path& path : visible) {
        if (fs::is_symlink(path) && path.parent_path() == "/") {
            add({"--symlink", fs::read_symlink(path), path});
        } else {
            add({"--ro-bind-try", path, path});
        }
    }
    for (const fs::path& real : real_secrets(isolation)) {
        const auto reveals_it = [&](const fs::path& path) {
            return lies_in(real, path);
        };
        if (fs::is_directory(real) && std::ranges::any_of(visible, reveals_it)) {
            add({"--tmpfs", real, "--remount-ro", real});
        }
    }
    // Containers often refuse to mount a /proc, and stagesim needs only this of it.
    add({"--symlink", installation::this_program(), "/proc/self/exe", "--remount-ro", "/"});
    add({"--clearenv", "--setenv", "PATH", std::string(search_path), "--setenv", "TMPDIR", "/scratch"});
    if (const std::optional<fs::path> prefix = compiler_prefix()) {
        // Its programs look for their libraries beside /proc/self/exe, which here is always stagesim.
        add({"--setenv", "LD_LIBRARY_PATH", *prefix / "lib"});
    }
    add({"--"});
    return words;
}

std::vector<std::string> bare_command(const Isolation& isolation, const fs::path& folder) {
    std::vector<std::string> words{"env", "--ignore-environment", "--chdir=" + folder.string(),
                                   fmt::format("PATH={}", search_path), "TMPDIR=" + folder.string()};
    if (const std::optional<unsigned> user = isolation.user) {
        std::vector<fs::path> paths{fs::recursive_directory_iterator(folder), {}};
        paths.push_back(folder);
        for (const fs::path& path : paths) {
            if (chown(path.c_str(), *user, *user) != 0) {
                throw Error(fmt::format("cannot hand files to user {}: {}. Only root can give --user.", *user,
                                        std::strerror(errno)));
            }
        }
        words.insert(words.end(), {"setpriv", fmt::format("--reuid={}", *user),
                                   fmt::format("--regid={}", *user), "--clear-groups", "--no-new-privs"});
    }
    words.insert(words.end(), {installation::this_program(), "worker", "enclose"});
    for (const fs::path& secret : real_secrets(isolation)) {
        words.insert(words.end(), {"--hide", secret});
    }
    words.emplace_back("--");
    return words;
}

} // namespace

std::vector<std::string> isolated_command(const Isolation& isolation, const fs::path& folder) {
    return isolation.uses_sandbox ? bubblewrap_command(isolation, folder) : bare_command(isolation, folder);
}

void enclose(const Isolation& isolation, const std::vector<std::string>& command) {
    limit_files(visible_paths(), isolation.secrets, fs::current_path());
    process::become(command);
}

bool can_read_any(const Isolation& isolation, const std::vector<fs::path>& files) {
    const process::TemporaryDirectory folder;
    std::vector<std::string> command = isolated_command(isolation, folder.path());
    command.emplace_back("cat");
    command.insert(command.end(), files.begin(), files.end());
    return !process::run_process(command).output.empty();
}

std::optional<std::string> why_no_sandbox() {
    const process::TemporaryDirectory folder;
    std::vector<std::string> command = isolated_command({}, folder.path());
    command.emplace_back("true");
    try {
        const process::ProcessResult result = process::run_process(command);
        return result.succeeded() ? std::nullopt
                                  : std::optional<std::string>(sim::inputs::trim(result.errors));
    } catch (const Error& error) {
        return fmt::format("{}; its package is bubblewrap", error.what());
    }
}

} // namespace stagesim::tools::sandbox
