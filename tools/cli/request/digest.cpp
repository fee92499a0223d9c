#include "tools/cli/request/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

namespace stagesim::tools::request {

std::string digest(std::span<const std::byte> bytes) {
    return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

} // namespace stagesim::tools::request
