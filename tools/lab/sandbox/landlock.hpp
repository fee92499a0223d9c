#pragma once

#include <filesystem>
#include <vector>

namespace stagesim::tools::sandbox {

/// From now on this process and its children can read only in `visible`, less the secrets among those, and
/// write only in `work`. It needs no privilege, so it works in containers that allow no sandbox. It does
/// nothing on a system without Linux's Landlock.
void limit_files(const std::vector<std::filesystem::path>& visible,
                 const std::vector<std::filesystem::path>& secrets, const std::filesystem::path& work);

bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);

} // namespace stagesim::tools::sandbox
