#pragma once

#include <span>
#include <string>
#include <string_view>

namespace stagesim::tools::request {

/// Sixteen hexadecimal digits, which are the same on every machine.
std::string digest(std::span<const std::byte> bytes);

inline std::string digest(std::string_view text) {
    return digest(std::as_bytes(std::span(text)));
}

} // namespace stagesim::tools::request
