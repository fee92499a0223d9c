#include "tools/lab/sandbox/sandbox.hpp"

#include "sim/inputs/text.hpp"
#include "tools/process/process.hpp"
#include "tools/process/temporary_directory.hpp"
#include "tools/recording/record_file.hpp"

#include <stagesim/error.hpp>

#include <fmt/core.h>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace stagesim::tools::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t scratch_bytes = 64 << 20;
constexpr std::string_view search_path = "/usr/local/bin:/usr/bin:/bin";

/// Not all of /usr: an installed course, with its solutions, is in /usr/share.
constexpr std::array system_paths{"/usr/bin",     "/usr/lib",       "/usr/lib64",        "/usr/libexec",
                                  "/usr/include", "/usr/local/bin", "/usr/local/lib",    "/bin",
                                  "/lib",         "/lib64",         "/etc/alternatives", "/etc/ld.so.cache"};

bool lies_in(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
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

    std::vector<fs::path> visible = recording_paths();
    visible.insert(visible.begin(), system_paths.begin(), system_paths.end());
    visible.push_back(this_program());
    if (!clang_headers().empty()) {
        visible.push_back(clang_headers());
    }
    for (const fs::path& path : visible) {
        if (fs::is_symlink(path) && path.parent_path() == "/") {
            add({"--symlink", fs::read_symlink(path), path});
        } else {
            add({"--ro-bind-try", path, path});
        }
    }
    for (const fs::path& secret : isolation.secrets) {
        const fs::path real = fs::weakly_canonical(fs::absolute(secret));
        const auto reveals_it = [&](const fs::path& path) {
            return lies_in(real, path);
        };
        if (fs::is_directory(real) && std::ranges::any_of(visible, reveals_it)) {
            add({"--tmpfs", real, "--remount-ro", real});
        }
    }
    // Containers often refuse to mount a /proc, and stagesim needs only this of it.
    add({"--symlink", this_program(), "/proc/self/exe", "--remount-ro", "/"});
    add({"--clearenv", "--setenv", "PATH", std::string(search_path), "--setenv", "TMPDIR", "/scratch", "--"});
    return words;
}

std::vector<std::string> bare_command(const Isolation& isolation, const fs::path& folder) {
    std::vector<std::string> words{"env", "--ignore-environment", "--chdir=" + folder.string(),
                                   fmt::format("PATH={}", search_path), "TMPDIR=" + folder.string()};
    if (const std::optional<unsigned> user = isolation.user) {
        std::vector<fs::path> paths{fs::directory_iterator(folder), {}};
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
    return words;
}

} // namespace

fs::path this_program() {
    return fs::read_symlink("/proc/self/exe");
}

fs::path clang_headers() {
    return STAGESIM_CLANG_HEADERS;
}

std::vector<std::string> isolated_command(const Isolation& isolation, const fs::path& folder) {
    return isolation.uses_sandbox ? bubblewrap_command(isolation, folder) : bare_command(isolation, folder);
}

std::optional<std::string> why_no_sandbox() {
    const TemporaryDirectory folder;
    std::vector<std::string> command = isolated_command({}, folder.path());
    command.emplace_back("true");
    try {
        const ProcessResult result = run_process(command);
        return result.succeeded() ? std::nullopt : std::optional<std::string>(sim::trim(result.errors));
    } catch (const Error& error) {
        return fmt::format("{}; Debian's package is bubblewrap", error.what());
    }
}

} // namespace stagesim::tools::lab
