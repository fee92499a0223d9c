#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/error.hpp>

#include <cstdlib>
#include <cstring>
#include <fmt/format.h>

namespace stagesim::tools::process {

TemporaryDirectory::TemporaryDirectory(const std::filesystem::path& parent) {
    std::string name = parent / "stagesim-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw Error(
            fmt::format("cannot make a folder in '{}': {}. Set TMPDIR to a folder that can be written.",
                        parent.string(), std::strerror(errno)));
    }
    path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

} // namespace stagesim::tools::process
