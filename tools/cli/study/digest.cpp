#include "tools/cli/study/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

namespace stagesim::tools::study {

std::string digest(std::span<const std::byte> bytes) {
    return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

} // namespace stagesim::tools::study
