#include "tools/lab/sandbox/landlock.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace stagesim::tools::sandbox {
namespace {

namespace fs = std::filesystem;

// From Linux's <linux/landlock.h>, which older toolchains lack. The numbers are the same on every
// architecture.
constexpr long create_ruleset_call = 444;
constexpr long add_rule_call = 445;
constexpr long restrict_self_call = 446;
constexpr int path_beneath_rule = 1;
constexpr std::uint64_t may_execute = 1U << 0U;
constexpr std::uint64_t may_write_file = 1U << 1U;
constexpr std::uint64_t may_read_file = 1U << 2U;
constexpr std::uint64_t may_read_folder = 1U << 3U;
/// The thirteen rights of Landlock's first version.
constexpr std::uint64_t every_right = (1U << 13U) - 1;

struct [[gnu::packed]] PathBeneath {
    std::uint64_t rights;
    std::int32_t descriptor;
};

void allow(int ruleset, const fs::path& path, std::uint64_t rights) {
    const PathBeneath rule{fs::is_directory(path) ? rights : rights & ~may_read_folder,
                           open(path.c_str(), O_PATH | O_CLOEXEC)};
    // A path that is missing here needs no rule.
    syscall(add_rule_call, ruleset, path_beneath_rule, &rule, 0);
    close(rule.descriptor);
}

/// A rule cannot leave a part out, so a folder that holds a secret is allowed entry by entry.
void allow_reading(int ruleset, const fs::path& path, const std::vector<fs::path>& secrets) {
    const auto is_within = [&](const fs::path& secret) {
        return lies_in(secret, path);
    };
    if (std::ranges::none_of(secrets, is_within)) {
        allow(ruleset, path, may_execute | may_read_file | may_read_folder);
    } else if (std::ranges::count(secrets, path) == 0) {
        for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
            if (!entry.is_symlink()) {
                allow_reading(ruleset, entry, secrets);
            }
        }
    }
}

} // namespace

bool lies_in(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

void limit_files(const std::vector<fs::path>& visible, const std::vector<fs::path>& secrets,
                 const fs::path& work) {
    const int ruleset = static_cast<int>(syscall(create_ruleset_call, &every_right, sizeof every_right, 0));
    if (ruleset < 0) {
        return;
    }
    for (const fs::path& path : visible) {
        if (std::error_code unreachable; fs::exists(path, unreachable)) {
            allow_reading(ruleset, fs::canonical(path), secrets);
        }
    }
    allow(ruleset, "/dev/null", may_read_file | may_write_file);
    allow(ruleset, work, every_right);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || syscall(restrict_self_call, ruleset, 0) != 0) {
        throw Error(
            fmt::format("cannot limit the files that a submission reaches: {}", std::strerror(errno)));
    }
    close(ruleset);
}

} // namespace stagesim::tools::sandbox
