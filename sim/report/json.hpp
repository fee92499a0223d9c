#pragma once

#include <nlohmann/json.hpp>

namespace stagesim::sim {

using Json = nlohmann::ordered_json;

/// Ends in a newline, and is one line for an indent of -1. Bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& json, int indent = 2) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace stagesim::sim
