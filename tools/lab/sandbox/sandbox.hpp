#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stagesim::tools::sandbox {

/// Where untrusted code runs.
struct Isolation {
    /// Without it the code still meets the caps, and Landlock keeps it from other files where the system has
    /// that.
    bool uses_sandbox = true;
    /// With no sandbox: the user and group to run it as. Only root can choose.
    std::optional<unsigned> user;
    /// Folders to hide even if they lie among the system's.
    std::vector<std::filesystem::path> secrets;
};

/// The words to put before a command. In a sandbox it then has no network, reads only the system's programs,
/// libraries and headers and stagesim's, and writes only in a small $TMPDIR. It starts in `folder`, a private
/// one that holds its input.
std::vector<std::string> isolated_command(const Isolation& isolation, const std::filesystem::path& folder);

/// `stagesim worker enclose`, through which a command without a sandbox starts.
[[noreturn]] void enclose(const Isolation& isolation, const std::vector<std::string>& command);

/// Empty if a sandbox can start here.
std::optional<std::string> why_no_sandbox();

/// Tries whether isolated code can read any of the files.
bool can_read_any(const Isolation& isolation, const std::vector<std::filesystem::path>& files);

} // namespace stagesim::tools::sandbox
